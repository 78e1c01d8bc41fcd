// Rectangles on the screen, for placing words clear of what is drawn.
import { toScreen } from "./view.js";

/** @import { Point, Rings } from "./types.js" */

/** @typedef {{x: number, y: number, across: number, down: number}} Box A middle, and half sizes. */

/**
 * The box round some rings on the table, in pixels.
 * @param {Rings} rings
 * @returns {Box}
 */
export function boxOf(rings) {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const ring of rings) {
    for (const [x, y] of ring) {
      west = Math.min(west, x);
      east = Math.max(east, x);
      south = Math.min(south, y);
      north = Math.max(north, y);
    }
  }
  const [[left, top], [right, bottom]] = [toScreen([west, north]), toScreen([east, south])];
  const [across, down] = [(right - left) / 2, (bottom - top) / 2];
  return { x: left + across, y: top + down, across, down };
}

/**
 * The area that two boxes share.
 * @param {Box} a
 * @param {Box} b
 */
export function overlap(a, b) {
  const across =
    Math.min(a.x + a.across, b.x + b.across) - Math.max(a.x - a.across, b.x - b.across);
  const down = Math.min(a.y + a.down, b.y + b.down) - Math.max(a.y - a.down, b.y - b.down);
  return Math.max(across, 0) * Math.max(down, 0);
}

/**
 * The middles of a box of some size, put under another, over it, and to its right and left.
 * @param {Box} box
 * @param {{across: number, down: number}} size
 * @param {number} gap
 */
export function around(box, size, gap) {
  const [dx, dy] = [box.across + size.across + gap, box.down + size.down + gap];
  return [
    [box.x, box.y + dy],
    [box.x, box.y - dy],
    [box.x + dx, box.y],
    [box.x - dx, box.y],
  ];
}

/**
 * Whether a line through some pixels passes through a box.
 * @param {Point[]} line
 * @param {Box} box
 */
export function crosses(line, { x, y, across, down }) {
  for (let i = 1; i < line.length; i++) {
    const [[x0, y0], [x1, y1]] = [line[i - 1], line[i]];
    const [dx, dy, mx, my] = [(x1 - x0) / 2, (y1 - y0) / 2, (x0 + x1) / 2 - x, (y0 + y1) / 2 - y];
    if (Math.abs(mx) > across + Math.abs(dx) || Math.abs(my) > down + Math.abs(dy)) continue;
    if (Math.abs(mx * dy - my * dx) <= across * Math.abs(dy) + down * Math.abs(dx)) return true;
  }
  return false;
}

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
ruler.font = "600 100px system-ui, sans-serif";

/**
 * The pixels that some words take at most. To measure them in the page would lay it out again.
 * @param {string} text
 * @param {number} size Of the font.
 */
export const widthOf = (text, size) => (ruler.measureText(text).width * size) / 100;
