// Arithmetic on points of any length.

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a.reduce((sum, each, i) => sum + each * b[i], 0);

/** @type {(from: number[], way: number[], far: number) => number[]} */
export const along = (from, way, far) => from.map((each, i) => each + way[i] * far);

/** @type {(a: number[], b: number[]) => number[]} */
export const minus = (a, b) => along(a, b, -1);

/** @type {(a: number[], b: number[]) => number[]} */
export const cross = ([x, y, z], [u, v, w]) => [y * w - z * v, z * u - x * w, x * v - y * u];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(point: number[], start: number[], end: number[]) => number} */
export function distanceToSegment(point, start, end) {
  const way = minus(end, start);
  const share = clamp(dot(minus(point, start), way) / (dot(way, way) || 1), 0, 1);
  return Math.hypot(...minus(point, along(start, way, share)));
}
