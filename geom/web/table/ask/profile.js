// A model's profile: its move, its charge and its weapon, which the scene keeps in its `extra`.
import { attempt, el, field } from "../shell/dom.js";
import { existing, find, patch, state } from "../shell/state.js";
import { unitOf } from "../edit/selection.js";
import { numberField, readNumber } from "./inputs.js";
import { actorsOf, asking, game, isOnCards, modelId, modelOf } from "./question.js";
import { capital, spaced } from "./words.js";

/** @import { Bounds } from "./inputs.js" */

const KEY = "geom_profile";
const BAND_NAMES = [["weapon"], ["short", "long"], ["short", "medium", "long"]];

/** What was typed for a model or an objective. @param {string} id @returns {Record<string, any>} */
export const keptFor = (id) => find(id)?.item.extra?.[KEY] ?? {};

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
export const traitsOf = (id, known) => known.filter((each) => keptFor(id).weapon?.includes?.(each));

/** As `shot` takes it. @param {string} id */
export const weaponOf = (id) => ({
  ranges: profileOf(id).ranges,
  min_range: keptFor(id).min_range,
  weapon: traitsOf(id, game().choices.shot_traits),
});

/** "24", "12, 24" or "short=12, long=24". One number cuts the game's own bands short, if it has any.
 * @param {string} text */
function readRanges(text) {
  const bands = text.split(/[,/;]/).flatMap((each) => each.trim() || []);
  const pairs = bands.map((band, i) => {
    const [, name, limit = ""] = band.match(/^(?:([^\d=:.-][^=:]*?)\s*[=: ]\s*)?([^=:]*)$/) ?? [];
    const inches = readNumber("Weapon range", limit || "blank", {
      most: 1000,
      isWhole: isOnCards(),
    });
    return /** @type {const} */ ([
      name ?? BAND_NAMES[bands.length - 1]?.[i] ?? `band ${i + 1}`,
      Number(inches),
    ]);
  });
  const own = Object.entries(game().usual.bands);
  if (pairs.length !== 1 || pairs[0][0] !== "weapon" || !own.length)
    return pairs.length ? Object.fromEntries(pairs) : undefined;
  const [[, most]] = pairs;
  const within = own.filter((_, i) => !i || own[i - 1][1] < most);
  return { ...Object.fromEntries(within), [within[within.length - 1][0]]: most };
}

/** @param {Record<string, number>} [ranges] */
const writtenRanges = (ranges = {}) =>
  Object.entries(ranges)
    .map(([name, limit]) => (name === "weapon" ? limit : `${name}=${limit}`))
    .join(", ");

/** Ticks for some names, each with its help. @param {string} title
 * @param {(name: string, isOn: boolean) => unknown} set */
function ticks(title, set) {
  const boxes = el("div", { className: "ticks" });
  const element = el("details", { className: "wide" }, el("summary", {}, title), boxes);
  let listed = "";
  /** @param {Record<string, string>} helps @param {unknown} ticked */
  function show(helps, ticked) {
    const names = Object.keys(helps);
    if (listed !== String(names))
      boxes.replaceChildren(
        ...names.map((value) => {
          const box = el("input", { type: "checkbox", value });
          box.onchange = () => attempt(boxes, () => set(value, box.checked));
          return Object.assign(field(capital(spaced(value)), box), { title: helps[value] });
        }),
      );
    listed = String(names);
    element.hidden = !names.length;
    if (!state.unsent)
      for (const box of boxes.querySelectorAll("input"))
        box.checked = [ticked].flat().includes(box.value);
  }
  return { element, show };
}

/** @type {(names: unknown, name: string, isOn: boolean) => unknown[]} */
const toggled = (names, name, isOn) => [
  ...[names ?? []].flat().filter((each) => each !== name),
  ...(isOn ? [name] : []),
];

