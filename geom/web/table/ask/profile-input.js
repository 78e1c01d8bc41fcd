// The fields in which the picked model's profile and its tags are set.
import { unitOf } from "../edit/selection.js";
import { attempt, el, field } from "../shell/dom.js";
import { existing, find, patch, state } from "../shell/state.js";
import { numberField, readNumber } from "./inputs.js";
import { keeping, keptFor, profileOf } from "./profile.js";
import { actorsOf, asking, game, isOnCards, modelId } from "./question.js";
import { capital, spaced } from "./words.js";

/** @import { Bounds } from "./inputs.js" */

const OF_ONE_MODEL = ["casualty", "leader"]; // Tags that a whole unit is never given.
const BAND_NAMES = [["weapon"], ["short", "long"], ["short", "medium", "long"]];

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
  if (pairs.some(([, limit], i) => i && limit <= pairs[i - 1][1]))
    throw new Error(
      `Weapon range cannot be ${text}. Give its bands from the shortest up, as 7.5, 24.`,
    );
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
  const summary = el("summary", {}, title);
  const element = el("details", { className: "wide" }, summary, boxes);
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
  return { element, summary, show };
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
  #forAllField = field("Same for its unit", this.#forAll);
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
    const ids = OF_ONE_MODEL.includes(name) ? [this.#id] : actorsOf(this.#id);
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
    this.element.hidden = !find(id);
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
    this.#tags.summary.textContent = `States of ${actorsOf(id).length > 1 ? "its whole unit" : id}`;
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

  /** A mate that was given another value keeps it.
   * @param {string} key @param {(id: string) => unknown} valueFor */
  #keep(key, valueFor) {
    const [picked, ids] = [this.#id, this.#forAll.checked ? unitOf(this.#id) : [this.#id]];
    const written = (/** @type {string} */ id) => JSON.stringify(keptFor(id)[key]);
    return patch(() => {
      const alike = ids.filter((id) => [undefined, written(picked)].includes(written(id)));
      return {
        models: Object.fromEntries(alike.map((id) => [id, keeping(id, key, valueFor(id))])),
      };
    });
  }
}

export const profile = new ProfileInput();
