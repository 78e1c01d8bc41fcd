// Adds, copies and removes items: a fresh id for each, and a clear place in view.
import { movedRegion } from "./regions.js";
import { distance, rounded } from "../plan/frames.js";
import { isGround, nearFloor } from "./moving.js";
import { middlePixel, toTable } from "../plan/view.js";
import { find, patch as patchBy, select, state } from "../shell/state.js";

/** @import { Model, Piece, Point } from "../plan/types.js" */
/** @import { Group } from "../shell/types.js" */

const COPY_SHIFT = 1.5; // Inches.

/** @param {string} name */
export function freshId(name) {
  const stem = name.replace(/-\d+$/, "");
  for (let number = 1; ; number++) if (!find(`${stem}-${number}`)) return `${stem}-${number}`;
}

/** The middle of the view, or the nearest point of the table to it. */
export function middleOfView() {
  const { size } = state.plan;
  const isHidden = middlePixel()[0] === 0;
  const at = isHidden ? size.map((length) => length / 2) : toTable(middlePixel());
  return at.map((value, axis) => Math.round(Math.min(Math.max(value, 0), size[axis])));
}

/**
 * The whole inch nearest a point that has room round it. A crowded table has to do with less.
 * @param {Point} wanted
 * @param {number} room Inches each way.
 */
export function clearPlace(wanted, room) {
  const { size, pieces, models, regions } = state.plan;
  const objectives = regions.filter(({ kind }) => kind === "objective");
  const points = [...models.map(({ at }) => at), ...objectives.flatMap(({ rings }) => rings[0])];
  const spots = points.map((at) => [at, at]);
  const all = [...spots, ...pieces.filter((piece) => !isGround(piece)).map(({ bounds }) => bounds)];
  /** @type {Point[]} */
  const places = [];
  for (let x = Math.ceil(room); x <= size[0] - room; x++) {
    for (let y = Math.ceil(room); y <= size[1] - room; y++) places.push([x, y]);
  }
  places.sort((a, b) => distance(a, wanted) - distance(b, wanted));
  /** @type {(boxes: Point[][], gap: number) => Point | undefined} */
  const clearOf = (boxes, gap) =>
    places.find((at) =>
      boxes.every(([low, high]) =>
        at.some((v, axis) => v + gap < low[axis] || v - gap > high[axis]),
      ),
    );
  return clearOf(all, room) ?? clearOf(all, room / 2) ?? clearOf(spots, room) ?? wanted;
}

/**
 * Adds an item, and selects it.
 * @param {Group} group
 * @param {string} name
 * @param {Record<string, unknown>} fields
 */
export async function add(group, name, fields) {
  const id = freshId(name);
  await patch({ [group]: { [id]: fields } });
  select(id ? [id] : []);
}

/** @param {string} old */
export async function duplicate(old) {
  const id = freshId(old);
  const isIt = (/** @type {{id: string}} */ item) => item.id === old;
  const shifted = (/** @type {Point} */ [x, y]) => [x + COPY_SHIFT, y - COPY_SHIFT].map(rounded);
  const model = state.plan.models.find(isIt);
  const piece = state.plan.pieces.find(isIt);
  const region = state.plan.regions.find(isIt);
  await patch({
    copy: { [id]: old },
    ...(model && { models: { [id]: { drag: besideModel(model), ...nearFloor() } } }),
    ...(piece && { terrain: { [id]: { drag: besidePiece(piece) } } }),
    ...(region && { regions: { [id]: movedRegion(region, shifted) } }),
  });
  select(id ? [id] : []);
}

/** @param {Model} model */
function besideModel({ at, rings }) {
  return clearPlace(at, Math.max(...rings[0].map((point) => distance(point, at))) * 2);
}

/** @param {Piece} piece */
function besidePiece({ at, bounds: [low, high] }) {
  const middle = [0, 1].map((axis) => (low[axis] + high[axis]) / 2);
  const room = Math.max(high[0] - low[0], high[1] - low[1]) / 2;
  const place = clearPlace([middle[0] + COPY_SHIFT, middle[1]], room);
  return place.map((value, axis) => rounded(at[axis] + value - middle[axis]));
}

/** @param {string} id */
export function remove(id) {
  return patch({ remove: [id] });
}

/** @param {Record<string, unknown>} body */
function patch(body) {
  return patchBy(() => body);
}
