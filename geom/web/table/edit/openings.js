// The doors, windows and hatches of a wall, a building or a ruin, in the piece's own coordinates.
import { part } from "../shell/controls.js";
import { between, distance, inches, rectangle, rounded } from "../plan/frames.js";
/** @import { Value } from "../shell/controls.js" */
/** @import { Point } from "../plan/types.js" */

/** @typedef {Record<string, any>} Solid As a scene file has it. */

/** @type {Record<string, string>} A solid's lists of openings, and what is in each. */
export const OPENINGS = { doors: "door", windows: "window", hatches: "hatch" };

/** @type {(points: (number | string)[][]) => Point[]} */
const inInches = (points) => points.map((point) => point.map(inches));

/** @type {(points: Point[]) => Point[][]} */
const segments = (points) => points.slice(1).map((end, index) => [points[index], end]);

/** The two ends of each wall, the outer ones first. @param {Solid} solid */
function wallsOf({ size, outline, path, walls = [] }) {
  if (path) return segments(inInches(path));
  const ring = size ? rectangle(inches(size[0]), inches(size[1])) : inInches(outline);
  const inner = walls.map((/** @type {Solid} */ wall) => inInches(wall.path));
  return [[...ring, ring[0]], ...inner].flatMap(segments);
}

/**
 * The point of a solid's walls that is nearest another.
 * @param {Solid} solid
 * @param {Point} point
 */
export function onWalls(solid, point) {
  const nearest = wallsOf(solid).map(([a, b]) => {
    const along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
    return between(a, b, Math.min(Math.max(along / distance(a, b) ** 2, 0), 1));
  });
  return nearest.sort((a, b) => distance(a, point) - distance(b, point))[0];
}

/**
 * Offers places along the walls, or for a hatch inside them, until the service accepts one.
 * @param {Value} solid
 * @param {string} key
 */
export async function addOpening(solid, key) {
  const walls = wallsOf(solid.read());
  const lines =
    key === "hatches"
      ? walls.map(([a], index) => [a, walls[(index + 1) % walls.length][1]])
      : walls;
  const places = [0.5, 0.25, 0.75].flatMap((share) => lines.map(([a, b]) => between(a, b, share)));
  const list = part(solid, key);
  let refusal;
  for (const place of places) {
    try {
      return await list.write([...(list.read() ?? []), { at: place.map(rounded) }]);
    } catch (error) {
      refusal = error;
    }
  }
  throw refusal;
}
