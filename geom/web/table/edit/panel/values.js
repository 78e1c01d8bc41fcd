// One value that the selected items share, or that the table has, and the patch that changes it.
import { existing, find, state } from "../../shell/state.js";
import { merged } from "../changes.js";

/** @import { Item, Patch } from "../../shell/types.js" */

/**
 * @typedef {object} Subject What a panel is about. Its ids follow a renaming.
 * @property {string[]} ids None, for the table.
 */

/**
 * @typedef {object} Value
 * @property {Subject} subject
 * @property {(item: Item) => any} get
 * @property {(item: Item, value: any) => Patch} set Null takes it back to its default.
 * @property {(changes: Patch) => Patch | Promise<Patch>} [finish] Completes the patch of them all.
 */

/** What a value reads as where the items differ. */
export const MIXED = Symbol("mixed");

const theTable = () => [{ ...state.scene, id: "" }];

/** @param {Value} value */
export function read({ subject: { ids }, get }) {
  const items = ids.length ? ids.flatMap((id) => find(id)?.item ?? []) : theTable();
  const [first, ...rest] = items.map(get);
  return rest.every((each) => JSON.stringify(each) === JSON.stringify(first)) ? first : MIXED;
}

/** @type {(value: Value, wanted: unknown) => Patch | Promise<Patch>} */
export function patchFor(
  { subject: { ids }, set, finish = (/** @type {Patch} */ all) => all },
  wanted,
) {
  const items = ids.length ? ids.map((id) => existing(id).item) : theTable();
  return finish(merged(items.map((item) => set(item, wanted))));
}

/** The patch that gives an item some fields. @type {(item: Item, fields: object) => Patch} */
export const changed = ({ id }, fields) =>
  id ? { [existing(id).group]: { [id]: fields } } : { scene: fields };

/**
 * One of the items' own keys.
 * @param {Subject} subject
 * @param {string} key
 * @returns {Value}
 */
export function own(subject, key) {
  return {
    subject,
    get: (item) => item[key],
    set: (item, value) => changed(item, { [key]: value }),
  };
}

/**
 * One part of a mapping or a list.
 * @param {Value} whole
 * @param {string | number} key
 * @returns {Value}
 */
export function part(whole, key) {
  return {
    ...whole,
    get: (item) => whole.get(item)?.[key],
    set(item, value) {
      if (typeof key === "number") {
        if (value === null) throw new Error("It cannot be left empty.");
        return whole.set(item, (whole.get(item) ?? []).toSpliced(key, 1, value));
      }
      const { [key]: _old, ...rest } = whole.get(item) ?? {};
      return whole.set(item, value === null ? rest : { ...rest, [key]: value });
    },
  };
}
