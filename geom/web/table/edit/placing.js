// Finds a clear place for a new thing, or for a copy.
import { between, distance, encloses, rectangle, SAME_FLOOR } from "../plan/frames.js";
import { middlePixel, toTable } from "../plan/view.js";
import { call } from "../shell/api.js";
import { notice } from "../shell/notices.js";
import { scenePath, state } from "../shell/state.js";
import { merged } from "./changes.js";
import { boundsOf, isWithin, modelOf } from "./selection.js";

/** @import { Piece, Point } from "../plan/types.js" */
/** @import { Patch } from "../shell/types.js" */

const STEP = 0.5; // Inches between the places that are tried.
const MOST_STEPS = 80; // Each way.
const GAPS = [1, 0.1]; // Inches left round a new thing: for choice, and at a pinch.
const OFF_FLOOR = 1.5; // Inches up or down that no slope accounts for.
const WALL = 0.3; // Inches that a thing keeps in from the edge of what it stands on.

/** @type {(a: number, b: number) => boolean} */
const isLevel = (a, b) => Math.abs(a - b) < SAME_FLOOR;

/** The middle of the view, or the nearest point of the table to it. */
export function middleOfView() {
  const { size } = state.plan;
  const isHidden = middlePixel()[0] === 0;
  const at = isHidden ? size.map((length) => length / 2) : toTable(middlePixel());
  return at.map((value, axis) => Math.round(Math.min(Math.max(value, 0), size[axis])));
}

/**
 * Whether a piece covers so much of the table that it is ground for the others.
 * @param {Piece} piece
 */
export function isGround({ bounds: [low, high] }) {
  const [width, depth] = state.plan.size;
  return (high[0] - low[0]) * (high[1] - low[1]) > (width * depth) / 4;
}

/**
 * A floor with no room gives way to the table.
 * @param {Point} wanted
 * @param {number[]} size
 * @param {number} [floor]
 */
export function clearPlace(wanted, size, floor = 0) {
  return placeOnFloor(wanted, size, floor) ?? placeOnFloor(wanted, size, 0) ?? wanted;
}

/**
 * The place nearest a point that has room for something, on a floor. On a crowded table, it may be
 * over another piece.
 * @param {Point} wanted
 * @param {number[]} size Along x and y.
 * @param {number} floor Its height.
 */
export function placeOnFloor(wanted, size, floor) {
  const { pieces, models, regions } = state.plan;
  const bearing = floor > SAME_FLOOR ? bearers(wanted, size, floor) : [];
  const inTheWay = [
    ...models.filter(({ at }) => !floor || isLevel(at[2], floor)),
    ...regions.filter(({ kind }) => kind === "objective"),
  ].map(({ rings }) => boundsOf(rings[0]));
  const standing = pieces.filter(
    (piece) =>
      !isGround(piece) &&
      !bearing.includes(piece) &&
      (!floor || Math.abs(piece.bounds[0][2] - floor) <= SAME_FLOOR),
  );
  const all = [...inTheWay, ...standing.map(({ bounds }) => bounds)];
  const grounds = bearing.length
    ? bearing.map(({ bounds }) => bounds)
    : [[[0, 0], state.plan.size]];
  const places = grounds
    .flatMap((ground) => placesOn(ground, wanted, size, bearing.length ? WALL : 0))
    .sort((a, b) => distance(a, wanted) - distance(b, wanted));
  /** @type {(boxes: Point[][], gap: number) => Point | undefined} */
  const clearOf = (boxes, gap) =>
    places.find(
      (at) =>
        boxes.every(([low, high]) =>
          at.some((v, i) => v + size[i] / 2 + gap < low[i] || v - size[i] / 2 - gap > high[i]),
        ) &&
        (!bearing.length || bearing.some((piece) => isOnFloor(piece, at, size, floor))),
    );
  const found = clearOf(all, GAPS[bearing.length ? 1 : 0]) ?? clearOf(all, GAPS[1]);
  return found ?? (bearing.length ? undefined : clearOf(inTheWay, GAPS[1]));
}

/**
 * The pieces that might bear something at a height. What is wanted on a house's ground floor keeps
 * to that house.
 * @param {Point} wanted
 * @param {number[]} size
 * @param {number} floor
 */
function bearers(wanted, size, floor) {
  const corners = rectangle(size[0] + WALL, size[1] + WALL).map(([x, y]) => [
    x + wanted[0],
    y + wanted[1],
  ]);
  const house = state.plan.pieces.find(
    (piece) =>
      isLevel(piece.floors[0], floor) && corners.every((at) => encloses(groundPlan(piece), at)),
  );
  if (house) return [house];
  return state.plan.pieces.filter(
    ({ solid, floors, bounds: [, high] }) =>
      solid !== "stairs" &&
      solid !== "ramp" &&
      [...floors.slice(1), high[2]].some((z) => isLevel(z, floor)),
  );
}

