// Keyboard shortcuts. Each has a control that does the same.
import { duplicate, remove } from "./adding.js";
import { byId } from "../shell/dom.js";
import { moveView, surface } from "../plan/view.js";
import { emit, select, state } from "../shell/state.js";

const PAN = 60; // Pixels.
/** @type {Record<string, string>} The button that each key presses. */
const BUTTONS = {
  "ctrl+z": "undo",
  "ctrl+shift+z": "redo",
  "ctrl+y": "redo",
  "ctrl+s": "save",
  "+": "zoom-in",
  "shift++": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
};
/** @type {Record<string, (id: string) => unknown>} What each key does to the selected item. */
const EDITS = {
  delete: remove,
  backspace: remove,
  "ctrl+d": duplicate,
  escape: () => select([]),
};
/** @type {Record<string, number[]>} */
const PANS = {
  arrowleft: [PAN, 0],
  arrowright: [-PAN, 0],
  arrowup: [0, PAN],
  arrowdown: [0, -PAN],
};

export function startKeys() {
  addEventListener("keydown", async (event) => {
    const target = /** @type {Element} */ (event.target);
    const held = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}`;
    const key = held + event.key.toLowerCase();
    const isTyping = target.closest("input:not([type=checkbox]), select, canvas, dialog");
    if (isTyping && key !== "ctrl+s") return;
    if (key in BUTTONS) {
      event.preventDefault();
      if (isTyping && target instanceof HTMLElement) target.blur(); // Which writes what was typed.
      setTimeout(() => byId(BUTTONS[key]).click());
    } else if (key in EDITS && state.mode === "lay-out" && (state.selection[0] ?? null) !== null) {
      event.preventDefault();
      await Promise.resolve(EDITS[key](state.selection[0] ?? null)).catch((error) =>
        emit("trouble", error),
      );
    } else if (key in PANS && target === surface && (state.selection[0] ?? null) === null) {
      moveView(1, [0, 0], PANS[key]);
    }
  });
}
