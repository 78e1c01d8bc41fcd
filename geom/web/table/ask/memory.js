// What this tab keeps of the player's choices, so that a reload goes on where they were.
const KEY = "geom asking";

/** @type {Record<string, any>} */
let kept = {};
try {
  kept = JSON.parse(sessionStorage[KEY] ?? "{}");
} catch {} // With storage turned off, choices last until a reload.

/** @param {string} name */
export const recall = (name) => kept[name];

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  if (JSON.stringify(value) === JSON.stringify(kept[name])) return;
  kept[name] = value;
  try {
    sessionStorage[KEY] = JSON.stringify(kept);
  } catch {}
}
