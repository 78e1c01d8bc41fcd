// A model's profile: its move, its charge and its weapon, which the scene keeps in its `extra`.
import { existing, find } from "../shell/state.js";
import { game, isOnCards } from "./question.js";

const KEY = "geom_profile";

/** @type {Record<string, (value: any) => boolean>} The rest are numbers. */
const FORMS = {
  ranges: (value) =>
    Object.values(value ?? {}).length > 0 && Object.values(value).every(Number.isFinite),
  weapon: Array.isArray,
  charged: (value) => Array.isArray(value?.at),
};

/** What was typed for a model or an objective. A value of another form counts as blank.
 * @param {string} id @returns {Record<string, any>} */
export function keptFor(id) {
  const kept = Object.entries(find(id)?.item.extra?.[KEY] ?? {});
  return Object.fromEntries(kept.filter(([key, value]) => (FORMS[key] ?? Number.isFinite)(value)));
}

/** The fields that keep a value with an item, or with undefined, forget it.
 * @param {string} id @param {string} key @param {unknown} value */
export function keeping(id, key, value) {
  return { extra: { ...existing(id).item.extra, [KEY]: { ...keptFor(id), [key]: value } } };
}

/** With the game's usual values where none was typed. @param {string} id */
export function profileOf(id) {
  const kept = keptFor(id);
  const { allowance, actions } = isOnCards() ? { allowance: 0, actions: 1 } : game().usual;
  const move = kept.move ?? allowance;
  return { actions, charge: move, ranges: isOnCards() ? { weapon: 1 } : undefined, ...kept, move };
}

/** Whether its rulings rest on a value that nobody typed. @param {string} id */
export const isGuessed = (id) => keptFor(id).move === undefined || !keptFor(id).ranges;

/** Those of a model's weapon traits that a question takes. @type {(id: string, known: string[]) => string[]} */
export const traitsOf = (id, known) => known.filter((each) => keptFor(id).weapon?.includes(each));

/** As `shot` takes it. @param {string} id */
export const weaponOf = (id) => ({
  ranges: profileOf(id).ranges,
  min_range: keptFor(id).min_range,
  weapon: traitsOf(id, game().choices.shot_traits),
});
