// The patches that move and turn things, and how the plan sends any patch.
import { rotationOf, rounded, SAME_FLOOR, turned } from "../plan/frames.js";
import { notice } from "../shell/notices.js";
import { emit, existing, find, GROUPS, patch, state } from "../shell/state.js";
import { isWithin, middleOf, modelOf, pieceOf, regionOf, supportsOf } from "./selection.js";

/** @import { Point } from "../plan/types.js" */
/** @import { Patch } from "../shell/types.js" */

const ROUNDING = 0.3; // Inches by which a floor may be above the chosen one, and still be shown.

/**
 * A turn about a point, and then a shift.
 * @typedef {object} Motion
 * @property {Point} [by]
 * @property {number} [degrees]
 * @property {Point} [about]
 * @property {number} [snap] Inches within which a thing goes against what it is put beside.
 */

/**
 * Patches the scene. A refusal is shown on the plan.
 * @param {Parameters<typeof patch>[0]} make
 */
export async function change(make) {
  emit("trouble", null);
  /** @type {Patch} */
  let sent = {};
  await patch(async () => (sent = await make())).then(
    () => tellOfMissedFloors(sent),
    (error) => emit("trouble", error),
  );
}

const WAYS_UP =
  "Indoors, models climb through hatches. Stairs go outside: to the roof, or to a door upstairs.";

/** A piece that is too tall or wide for a storey lands over it. @param {Patch} sent */
function tellOfMissedFloors({ terrain = {} }) {
  for (const [id, { near = Infinity }] of Object.entries(terrain)) {
    const [foot = 0, support] = [pieceOf(id)?.bounds[0][2], pieceOf(find(id)?.item.rests_on)];
    if (state.floor === null || !support?.floors.length || foot < near + SAME_FLOOR) continue;
    const text = `${id} is too tall or too wide for this floor of ${support.id}, so it is ${rounded(foot)} in up.`;
    notice("floor", pieceOf(id)?.solid === "stairs" ? `${text} ${WAYS_UP}` : text, {
      Dismiss() {},
    });
  }
}

/** @param {Patch[]} patches Each is of other items. */
export function merged(patches) {
  /** @type {Patch} */
  const all = Object.assign({}, ...patches);
  for (const group of GROUPS.filter((each) => each in all)) {
    all[group] = Object.assign({}, ...patches.map((each) => each[group]));
  }
  return all;
}

/**
 * The floor that the plan shows at a point, as a patch takes it. A building shows the highest of
 * its own that is not above the chosen one.
 * @param {Point} at
 * @param {string[]} [moving] Pieces that do not count.
 * @param {number | null} [floor]
 */
export function floorInView(at, moving = [], floor = state.floor) {
  if (floor === null) return {};
  const shown = state.plan.pieces
    .filter(({ id, bounds }) => !moving.includes(id) && isWithin(at, bounds))
    .flatMap(({ floors }) => floors.filter((z, index) => !index || z <= floor + ROUNDING));
  return { near: shown.length ? Math.max(...shown) : floor };
}

/**
 * Moves things as one. What rests on another of them is left for that to carry.
 * @param {string[]} ids
 * @param {Motion} motion
 * @param {boolean} [isToFloorInView] Otherwise each keeps to its own.
 */
export function moved(ids, motion, isToFloorInView = false) {
  const loose = ids.filter((id) => !supportsOf(id).some((support) => ids.includes(support)));
  /** Of several, only models that are on the floor in view go by it. @param {string} id */
  const goesByView = (id) =>
    isToFloorInView && (loose.length === 1 || (modelOf(id)?.on_floor && !loose.some(pieceOf)));
  return merged(
    lowestFirst(loose).map((id) => ({
      [existing(id).group]: {
        [id]: placed(id, motion, (at) => (goesByView(id) ? floorInView(at, ids) : {})),
      },
    })),
  );
}

/** So that each finds its support already there. @param {string[]} ids */
export function lowestFirst(ids) {
  return ids.toSorted((a, b) => supportsOf(a).length - supportsOf(b).length);
}

/**
 * The fields that put one thing, or a copy of it, where a motion takes it.
 * @param {string} id
 * @param {Motion} motion
 * @param {(at: Point) => {near?: number}} floorFor
 */
export function placed(id, { by = [0, 0], degrees = 0, about = [0, 0], snap = 0 }, floorFor) {
  const { item } = existing(id);
  const to = (/** @type {Point} */ point) =>
    turned(point, degrees, about).map((value, axis) => +(value + by[axis]).toFixed(3));
  const angle = (/** @type {number} */ own) => rounded((own + degrees + 720) % 360);
  const [piece, model, region] = [pieceOf(id), modelOf(id), regionOf(id)];
  const xy = to(middleOf([id]));
  const floor = floorFor(xy);
  const landing = { ...floor, snap }; // Even a snap of 0 lets a model rest on what is under it.
  if (model)
    return { drag: to(model.at), ...landing, ...(degrees && { facing: angle(model.facing) }) };
  if (piece) {
    const rotation = rotationOf(item, angle(piece.rotation));
    const isStill = !by.some(Boolean) && String(to(piece.at)) === String(piece.at.slice(0, 2));
    return {
      ...(!(degrees && isStill) && { drag: to(piece.at), ...landing }),
      ...(degrees && { rotation }),
    };
  }
  if (!region) return {}; // A passenger goes with its transport.
  if (!item.circle) return { outline: region.rings[0].map(to) };
  return { drag: xy, ...floor };
}
