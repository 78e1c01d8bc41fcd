// The buttons that carry an answer out. Outside Deploy, only they and the profile change the table.
import { change } from "../edit/changes.js";
import { distance, rounded } from "../plan/frames.js";
import { existing, emit, patch, state } from "../shell/state.js";
import { actorsOf, asking, hasTag, modelOf } from "./question.js";
import * as say from "./words.js";

/** @import { Patch } from "../shell/types.js" */
/** @import { Arrival } from "./types.js" */

const AT_HAND = 1.5; // Inches from a base, within which a door is offered to it.
const SAME_LEVEL = 1.5;

/**
 * A button for a ruling on the table as it is now. It does nothing once that has changed.
 * @param {string} label @param {() => Patch | Promise<Patch>} make
 * @param {() => void} [after] @param {string} [look] Its class.
 */
export function deed(label, make, after, look = "") {
  const { revision } = state;
  const checked = () => {
    if (state.revision === revision) return make();
    throw new Error("The table has changed, so that was not done. Read the ruling again.");
  };
  return say.button(label, look, () => {
    emit("trouble", null);
    emit("deed");
    patch(checked).then(after, (error) => emit("trouble", error));
  });
}

/** Puts models where their moves end. @param {Arrival[]} moves
 * @returns {Patch} */
export function arriving(moves) {
  const fields = moves.map(({ id, at: [x, y, near], facing }) => {
    existing(id);
    const isAloft = hasTag(id, "airborne");
    return [
      id,
      { facing, ...(isAloft ? { at: [x, y, near], rests_on: null } : { drag: [x, y], near }) },
    ];
  });
  return { models: Object.fromEntries(fields) };
}

/** @type {(ids: string[], open?: boolean) => Patch} */
export const opening = (ids, open = true) => ({
  terrain: Object.fromEntries(ids.map((id) => [id, { open }])),
});

/** @param {string} id @returns {string[]} */
export const passengersOf = (id) =>
  (state.scene.models ?? []).flatMap((each) => (each.aboard === id ? [each.id] : []));

/** @type {(id: string) => string[]} */
const withPassengers = (id) => [id, ...passengersOf(id).flatMap(withPassengers)];

/** @param {string} id */
export function removal(id) {
  const remove = withPassengers(id);
  return deed(`Remove ${id} ${remove.length > 1 ? "and all aboard" : "as a casualty"}`, () => ({
    remove,
  }));
}

/** Changes the picked model, or its whole unit.
 * @param {string} id @param {(id: string) => Record<string, unknown>} fieldsFor */
export function changeActors(id, fieldsFor) {
  const ids = actorsOf(id);
  const fields = (/** @type {string} */ each) => [existing(each).item.id, fieldsFor(each)];
  return change(() => ({ models: Object.fromEntries(ids.map(fields)) }));
}

/** @param {number} degrees */
export const facingOf = (degrees) => ({ facing: rounded((degrees + 360) % 360) });

/** @param {string} id @param {string} target */
export function turnToFace(id, target) {
  const [x, y] = modelOf(target)?.at ?? [];
  const towards = (/** @type {string} */ each) => {
    const [ownX, ownY] = modelOf(each)?.at ?? [];
    return facingOf((Math.atan2(y - ownY, x - ownX) * 180) / Math.PI);
  };
  return say.button(`Turn to face ${target}`, "", () => changeActors(id, towards));
}

/** For the door that was tapped, and those beside a model. @param {string | null} id */
export function doorButtons(id) {
  const model = modelOf(id);
  const isAtHand = (/** @type {{rings: number[][][], z: number}} */ { rings, z }) =>
    model &&
    Math.abs(z - model.at[2]) < SAME_LEVEL &&
    rings.flat().some((corner) => model.rings[0].some((each) => distance(each, corner) < AT_HAND));
  return state.plan.openings
    .filter(
      (each) =>
        each.id === asking.door || ((each.kind !== "window" || !each.open) && isAtHand(each)),
    )
    .map(({ id, open, kind }) =>
      deed(`${open ? "Shut" : "Open"} ${id.includes(kind) ? id : `the ${kind} ${id}`}`, () =>
        opening([id], !open),
      ),
    );
}
