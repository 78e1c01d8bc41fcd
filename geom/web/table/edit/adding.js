// Adds, copies and removes things, each with a fresh id and a clear place.
import { between, distance } from "../plan/frames.js";
import { notice } from "../shell/notices.js";
import { existing, find, state } from "../shell/state.js";
import { change, lowestFirst, merged, floorInView, placed } from "./changes.js";
import { clearPlace, formedUp, isUpstairs, middleOfView, placeOnFloor } from "./placing.js";
import { boundsOf, cornersOf, modelOf, pieceOf, unitOf } from "./selection.js";

/** @import { Point } from "../plan/types.js" */
/** @import { Group, Patch } from "../shell/types.js" */

/** Copies of the last copies gather round the first original. */
let lastCopied = { ids: "", middle: [0, 0] };

/**
 * A name with the first number that is free.
 * @param {string} name
 * @param {(name: string) => unknown} [isTaken]
 */
export function numbered(name, isTaken = find) {
  const stem = name.replace(/-\d+$/, "");
  for (let number = 1; ; number++) if (!isTaken(`${stem}-${number}`)) return `${stem}-${number}`;
}

/** One fresh id for each name. @param {string[]} names */
export function freshIds(names) {
  /** @type {Set<string>} */
  const given = new Set();
  for (const name of names) given.add(numbered(name, (id) => find(id) || given.has(id)));
  return [...given];
}

/** @param {string} name */
export const isUnit = (name) => state.scene.models?.some(({ unit }) => unit === name);

/**
 * The patch that adds an item, and selects it.
 * @param {Group} group
 * @param {string} name
 * @param {Record<string, unknown>} fields
 * @returns {Patch}
 */
export function added(group, name, fields) {
  const id = numbered(name);
  return { [group]: { [id]: fields }, select: [id] };
}

/**
 * @param {string} name
 * @param {Record<string, unknown>} fields
 * @param {number[]} size In plan.
 * @param {{at: Point, snap: number}} [drop] Where the player put it, if anywhere.
 */
export function addPiece(name, fields, size, drop) {
  return change(() => {
    const drag = drop?.at ?? clearPlace(middleOfView(), size, state.floor ?? 0);
    return added("terrain", name, { ...fields, drag, snap: drop?.snap, ...floorInView(drag) });
  });
}

/** A transport takes its passengers with it. */
export function removeSelection() {
  const ids = state.selection;
  return change(() => {
    const remove = new Set(ids.filter(find));
    const chosen = remove.size;
    for (const id of remove) {
      for (const model of state.scene.models ?? []) if (model.aboard === id) remove.add(model.id);
    }
    const also = [...remove].slice(chosen).join(", ");
    if (also)
      notice("passengers", `Those aboard went too: ${also}. Undo brings them back.`, {
        Dismiss() {},
      });
    return { remove: [...remove] };
  });
}

/** It copies what is selected when its turn comes, so that quick presses make a copy each. */
export function duplicateSelection() {
  return change(() => {
    const old = lowestFirst(state.selection);
    if (!old.length) return {};
    const [low, high] = boundsOf(old.flatMap(cornersOf));
    const middle = between(low, high);
    const wanted = lastCopied.ids === String(old.toSorted()) ? lastCopied.middle : middle;
    const units = newUnits(old);
    const ids = freshIds(old.map((id) => (units.has(id) ? `${units.get(id)}-1` : id)));
    lastCopied = { ids: String(ids.toSorted()), middle: wanted };

    const heights = old.map((id) => pieceOf(id)?.bounds[0][2] ?? modelOf(id)?.at[2] ?? 0);
    const floor = Math.max(Math.min(...heights), 0);
    const size = high.map((most, axis) => most - low[axis]);
    const place = placeOnFloor(wanted, size, floor);
    const text = "That floor has no room for the copy, so it is on the table.";
    notice("copy", floor > 1 && !place && old.some(pieceOf) ? text : null, { Dismiss() {} });
    const by = (place ?? clearPlace(wanted, size)).map((value, axis) => value - middle[axis] || 0);
    const copies = old.map((id, index) => {
      const { group, item } = existing(id);
      const tags = item.tags?.filter((/** @type {string} */ tag) => tag !== "leader");
      const place = placed(id, { by }, () => ({}));
      const squad = units.has(id) ? { unit: units.get(id) } : item.unit && tags && { tags };
      const transport = ids[old.indexOf(item.aboard)];
      return {
        [group]: { [ids[index]]: { ...place, ...squad, ...(transport && { aboard: transport }) } },
      };
    });
    const copy = Object.fromEntries(ids.map((id, index) => [id, old[index]]));
    const changes = merged([{ copy, select: ids }, ...copies]);
    const isBeside = place && distance(place, wanted) < Math.hypot(...size) + 1;
    const isOneUnit = old.every((id) => unitOf(old[0]).includes(id));
    const isInARoom = isOneUnit && Math.max(...heights) - floor < 1 && isUpstairs(middle, floor);
    const formsUp =
      old.every(modelOf) && (old.length === 1 || isInARoom || (floor > 1 && !isBeside));
    return formsUp ? formedUp(changes, ids, { at: wanted, near: floor }) : changes;
  });
}

/**
 * A copy of a whole unit is a new unit, and a copy of only some of its models joins it.
 * @param {string[]} ids
 * @returns {Map<string, string>} By model.
 */
function newUnits(ids) {
  const units = new Map();
  for (const id of ids) {
    const { unit } = existing(id).item;
    const mates = unitOf(id);
    if (!unit || units.has(id) || !mates.every((mate) => ids.includes(mate))) continue;
    const name = numbered(unit, (each) => isUnit(each) || [...units.values()].includes(each));
    for (const mate of mates) units.set(mate, name);
  }
  return units;
}
