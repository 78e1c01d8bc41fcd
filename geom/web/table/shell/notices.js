// Lines across the top of the page, which may ask the player to choose.
import { attempt, byId, el } from "./dom.js";
import { on, state } from "./state.js";

/** @typedef {Record<string, () => unknown>} Choices Each ends the notice, unless it gives false. */

/** @type {Map<string, Element>} */
const lines = new Map();
/** @type {Map<Element, number | null>} With the revision at which the player next did something. */
const passing = new Map();

// A change that the notice's own cause goes on to make, such as adding an upload, does not end it.
for (const name of ["pointerdown", "keydown", "input"]) {
  addEventListener(
    name,
    () => {
      for (const [line, since] of passing) passing.set(line, since ?? state.revision);
    },
    true,
  );
}
on("scene", () => endNotices((since) => since !== null && since !== state.revision));

/**
 * Shows a line in place of the last of that name, until the player has moved on and the table has
 * changed. Null removes it.
 * @param {string} name
 * @param {string | null} text
 * @param {Choices} [choices]
 */
export function notice(name, text, choices = {}) {
  const line = standingNotice(name, text, choices);
  if (line) passing.set(line, null);
}

/**
 * The same, for what stays true however the table changes.
 * @param {string} name
 * @param {string | null} text
 * @param {Choices} [choices]
 */
export function standingNotice(name, text, choices = {}) {
  lines.get(name)?.remove();
  if (text === null) return null;
  const words = el("span", {}, text);
  const line = el("div", { class: "notice" }, words);
  for (const [label, choose] of Object.entries(choices)) {
    const onclick = () =>
      attempt(words, async () => {
        if ((await choose()) !== false) line.remove();
      });
    line.append(el("button", { onclick }, label));
  }
  lines.set(name, line);
  byId("notices").append(line);
  return line;
}

/** Ends all but the standing ones. @param {(since: number | null) => boolean} [isOver] */
export function endNotices(isOver = () => true) {
  for (const [line, since] of passing) {
    if (!isOver(since)) continue;
    line.remove();
    passing.delete(line);
  }
}
