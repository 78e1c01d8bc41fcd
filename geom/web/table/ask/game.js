// The game that rules, and its options. They are this browser's own, and the scene is not changed.

import { call } from "../shell/api.js";
import { asking, choose, game } from "./question.js";
import { capital, note, spaced } from "./words.js";
import { attempt, el, field } from "../shell/dom.js";
import { state, update } from "../shell/state.js";

export class GameInput {
  #list = el("select", {});
  #options = el("div", { className: "options" });
  /** @type {string | undefined} The game whose options are shown. */
  #shown;
  element = el(
    "div",
    { className: "game" },
    field("Rules", this.#list),
    el(
      "details",
      {},
      el("summary", {}, "House rules"),
      note("Each browser has its own, so set them in both."),
      this.#options,
    ),
  );

  constructor() {
    this.#list.addEventListener("change", () => {
      const isOwn = this.#list.value === state.scene.game;
      update({ game: isOwn ? null : this.#list.value, options: {} });
      choose();
    });
  }

  update() {
    const { name, options } = game();
    if (name === this.#shown) return;
    if (this.#shown && Object.keys(state.options).length) update({ options: {} }); // Another game's.
    this.#shown = name;
    if (!this.#list.length)
      this.#list.append(...asking.games.map((each) => new Option(each.title, each.name)));
    this.#list.value = name;
    const each = Object.entries(options.properties ?? {});
    this.#options.replaceChildren(
      ...each.flatMap(([key, schema]) => [
        this.#option(key, schema),
        note(schema.description ?? ""),
      ]),
    );
  }

  /** @param {string} key @param {Record<string, any>} schema */
  #option(key, { type, enum: choices, default: initial }) {
    const label = capital(spaced(key));
    const value = state.options[key] ?? initial;
    if (type === "boolean") {
      const box = el("input", { type: "checkbox", checked: value });
      return optionField(label, box, () => setOption(key, box.checked, box.checked === initial));
    }
    const usual = written(initial);
    const control = choices
      ? el("select", {}, ...choices.map((/** @type {string} */ name) => new Option(name)))
      : el("input", { placeholder: type === "object" ? "name=2, other=1" : "" });
    control.value = written(value);
    const set = () => setOption(key, read(control.value, type), control.value === usual);
    return optionField(label, control, set);
  }
}

/** @param {string} label @param {HTMLElement} control @param {() => Promise<void>} set */
function optionField(label, control, set) {
  const element = field(label, control);
  control.addEventListener("change", () => attempt(element, set));
  return element;
}

/** An option that the server refuses is not taken up.
 * @param {string} key @param {unknown} value @param {boolean} isUsual */
async function setOption(key, value, isUsual) {
  const changed = () => {
    const { [key]: _old, ...others } = state.options;
    return isUsual ? others : { ...others, [key]: value };
  };
  await call("POST", "/plan", { scene: state.sceneId, game: game().name, options: changed() });
  update({ options: changed() });
  choose();
}

/** A list as `a, b`, and a mapping as `a=1, b=2` or `a=x, y, b=z`. @type {(value: unknown) => string} */
function written(value) {
  if (Array.isArray(value)) return value.join(", ");
  if (value === null || typeof value !== "object") return String(value ?? "");
  return written(Object.entries(value).map(([key, each]) => `${key}=${written(each)}`));
}

/** @param {string} text @param {unknown} type */
function read(text, type) {
  const items = text.split(",").flatMap((each) => each.trim() || []);
  if (type === "array") return items;
  if (type !== "object") return text;
  /** @type {Map<string, string[]>} */
  const lists = new Map();
  let key = "";
  for (const item of items) {
    const [value, name = key, ...more] = item
      .split("=")
      .map((part) => part.trim())
      .reverse();
    if (!name || !value || more.length)
      throw new Error(`"${item}" cannot be read. Write it as name=value.`);
    key = name;
    lists.set(key, [...(lists.get(key) ?? []), value]);
  }
  return Object.fromEntries(
    [...lists].map(([name, list]) => [name, list.length > 1 ? list : list[0]]),
  );
}
