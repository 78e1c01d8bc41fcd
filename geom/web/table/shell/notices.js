// Lines across the top of the page, which may ask the player to choose.
import { attempt, byId, el } from "./dom.js";

/** @type {Map<string, Element>} */
const notices = new Map();

/**
 * Shows a line across the top of the page, in place of the last of that name. Null removes it.
 * @param {string} name
 * @param {string | null} text
 * @param {Record<string, () => unknown>} [choices] Buttons, any of which ends the notice.
 */
export function notice(name, text, choices = {}) {
  notices.get(name)?.remove();
  if (text === null) return;
  const words = el("span", {}, text);
  const line = el("div", { class: "notice" }, words);
  for (const [label, choose] of Object.entries(choices)) {
    const onclick = () =>
      attempt(words, async () => {
        await choose();
        line.remove();
      });
    line.append(el("button", { onclick }, label));
  }
  notices.set(name, line);
  byId("notices").append(line);
}