/** The fields of the picked model's profile. A change is written as the field is left. */
class ProfileInput {
  #id = "";
  #title = el("h3", { className: "wide" });
  #forAll = el("input", { type: "checkbox", checked: true });
  #forAllField = field("Type for its whole unit", this.#forAll);
  #fields = {
    move: this.#number("move", "Move", () => ({
      isWhole: isOnCards(),
      isPositive: !isOnCards(),
      most: 60,
    })),
    actions: this.#number("actions", "Actions", () => ({ least: 1, most: 10, isWhole: true })),
    charge: this.#number("charge", "Charge", () => ({ isPositive: true, most: 60 })),
    min_range: this.#number("min_range", "Least range", () => ({ isWhole: isOnCards() })),
    ranges: this.#text("ranges", "Weapon range, or its bands", el("input"), readRanges),
    reach: this.#number("reach", "Melee reach", () => ({ most: 12 })),
  };
  #traits = ticks("Weapon traits", (name, isOn) =>
    this.#keep("weapon", (id) => toggled(keptFor(id).weapon, name, isOn)),
  );
  #tags = ticks("States and tags", (name, isOn) => {
    const ids = actorsOf(this.#id);
    const tagged = (/** @type {string} */ id) => [
      id,
      { tags: toggled(existing(id).item.tags, name, isOn) },
    ];
    return patch(() => ({ models: Object.fromEntries(ids.map(tagged)) }));
  });
  element = el(
    "div",
    { className: "inputs wide profile" },
    this.#title,
    ...Object.values(this.#fields).map((each) => each.element),
    this.#forAllField,
    this.#traits.element,
    this.#tags.element,
  );

  update() {
    const id = modelId(asking.source) ?? "";
    const isOther = id !== this.#id;
    if (isOther && this.element.contains(document.activeElement))
      /** @type {HTMLElement} */ (document.activeElement).blur(); // Which writes it for the last.
    if (isOther) for (const error of this.element.querySelectorAll(".error")) error.remove();
    this.#id = id;
    this.element.hidden = !modelOf(id);
    if (this.element.hidden) return;
    const [kept, all, { choices, usual, tags }] = [keptFor(id), profileOf(id), game()];
    const anyRange = writtenRanges(all.ranges ?? usual.bands) || "any. Try 24, or 12, 24";
    for (const [key, { input }] of Object.entries(this.#fields)) {
      const text = key === "ranges" ? writtenRanges(kept.ranges) : String(kept[key] ?? "");
      if (isOther || (input !== document.activeElement && !state.unsent)) input.value = text;
      input.placeholder = key === "ranges" ? anyRange : String(Reflect.get(all, key) ?? 0);
    }
    this.#title.textContent = `Profile of ${id}, in ${isOnCards() ? "cards" : "inches"}`;
    this.#fields.actions.element.hidden = this.#fields.charge.element.hidden = isOnCards();
    this.#fields.reach.element.hidden = !choices.melee_reach;
    this.#fields.ranges.element.classList.add("wide");
    this.#forAllField.hidden = unitOf(id).length < 2;
    const traits = [...choices.shot_traits, ...choices.template_traits, ...choices.melee_traits];
    this.#traits.show(Object.fromEntries(traits.map((each) => [each, ""])), kept.weapon);
    this.#tags.show(tags, find(id)?.item.tags);
  }

  /** @param {string} key @param {string} label @param {() => Bounds} bounds */
  #number(key, label, bounds) {
    return this.#text(key, label, numberField(), (text) => readNumber(label, text, bounds()));
  }

  /** @param {string} key @param {string} label @param {HTMLInputElement} input
   * @param {(text: string) => unknown} read */
  #text(key, label, input, read) {
    const element = field(label, input);
    input.onchange = () =>
      attempt(element, () => {
        const value = read(input.value);
        return this.#keep(key, () => value);
      });
    return { element, input };
  }

  /** @param {string} key @param {(id: string) => unknown} valueFor */
  #keep(key, valueFor) {
    const ids = this.#forAll.checked ? unitOf(this.#id) : [this.#id];
    return patch(() => ({
      models: Object.fromEntries(ids.map((id) => [id, keeping(id, key, valueFor(id))])),
    }));
  }
}

export const profile = new ProfileInput();
