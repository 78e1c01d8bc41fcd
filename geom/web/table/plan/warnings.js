// The warnings of /check: asks for them, lists them, and makes their cures.
import { ApiError, call, latest } from "../shell/api.js";
import { byId, el } from "../shell/dom.js";
import { emit, on, patch, select, state } from "../shell/state.js";
import { drawBadges, note, sheet, startBadges } from "./badges.js";
import { surface } from "./view.js";

/** @import { Warning } from "./types.js" */

const section = byId("warnings");
const heading = el("h3");
const list = el("ul");
/** @type {Warning[]} */
let warnings = [];
/** The table that they are of. */
let checked = "";
/** The revision of this page's last change. */
let ownRevision = -1;
/** @type {string | null} A thing to which that has just given a warning. */
let newcomer = null;
/** @type {WeakMap<Element, string>} What each holder's rows were made from. */
const shown = new WeakMap();

export function startWarnings() {
  section.append(heading, list);
  startBadges((id) => select([id]));
  on("scene", () => {
    show();
    recheck();
  });
  on("written", ({ revision }) => (ownRevision = revision));
  on("select", () => (newcomer = null));
  surface.addEventListener("pointerup", () => {
    newcomer = null;
    show();
  });
  // The note keeps clear of the handles, which these events also move.
  for (const name of ["select", "mode", "view"]) on(name, () => queueMicrotask(show));
}

function thisTable() {
  const { session, sceneId, revision, game, options } = state;
  return JSON.stringify([session.started, sceneId, revision, game, options]);
}

/**
 * @param {string | null} [about] The one thing to check.
 * @returns {Promise<Warning[]>}
 */
async function check(about) {
  const { sceneId, game, options } = state;
  const body = { scene: sceneId, options, ...(game && { game }), ...(about && { about }) };
  return (await call("POST", "/check", body)).warnings;
}

const recheck = latest(async () => {
  const table = thisTable();
  const found = await check().catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    return []; // The page tells of a server that has gone, and a game that cannot rule.
  });
  if (table !== thisTable()) return;
  const isNew = (/** @type {Warning} */ one) => !warnings.some((old) => isSame(one, old));
  const isOwn = checked && state.revision === ownRevision;
  newcomer = (isOwn && found.find(isNew)?.id) || (table === checked ? newcomer : null);
  [warnings, checked] = [found, table];
  show();
});

/** @param {Warning} one @param {Warning} other */
function isSame(one, other) {
  return one.id === other.id && one.code === other.code;
}

/** Until a changed table has been checked, the list and the badges are greyed, with no note. */
function show() {
  const isStale = checked !== thisTable();
  section.hidden = !warnings.length;
  section.ariaBusy = sheet.ariaBusy = String(isStale);
  heading.textContent = warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`;
  fill(list, warnings, row);
  const chosen = state.selection.find((id) => warnings.some((each) => each.id === id));
  const noted = isStale ? null : (chosen ?? newcomer);
  const own = warnings.filter(({ id }) => noted !== null && id === noted);
  fill(note, own, (each) => el("p", {}, el("span", {}, each.says), cureButton(each)));
  drawBadges(warnings, noted);
}

/**
 * If the focus was on a row that has gone, it goes to the first that is left, or to the plan.
 * @param {Element} holder
 * @param {Warning[]} some
 * @param {(warning: Warning) => Element} make
 */
function fill(holder, some, make) {
  const text = JSON.stringify(
    some.map(({ id, code, says, cure }) => [id, code, says, cure?.label]),
  );
  if (shown.get(holder) === text) return;
  shown.set(holder, text);
  const hadFocus = holder.contains(document.activeElement);
  holder.replaceChildren(...some.map(make));
  if (hadFocus) (holder.querySelector("button") ?? surface).focus();
}

/** @param {Warning} warning */
function row(warning) {
  const { id, says } = warning;
  const name = id !== null && el("button", { class: "quiet", onclick: () => select([id]) }, id);
  return el("li", {}, el("p", {}, name, says), cureButton(warning));
}

/** @param {Warning} warning */
function cureButton(warning) {
  if (!warning.cure) return null;
  const onclick = async () => {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    emit("trouble", null);
    await patch(() => freshCure(warning)).catch((error) => emit("trouble", error));
    button.ariaBusy = "false";
  };
  const button = el("button", { class: "cure", onclick }, warning.cure.label);
  return button;
}

/** For the table as it now is. @param {Warning} warning */
async function freshCure(warning) {
  const still = (await check(warning.id)).find((each) => isSame(each, warning));
  if (still?.cure) return still.cure.patch;
  throw new Error(`The table has changed, and that ${still ? "would not help" : "is not needed"}.`);
}
