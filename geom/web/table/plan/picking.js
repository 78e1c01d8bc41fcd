// What is under a pointer on the plan. The floor in view comes first.
import { state } from "../shell/state.js";
import { distance } from "./frames.js";
import { pixelOf, pixelsPerInch, toTable } from "./view.js";

/** @import { Point } from "./types.js" */

/**
 * @typedef {object} Hit
 * @property {Point} at
 * @property {string | null} id
 * @property {string[]} unit Its models, if the pointer is between them.
 * @property {string | null} door
 * @property {Element | null} handle
 * @property {boolean} isAdding Whether Shift or Ctrl is held.
 */

const REACH = { mouse: 6, touch: 18 }; // Pixels from a model's centre that are on it, however small.
const CLEARLY_ABOVE = 1; // Inches.
const SMALL = 3; // Inches. A piece no longer than this is picked even among a unit's models.
const HANDLE_SHARE = 0.1;

/**
 * @param {PointerEvent} event
 * @returns {Hit}
 */
export function hitOf(event) {
  const at = toTable(pixelOf(event));
  const isAdding = event.shiftKey || event.ctrlKey || event.metaKey;
  const nothing = { at, id: null, unit: [], door: null, handle: null, isAdding };
  const stack = document.elementsFromPoint(event.clientX, event.clientY);
  const named = (/** @type {string} */ name) =>
    stack.flatMap((each) => each.closest(`#plan [${name}]`)?.getAttribute(name) ?? []);
  const [ids, [door = null]] = [named("data-id"), named("data-door")];
  const handle = stack.find(
    (each) => each.matches(".handle") && isMeant(each, ids, pixelOf(event)),
  );

  const reach = (event.pointerType === "mouse" ? REACH.mouse : REACH.touch) / pixelsPerInch();
  const pieces = ids.flatMap((id) => state.plan.pieces.filter((each) => each.id === id));
  const isCovered = (/** @type {Point} */ [, , z]) =>
    pieces.some(({ on_floor, bounds: [low] }) => on_floor && low[2] > z + CLEARLY_ABOVE);
  const isExact = (/** @type {{id: string}} */ { id }) => Number(ids.includes(id));
  const [model] = state.plan.models
    .filter((each) => isExact(each) || (!handle && !door && distance(each.at, at) < reach))
    .filter((each) => isExact(each) || each.on_floor || state.floor === null)
    .filter((each) => each.on_floor || state.floor === null || !isCovered(each.at))
    .sort(
      (a, b) =>
        Number(b.on_floor) - Number(a.on_floor) ||
        isExact(b) - isExact(a) ||
        distance(a.at, at) - distance(b.at, at),
    );

  const isOnAnother = model?.on_floor && !state.selection.includes(model.id);
  if (handle && !(isOnAnother && handle.matches(".turn"))) return { ...nothing, handle, door };
  const counter = state.plan.regions.find(
    (each) => each.z !== null && each.on_floor && isExact(each),
  );
  const isBehind = door || (counter && state.floor !== null);
  if (model && (model.on_floor || !isBehind)) return { ...nothing, id: model.id };
  const isDoor = state.plan.openings.some((each) => each.id === door && each.kind === "door");
  if (counter && !isDoor) return { ...nothing, id: counter.id };
  const isShown = (/** @type {string} */ id) =>
    !state.plan.models.some((each) => each.id === id) &&
    [...pieces, ...(state.floor === null ? [] : state.plan.regions)].every(
      (each) => each.id !== id || each.on_floor,
    );
  const id = ids.find(isShown) ?? pieces[0]?.id ?? null;
  const unit = state.plan.units.find(({ models }) => named("data-unit").includes(models[0]));
  const isUnderIt = !door && (id === null || (!state.selection.includes(id) && spanOf(id) > SMALL));
  return { ...nothing, door, id, unit: (isUnderIt && unit?.models) || [] };
}

/** The longer side of a piece, in inches. @param {string} id */
function spanOf(id) {
  const [length = 0, width = 0] = state.plan.pieces.find((each) => each.id === id)?.size ?? [];
  return Math.max(length, width);
}

/**
 * A handle reaches only a little way over its own piece, or a small one could not be dragged.
 * @param {Element} handle
 * @param {string[]} under The ids of what is under the pointer.
 * @param {Point} pixel
 */
function isMeant(handle, under, pixel) {
  const span = under.includes(state.selection[0]) ? spanOf(state.selection[0]) : 0;
  const middle = ["cx", "cy"].map((axis) => Number(handle.getAttribute(axis)));
  return !span || distance(middle, pixel) < span * pixelsPerInch() * HANDLE_SHARE;
}
