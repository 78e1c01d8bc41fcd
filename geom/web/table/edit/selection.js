// What is selected, and what the plan has for each thing.
import { existing, find, select, state } from "../shell/state.js";

/** @import { Point } from "../plan/types.js" */

/** @type {<T extends {id: string}>(list: T[], id: string | null) => T | undefined} */
const withId = (list, id) => list.find((each) => each.id === id);

export const pieceOf = (/** @type {string | null} */ id) => withId(state.plan.pieces, id);
export const modelOf = (/** @type {string | null} */ id) => withId(state.plan.models, id);
export const regionOf = (/** @type {string | null} */ id) => withId(state.plan.regions, id);

/** The points round a thing in plan. A passenger has none. @param {string} id */
export function cornersOf(id) {
  return pieceOf(id)?.box ?? (modelOf(id) ?? regionOf(id))?.rings[0] ?? [];
}

/** The least x and y of some points, and the greatest. @param {Point[]} points */
export function boundsOf(points) {
  return [Math.min, Math.max].map((most) =>
    [0, 1].map((axis) => most(...points.map((point) => point[axis]))),
  );
}

/** In plan. @type {(point: Point, bounds: Point[]) => boolean} */
export const isWithin = (point, [low, high]) =>
  [0, 1].every((axis) => low[axis] <= point[axis] && point[axis] <= high[axis]);

/** @param {string[]} ids */
export function middleOf(ids) {
  const [low, high] = boundsOf(ids.flatMap(cornersOf));
  return low.map((least, axis) => (least + high[axis]) / 2);
}

/** The ids of a model's unit, or of the thing alone. @param {string} id */
export function unitOf(id) {
  const { side, unit } = find(id)?.item ?? { id };
  const mates = state.scene.models?.filter((each) => each.side === side && each.unit === unit);
  return unit && mates ? mates.map((each) => each.id) : [id];
}

/** The ids of what a thing rests on, from the nearest down. @param {string} id @returns {string[]} */
export function supportsOf(id) {
  const support = existing(id).item.rests_on;
  return support ? [support, ...supportsOf(support)] : [];
}

/** Adds some things to the selection, or takes them out if all are in it. @param {string[]} ids */
export function toggle(ids) {
  const others = state.selection.filter((id) => !ids.includes(id));
  const wereAllIn = others.length === state.selection.length - ids.length;
  select(wereAllIn ? others : [...others, ...ids]);
}

/** Whether it is in the selection. @param {string | null} id */
export const isSelected = (id) => id !== null && state.selection.includes(id);

/** The ids of all that the floor in view shows, and that lies within some bounds. A base needs only
 * its middle in them. @param {Point[]} bounds */
export function within(bounds) {
  const isInside = (/** @type {Point} */ point) => isWithin(point, bounds);
  const isShown = (/** @type {{on_floor: boolean}} */ each) =>
    each.on_floor || state.floor === null;
  const { models, pieces, regions } = state.plan;
  return [
    ...models.filter((each) => isShown(each) && isInside(each.at)),
    ...pieces.filter((each) => isShown(each) && each.box.every(isInside)),
    ...regions.filter((each) => isShown(each) && each.rings[0].every(isInside)),
  ].map(({ id }) => id);
}
