// The lists that choose a question's source and target, as taps on the plan do.
import { el, field } from "../shell/dom.js";
import { state } from "../shell/state.js";
import { asking, choose, isOnCards, modelOf, models, putBack, spotAt } from "./question.js";
/** @import { End, EndChoice, EndKind } from "./types.js" */

/** @type {(names: (string | null)[]) => string[]} */
const distinct = (names) => [...new Set(names)].flatMap((name) => name ?? []);

/** What may be chosen of each kind. @type {Record<EndKind, () => string[]>} */
export const NAMES = {
  model: () => (state.scene.models ?? []).map((model) => model.id),
  unit: () => distinct(models().map((model) => model.unit)),
  side: () => distinct(models().map((model) => model.side)),
  region: () => state.plan.regions.map((region) => region.id),
  edge: () => (isOnCards() ? [] : ["south", "east", "north", "west"]),
  spot: () => (isOnCards() ? [] : ["A point on the table"]),
};

/** @type {Record<EndKind, string>} */
const GROUPS = {
  model: "Models",
  unit: "Units",
  side: "Sides",
  region: "Zones and objectives",
  edge: "Edges of the table",
  spot: "Anywhere",
};

/** A list that does what a tap on the plan does, with x and y for a spot. */
export class EndInput {
  #list = el("select", {});
  #xy = [0, 1].map(() => el("input", { type: "number", step: "any" }));
  #spot;
  #role;
  #choice;
  /** @type {(End | null)[]} One for each entry of the list. */
  #ends = [];

  /** @param {"source" | "target"} role @param {EndChoice} choice */
  constructor(role, choice) {
    this.#role = role;
    this.#choice = choice;
    const axes = this.#xy.map((input, i) => field(`${choice.label} ${"xy"[i]}`, input));
    this.#spot = el("div", { className: "spot" }, ...axes);
    this.element = el("div", { className: "end" }, field(choice.label, this.#list), this.#spot);
    this.#list.addEventListener("change", () => {
      const end = this.#ends[this.#list.selectedIndex];
      this.#choose(end?.kind === "spot" ? spotAt(this.#startingSpot()) : end);
    });
    this.#spot.addEventListener("input", () => {
      const xy = this.#xy.map((input) => input.valueAsNumber);
      if (xy.every(Number.isFinite)) this.#choose(spotAt(xy));
    });
  }

  /** Lists what the table has now. */
  fill() {
    const { kinds, none = "Choose…" } = this.#choice;
    const groups = kinds.map((kind) => ({ kind, names: NAMES[kind]() }));
    const ends = groups.flatMap(({ kind, names }) => names.map((name) => ({ kind, name })));
    if (JSON.stringify([null, ...ends]) === JSON.stringify(this.#ends)) return;
    this.#ends = [null, ...ends];
    this.#list.replaceChildren(
      new Option(none),
      ...groups
        .filter(({ names }) => names.length)
        .map(({ kind, names }) =>
          el("optgroup", { label: GROUPS[kind] }, ...names.map((name) => new Option(name))),
        ),
    );
  }

  /** Shows what is chosen, however it was. */
  update() {
    const chosen = asking[this.#role];
    const index = this.#ends.findIndex(
      (end) => end?.kind === chosen?.kind && (end?.kind === "spot" || end?.name === chosen?.name),
    );
    if (index !== this.#list.selectedIndex) this.#list.selectedIndex = index;
    this.#spot.hidden = !chosen?.xy;
    for (const [i, value] of chosen?.xy?.entries() ?? [])
      if (this.#xy[i] !== document.activeElement) this.#xy[i].value = String(value);
  }

  /** @param {End | null} end */
  #choose(end) {
    if (this.#role === "source") putBack({ source: end, aspect: null });
    else choose({ target: end, isPinned: !!end, aspect: null });
  }

  #startingSpot() {
    const [width, depth] = state.plan.size;
    const at = modelOf(asking.source?.name)?.at ?? asking.source?.xy;
    return at && this.#role === "target" ? [at[0] + 2, at[1]] : [width / 2, depth / 2];
  }
}
