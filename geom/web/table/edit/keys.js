// Keyboard shortcuts. Each has a control or a gesture that does the same.
import { moveView, surface } from "../plan/view.js";
import { byId } from "../shell/dom.js";
import { everything, select, state } from "../shell/state.js";
import { duplicateSelection, removeSelection } from "./adding.js";
import { change, moved } from "./changes.js";
import { dragOf, handles } from "./moving.js";
import { middleOf, unitOf } from "./selection.js";

/** @import { Drag } from "../plan/pointer.js" */
/** @import { Point } from "../plan/types.js" */

const PAN = 60; // Pixels.
export const STEP = { plain: 0.25, shift: 1 }; // Inches.
const TURN = 15; // Degrees.
/** @type {Record<string, Point>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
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
/** @type {Record<string, () => unknown>} While laying out. */
const EDITS = {
  delete: removeSelection,
  "ctrl+d": duplicateSelection,
  "ctrl+a": () => select(allIds()),
  escape: () => select([]),
};
/** @type {Record<string, () => unknown>} Only on the plan, since a field's typing may stray. */
const ON_THE_PLAN = {
  backspace: removeSelection,
  r: () => turn(TURN),
  "shift+r": () => turn(-TURN),
  n: () => selectNext(1),
  "shift+n": () => selectNext(-1),
  u: () => select([...new Set(state.selection.flatMap(unitOf))]),
  enter: () => byId("inspector").querySelector("input")?.focus(),
};

const allIds = () => everything().map(({ id }) => id);
/** @param {KeyboardEvent} event */
const isTyping = ({ target }) =>
  /** @type {Element} */ (target).closest("input:not([type=checkbox]), select, canvas, dialog");

export function startKeys() {
  watchArrows();
  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const held = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}`;
    const key = held + event.key?.toLowerCase(); // Choosing from a field's list has no key.
    if (isTyping(event) && key !== "ctrl+s") return;
    const isOnPlan = target === surface || handles.has(target);
    const edit = state.mode === "lay-out" && (EDITS[key] ?? (isOnPlan && ON_THE_PLAN[key]));
    if (edit || key in BUTTONS) event.preventDefault();
    if (edit) edit();
    else if (key in BUTTONS) {
      if (isTyping(event)) target.blur(); // Which writes what was typed.
      if (target.isConnected) target.focus({ preventScroll: true });
      setTimeout(() => byId(BUTTONS[key]).click());
    }
  });
}

/** @param {number} degrees */
function turn(degrees) {
  const ids = state.selection;
  return change(() => moved(ids, { degrees, about: middleOf(ids) }));
}

/** @param {number} step */
function selectNext(step) {
  const ids = allIds();
  const at = ids.indexOf(state.selection[0]);
  if (ids.length) select([ids[(Math.max(at, -step) + step + ids.length) % ids.length]]);
}

/** Holding an arrow key is one drag, of the selection or of a handle, and letting go is its drop. */
function watchArrows() {
  /** @type {{drag: Drag, at: Point} | null} */
  let held = null;
  let dropped = Promise.resolve();
  /** Keys wait for the last drop, so that each move starts from where that one ended. */
  const inTurn = (/** @type {() => unknown} */ work) => {
    dropped = dropped.then(async () => void (await work()));
  };
  const drop = () =>
    inTurn(() => {
      const drag = held?.drag;
      held = null;
      return drag?.drop();
    });
  addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    if (!way || isTyping(event) || surface.hidden) return;
    const ids = state.selection;
    if (!ids.length)
      return event.target === surface && moveView(1, [0, 0], [-way[0] * PAN, way[1] * PAN]);
    event.preventDefault();
    const step = event.shiftKey ? STEP.shift : STEP.plain;
    inTurn(() => {
      const handle = document.activeElement && handles.get(document.activeElement);
      const at = handle?.at ?? [0, 0];
      held ??= { at, drag: handle?.pickUp(at) ?? dragOf(ids, at, false) };
      held.at = held.at.map((value, axis) => value + step * way[axis]);
      held.drag.move(held.at, true);
    });
  });
  addEventListener("keyup", ({ key }) => key in ARROWS && drop());
  addEventListener("blur", drop);
}
