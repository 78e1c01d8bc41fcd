// Between the table's coordinates and a piece's own, for drawing its handles.
/** @import { Piece, Point } from "./types.js" */
/** @import { Item } from "../shell/types.js" */

/** @type {Record<string, number>} */
const INCHES_IN = {
  "": 1,
  in: 1,
  '"': 1,
  ft: 12,
  "'": 12,
  mm: 1 / 25.4,
  cm: 1 / 2.54,
  m: 1 / 0.0254,
};

export const SAME_FLOOR = 0.5; // Inches within which two heights count as one floor.

export const rounded = (/** @type {number} */ value) => Math.round(value * 100) / 100;

/** NaN for what is no length. @param {number | string} length Inches, or text such as "30mm". */
export function inches(length) {
  if (typeof length === "number") return length;
  const [, amount, unit] = length.toLowerCase().match(/^([-+\d.,]+)\s*(\D*)$/) ?? [];
  return Number(amount?.replace(",", ".")) * INCHES_IN[unit];
}

/**
 * @param {Point} point
 * @param {number} degrees
 * @param {Point} about
 */
export function turned([x, y], degrees, about = [0, 0]) {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  const [dx, dy] = [x - about[0], y - about[1]];
  return [about[0] + dx * cos - dy * sin, about[1] + dx * sin + dy * cos];
}

/**
 * @param {Pick<Piece, "at" | "rotation">} frame
 * @param {Point} point
 */
export function fromOwn({ at, rotation }, [x, y]) {
  return turned([at[0] + x, at[1] + y], rotation, at);
}

/**
 * @param {Pick<Piece, "at" | "rotation">} frame
 * @param {Point} point
 */
export function toOwn({ at, rotation }, [x, y]) {
  return turned([x - at[0], y - at[1]], -rotation);
}

/**
 * A piece's `rotation` with another angle about z, and any tilt kept.
 * @param {Item} item
 * @param {unknown} degrees
 */
export function rotationOf({ rotation }, degrees) {
  return Array.isArray(rotation) ? [rotation[0], rotation[1], degrees ?? 0] : degrees;
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function between(a, b, share = 0.5) {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
}

/**
 * The corners of a rectangle round the origin, anticlockwise from the south-west.
 * @param {number} length
 * @param {number} width
 */
export function rectangle(length, width) {
  const [x, y] = [length / 2, width / 2];
  return [
    [-x, -y],
    [x, -y],
    [x, y],
    [-x, y],
  ];
}

/**
 * Whether a point is inside an odd number of rings.
 * @param {Point[][]} rings
 * @param {Point} point
 */
export function encloses(rings, [x, y]) {
  const crossings = rings.flatMap((ring) =>
    ring.filter(([x0, y0], index) => {
      const [x1, y1] = ring[(index + 1) % ring.length];
      return y0 > y !== y1 > y && x < x0 + ((y - y0) / (y1 - y0)) * (x1 - x0);
    }),
  );
  return crossings.length % 2 === 1;
}
