// The doors, windows and hatches of a wall, a building or a ruin, in the piece's own coordinates.
import { between, distance, inches, rectangle, rounded } from "../plan/frames.js";
import { ApiError } from "../shell/api.js";
import { patch, state } from "../shell/state.js";
import { part, patchFor, read } from "./panel/values.js";
import { pieceOf } from "./selection.js";

/** @import { Point } from "../plan/types.js" */
/** @import { Value } from "./panel/values.js" */

/** @typedef {Record<string, any>} Solid As a scene file has it. */

/** @type {Record<string, string>} A solid's lists of openings, and what is in each. */
export const OPENINGS = { doors: "door", windows: "window", hatches: "hatch" };

const USUAL_STOREY = 3; // Inches.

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
 * Offers places along the walls of the floor in view, or for a hatch inside them, until the service
 * accepts one.
 * @param {Value} solid
 * @param {string} key
 */
export async function addOpening(solid, key) {
  const { floors = 1, floor_height = USUAL_STOREY } = read(solid);
  const rise = (state.floor ?? 0) - (pieceOf(solid.subject.ids[0])?.at[2] ?? 0);
  const storeys =
    pieceOf(solid.subject.ids[0])?.solid === "ruin" ? (read(solid).floors ?? 2) : floors;
  const floor = Math.min(Math.max(Math.round(rise / inches(floor_height)) + 1, 1), storeys);
  const walls = wallsOf(read(solid));
  const lines =
    key === "hatches"
      ? walls.map(([a], index) => [a, walls[(index + 1) % walls.length][1]])
      : walls;
  const shares = read(solid).path ? [0.25, 0.75, 0.5] : [0.5, 0.25, 0.75]; // A wall is held by its middle.
  const places = shares.flatMap((share) => lines.map(([a, b]) => between(a, b, share)));
  const list = part(solid, key);
  for (const place of places) {
    try {
      const opening = { at: place.map(rounded), floor };
      return await patch(() => patchFor(list, [...(read(list) ?? []), opening]));
    } catch (error) {
      if (!(error instanceof ApiError && error.path.length)) throw error;
    }
  }
  throw new Error(`There is no room for another ${OPENINGS[key]} on this floor.`);
}