/** Whether a building has an upper floor at a point and a height. @type {(at: Point, z: number) => boolean} */
export const isUpstairs = (at, z) =>
  state.plan.pieces.some(
    ({ floors, bounds }) =>
      isWithin(at, bounds) && floors.slice(1).some((floor) => isLevel(floor, z)),
  );

/** Of a building or a ruin. @type {(piece: Piece) => Point[][]} */
const groundPlan = ({ solid, box, outline }) => (solid === "ruin" ? [box] : outline.slice(0, 1));

/**
 * Whether something lies wholly on a ground floor, on the floor that is on show, which in a ruin is
 * only a part of it, or within a hill's highest contour.
 * @param {Piece} piece
 * @param {Point} at
 * @param {number[]} size
 * @param {number} floor
 */
function isOnFloor(piece, at, size, floor) {
  const { shapes, outline, floors } = piece;
  const top = shapes.findLast(({ part, fill }) => fill && ["solid", "contour"].includes(part));
  const rings = isLevel(floors[0], floor) ? groundPlan(piece) : (top?.rings ?? outline);
  const walls = floors.length && !fillsItsBounds(piece) ? 2 * WALL : 0;
  const points = [[0, 0], ...rectangle(size[0] + walls, size[1] + walls)];
  return points.every(([x, y]) => encloses(rings, [at[0] + x, at[1] + y]));
}

/** If so, `placesOn` has already kept clear of its walls. @param {Piece} piece */
function fillsItsBounds(piece) {
  const [[corners], [low, high]] = [groundPlan(piece), piece.bounds];
  const isAtAnEnd = (/** @type {number} */ value, /** @type {number} */ axis) =>
    Math.min(value - low[axis], high[axis] - value) < WALL;
  return corners.length > 3 && corners.every((corner) => corner.every(isAtAnEnd));
}

/**
 * The places about a point at which something lies wholly on some ground.
 * @param {Point[]} ground
 * @param {Point} wanted
 * @param {number[]} size
 * @param {number} margin
 */
function placesOn([low, high], wanted, size, margin) {
  const [xs, ys] = [0, 1].map((axis) => {
    const [least, most] = [
      low[axis] + size[axis] / 2 + margin,
      high[axis] - size[axis] / 2 - margin,
    ];
    const nearest = Math.round(Math.min(Math.max(wanted[axis], least), most) / STEP);
    return Array.from(
      { length: 2 * MOST_STEPS + 1 },
      (_, n) => (nearest + n - MOST_STEPS) * STEP,
    ).filter((value) => least <= value && value <= most);
  });
  return xs.flatMap((x) => ys.map((y) => [x, y]));
}

/**
 * A patch that also stands some models together, each unit in coherency.
 * @param {Patch} changes Those that add or alter the models.
 * @param {string[]} ids
 * @param {{at?: Point, near?: number}} where By default, about where each unit is.
 */
export async function formedUp({ select, ...changes }, ids, where) {
  const body = { patch: changes, models: ids, ...where };
  /** @type {{places: Record<string, Point>}} */
  const { places } = await call("POST", scenePath("/formation"), body);
  tellOfSpills(places, where);
  const put = Object.entries(places).map(([id, [x, y, near]]) => ({
    models: { [id]: { ...changes.models?.[id], drag: [x, y], near } },
  }));
  return merged([{ ...changes, select }, ...put]);
}

/**
 * @param {Record<string, Point>} places The first of each unit is its middle.
 * @param {{at?: Point, near?: number}} where
 */
function tellOfSpills(places, { at, near }) {
  const placed = Object.entries(places).map(([id, [, , z]]) => ({ z, was: modelOf(id) }));
  const asked = at && near && isUpstairs(at, near) ? near : null;
  const spilt = placed.filter(({ z, was }) => {
    const middle = placed.find((each) => each.was?.unit === was?.unit)?.z ?? z;
    const isOff = asked === null ? Math.abs(z - middle) > OFF_FLOOR : !isLevel(z, asked);
    return isOff && Math.abs(z - (was?.at[2] ?? Infinity)) > OFF_FLOOR;
  });
  const text = `That floor has no room for ${spilt.length} of them, so they stand on another level.`;
  notice("floor", spilt.length ? text : null, { Dismiss() {} });
}

/** The middle of a side's own ground, which is its zone if it has one. @param {string} side */
export function homeOf(side) {
  const { regions, models } = state.plan;
  const zone = regions.find((each) => each.kind === "deployment" && each.side === side);
  const points = zone?.rings[0] ?? models.filter((each) => each.side === side).map(({ at }) => at);
  if (!points.length) return null;
  const [low, high] = boundsOf(points);
  return between(low, high);
}
