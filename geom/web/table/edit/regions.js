// What a region needs in order to be moved.
import { find } from "../shell/state.js";

/** @typedef {import("../plan/types.js").Point} Point */

/** The fields that put a region somewhere else. A circle keeps its height.
 * @param {import("../plan/types.js").Region} region
 * @param {(point: Point) => Point} shifted */
export function movedRegion({ id, rings: [ring] }, shifted) {
  const item = find(id)?.item;
  if (!item?.circle) return { outline: ring.map(shifted) };
  const [xs, ys] = [0, 1].map((axis) => ring.map((point) => point[axis]));
  const xy = shifted([xs, ys].map((each) => (Math.min(...each) + Math.max(...each)) / 2));
  return { at: Array.isArray(item.at) ? [...xy, ...item.at.slice(2)] : { ...item.at, xy } };
}
