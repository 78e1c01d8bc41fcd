// One handle on the plan: how it is drawn, and how its drag is shown and sent.
import { pathOf, toScreen } from "../plan/view.js";
import { svg } from "../shell/dom.js";
import { existing, state } from "../shell/state.js";
import { change } from "./changes.js";
import { handles, preview } from "./moving.js";

/** @import { Drag } from "../plan/pointer.js" */
/** @import { Point } from "../plan/types.js" */
/** @import { Patch } from "../shell/types.js" */

export const REACH = matchMedia("(pointer: coarse)").matches ? 15 : 9; // Pixels: a handle's radius.
export const STEP = 0.25; // Inches.
export const readout = svg("g", { class: "readout" });
const KNOBS = { turn: 6, corner: 4, extra: 3, opening: 3 }; // Their radii.

/**
 * @param {keyof typeof KNOBS | "resize"} kind
 * @param {string} title Tells it from the selection's other handles.
 * @param {Point} at
 * @param {(from: Point) => Drag} pickUp
 */
export function handle(kind, title, at, pickUp) {
  const [cx, cy] = toScreen(at);
  const reached = kind !== "turn" && { tabindex: 0, role: "button" }; // The R key turns.
  const grip = svg(
    "circle",
    { class: `handle ${kind}`, cx, cy, r: REACH, ...reached },
    svg("title", {}, title),
  );
  handles.set(grip, { at, pickUp });
  const knob =
    kind === "resize"
      ? svg("rect", { x: cx - 4, y: cy - 4, width: 8, height: 8 })
      : svg("circle", { cx, cy, r: KNOBS[kind] });
  knob.classList.add("knob", kind);
  return [grip, knob];
}

/**
 * A handle's drag. Its patch holds only for the selection as it was picked up.
 * @param {() => Patch} patchFor
 * @param {Drag["move"]} move
 * @returns {Drag}
 */
export function handleDrag(patchFor, move) {
  const ids = state.selection;
  const described = () => JSON.stringify(ids.map(existing));
  const before = described();
  function ifUnchanged() {
    if (described() !== before) throw new Error("It changed while you were dragging. Try again.");
    return patchFor();
  }
  function cancel() {
    preview(ids, "");
    readout.replaceChildren();
  }
  return { move, cancel, drop: () => change(ifUnchanged).then(cancel) };
}

/** @param {Point[]} points */
export function outline(points, isRing = true) {
  const d = pathOf([points.map(toScreen)]);
  return svg("path", { class: "selection", d: isRing ? d : d.slice(0, -1) });
}

/**
 * Says what a drag has come to, by the pointer.
 * @param {Point} at
 * @param {string} text
 * @param {Element[]} sketch
 */
export function say(at, text, ...sketch) {
  const [x, y] = toScreen(at);
  readout.replaceChildren(...sketch, svg("text", { x, y: y - 3 * REACH }, text));
}

/** @type {(value: number, isFree: boolean) => number} */
export const stepped = (value, isFree) =>
  isFree ? Math.round(value * 100) / 100 : Math.round(value / STEP) * STEP;
