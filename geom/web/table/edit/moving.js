// What a tap and a drag do to the things on the plan.
import { carry, elementOf } from "../plan/drawing.js";
import { rounded } from "../plan/frames.js";
import { showDistance } from "../plan/tape.js";
import { overlays, pathOf, pixelsPerInch, surface, toScreen } from "../plan/view.js";
import { byId, el, svg } from "../shell/dom.js";
import { emit, on, select, state } from "../shell/state.js";
import { change, moved } from "./changes.js";
import { isGround } from "./placing.js";
import {
  boundsOf,
  isSelected,
  middleOf,
  modelOf,
  pieceOf,
  toggle,
  unitOf,
  within,
} from "./selection.js";

/** @import { Hit } from "../plan/picking.js" */
/** @import { Drag } from "../plan/pointer.js" */
/** @import { Point } from "../plan/types.js" */

export const MODEL_SNAP = 6; // Pixels within which a dropped base goes into contact.
export const PIECE_SNAP = 1.5; // Inches that a dropped piece may slide, to fit what is there.

/** @type {WeakMap<Element, {at: Point, pickUp: (from: Point) => Drag}>} What each handle does. */
export const handles = new WeakMap();
/** For fingers, which have no Shift key. */
const several = el(
  "button",
  { id: "several", class: "lay-out", ariaPressed: "false", title: "Select several, as with Shift" },
  "Select",
);

/** What the plan's pointer does while laying out. */
export const layingOutGestures = { pickUp, tap };

export function startMoving() {
  byId("zoom").before(several);
  several.onclick = () => {
    several.ariaPressed = String(several.ariaPressed !== "true");
    surface.focus({ preventScroll: true });
  };
  on("stage", ({ name }) => (several.hidden = name !== "plan"));
  on("mode", () => (several.ariaPressed = "false"));
}

/** @param {{isAdding: boolean}} hit */
export const addsToSelection = ({ isAdding }) => isAdding || several.ariaPressed === "true";

/** A second tap on a model selects its unit. @param {Hit} hit */
function tap(hit) {
  const { at, id, unit, door, handle } = hit;
  const opening = state.plan.openings.find((each) => each.id === door);
  const ids = unit.length ? unitOf(unit[0]) : [opening?.piece ?? id ?? []].flat();
  if (addsToSelection(hit)) return toggle(ids);
  if (handle && !opening) return;
  select(!unit.length && modelOf(id) && String(state.selection) === id ? unitOf(id) : ids);
  if (opening) change(() => ({ terrain: { [opening.id]: { open: !opening.open } } }));
  else emit("tap", { at, id });
}

/** @param {Hit} hit */
function pickUp(hit) {
  const { at, id, unit, door, handle } = hit;
  if (handle) return handles.get(handle)?.pickUp(at) ?? null;
  const held = unit[0] ?? state.plan.openings.find((each) => each.id === door)?.piece ?? id;
  if (addsToSelection(hit) && !isSelected(held)) return boxDrag(at);
  if (held === null) return null;
  const piece = pieceOf(held);
  if (piece && isGround(piece) && !isSelected(held)) return null;
  const ids = unit.length ? unit : [held];
  if (!ids.every(isSelected)) select(ids);
  return dragOf(state.selection, at);
}

/**
 * @param {string[]} ids
 * @param {Point} from
 * @param {boolean} [isToFloorInView]
 * @returns {Drag}
 */
export function dragOf(ids, from, isToFloorInView = true) {
  const models = ids.flatMap((id) => modelOf(id) ?? []);
  const others = ids.filter((id) => !modelOf(id));
  const alone = ids.length === 1 ? models[0] : undefined; // Rulings follow it.
  const start = middleOf(ids);
  let [by, snap] = [[0, 0], 0];
  return {
    move(to, isFree) {
      by = to.map((value, axis) => rounded(value - from[axis]));
      const reach = alone ? rounded(MODEL_SNAP / pixelsPerInch()) : PIECE_SNAP;
      snap = isFree || ids.length > 1 ? 0 : reach;
      const shifted = (/** @type {Point} */ at) =>
        by.map((step, axis) => +(at[axis] + step).toFixed(3));
      for (const { id, at } of models) carry(id, shifted(at));
      preview(others, `translate(${by.join(" ")})`);
      if (!others.length) showDistance([from, to]);
      if (alone) emit("drag", { id: alone.id, at: shifted(alone.at), snap });
    },
    async drop() {
      const rest = () => middleOf(ids).map((now, axis) => start[axis] + by[axis] - now);
      await change(() => moved(ids, { by: rest(), snap }, isToFloorInView));
      this.cancel();
    },
    cancel() {
      for (const { id } of models) carry(id, null);
      preview(others, "");
      showDistance(null);
      if (alone) emit("drop", { id: alone.id });
    },
  };
}

/**
 * Adds to the selection what a box is drawn round.
 * @param {Point} from
 * @returns {Drag}
 */
function boxDrag(from) {
  const box = svg("path", { class: "selection box" });
  let bounds = [from, from];
  return {
    move(to) {
      bounds = boundsOf([from, to]);
      box.setAttribute("d", pathOf([[from, [from[0], to[1]], to, [to[0], from[1]]].map(toScreen)]));
      overlays.handles.append(box);
    },
    drop() {
      select([...new Set([...state.selection, ...within(bounds)])]);
      this.cancel();
    },
    cancel: () => box.remove(),
  };
}

/**
 * Shows some things under an SVG transform, until the server has drawn them afresh.
 * @param {string[]} ids
 * @param {string} transform
 */
export function preview(ids, transform) {
  for (const id of ids) elementOf(id)?.setAttribute("transform", transform);
  overlays.handles.classList.toggle("away", transform !== "");
}
