// Brings back the work of an earlier run of the server, or offers it if the table has changed since.
import { call } from "./api.js";
import {
  isOnlyInMemory,
  isTheOnlyDraft,
  lastCopy,
  restoreCopy,
  shelve,
  shelved,
} from "./copies.js";
import { downloadCopy } from "./downloads.js";
import { notice, standingNotice } from "./notices.js";
import { mayReplace, openSaved } from "./opening.js";
import { emit, inTurn, on, refresh, scenePath, state, update, write } from "./state.js";

/** @import { Copy } from "./copies.js" */

/** @type {Copy[]} */
let waiting = [];

export function startDrafts() {
  let [offered, trouble, restoredIn] = ["", "", ""];
  on("summary", ({ drafts = [], draft_trouble, is_restored, started }) => {
    if (offered !== (drafts.at(-1)?.id ?? "")) offerDraft();
    if (trouble !== (draft_trouble ?? "")) warn(draft_trouble);
    if (is_restored && restoredIn !== started) sayRestored();
    if (is_restored) restoredIn = started;
    [offered, trouble] = [drafts.at(-1)?.id ?? "", draft_trouble ?? ""];
  });
  on("no-draft", () => warn("this browser has no room"));
}

function sayRestored() {
  const text = state.summary.is_safe
    ? "The table is as you left it."
    : "Your unsaved work is back.";
  const afresh = state.session.can_save && { "Open the saved file instead": openSaved };
  notice("restored", text, { ...afresh, Dismiss() {} });
}

/** @param {string | null} why */
function warn(why) {
  const text = `Unsaved work will be lost if geom stops, so save often. No draft can be kept: ${why}`;
  standingNotice("no-draft", why ? text : null, { Dismiss() {} });
}

/** Under `geom serve` there is no scene until a page stores one: its copy, or an empty table. */
export async function recoverCopy() {
  /** @type {Copy | null | undefined} */
  const copy = lastCopy() ?? (isOnlyInMemory() ? await shelved("last") : null);
  const { stored, bundled } = await call("GET", "/scenes");
  emit("bundled", bundled);
  waiting = (await shelved("waiting")) ?? [];
  const isMissing = !stored.includes(state.sceneId);
  const isBack = isMissing && copy && (await isStored(copy));
  if (isMissing && !isBack) await isStored({ scene: {}, file: null, isWhole: false });
  if (copy && !isBack && isTheOnlyDraft() && copy.started !== state.session.started) {
    const isSame = JSON.stringify(await call("GET", scenePath())) === JSON.stringify(copy.scene);
    if (!isSame) await wait([...waiting.filter(({ time }) => time !== copy.time), copy]);
  }
  await takeOverDrafts();
  offerCopy();
}

/** Version 0.1.0 kept its drafts in localStorage. Those that hold any work join the ones that wait. */
async function takeOverDrafts() {
  const key = `geom draft ${state.session.file ?? state.sceneId}`;
  const keys = [`${key} held`, key];
  /** @type {(Copy & {base: string})[]} */
  let drafts;
  try {
    drafts = keys.flatMap((each) => JSON.parse(localStorage.getItem(each) ?? "[]"));
  } catch {
    return; // Storage is turned off.
  }
  if (!drafts.length) return;
  const unsaved = drafts.filter(({ scene, base }) => JSON.stringify(scene) !== base);
  const copies = unsaved.map((each) => ({ ...each, file: null, isWhole: false }));
  if (await wait([...waiting, ...copies])) for (const each of keys) localStorage.removeItem(each);
}

/** @param {Parameters<typeof restoreCopy>[0]} copy */
const isStored = (copy) =>
  restoreCopy(copy, true).then(
    () => true,
    (error) => (error.code === "offline" ? Promise.reject(error) : false),
  );

/** Resolves to something, if the browser has kept them. @param {Copy[]} copies */
function wait(copies) {
  waiting = copies;
  return shelve("waiting", copies).catch(() => warn("this browser has no room"));
}

function offerCopy() {
  const copy = waiting.at(-1);
  if (!copy) return;
  const discard = () => wait(waiting.slice(0, -1)).then(offerCopy);
  const restore = () =>
    inTurn(async () => {
      await restoreCopy(copy);
      update({ summary: await call("GET", scenePath("/summary")) });
      await refresh();
    }).then(discard);
  offer("copy", copy.scene.name, copy.time, restore, {
    "Download it": () => downloadCopy(copy).then(() => false),
    "Discard it": discard,
  });
}

function offerDraft() {
  const draft = state.summary.drafts?.at(-1);
  if (!draft) return void standingNotice("draft", null);
  const answer = (/** @type {boolean} */ restore) => () =>
    write("POST", "/draft", { draft: draft.id, restore });
  offer("draft", draft.name, draft.time * 1000, answer(true), {
    "Download it": async () => {
      await downloadCopy({
        scene: await call("GET", scenePath("/draft")),
        file: null,
        isWhole: false,
      });
      return false;
    },
    "Discard it": answer(false),
  });
}

/**
 * @param {string} key
 * @param {string | null | undefined} name
 * @param {number} time
 * @param {() => Promise<unknown>} restore
 * @param {import("./notices.js").Choices} more
 */
function offer(key, name, time, restore, more) {
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  standingNotice(
    key,
    `There is work on "${name ?? "Untitled table"}" from ${when}, which is not on the table.`,
    { "Restore my work": async () => (await mayReplace()) && restore(), ...more },
  );
}
