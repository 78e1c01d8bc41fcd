// The panel's fields for pieces, models and regions. Several of one sort share them.
import { rotationOf, rounded } from "../../plan/frames.js";
import { action, explained, fields, folded, half, row, whole } from "../../shell/controls.js";
import { el } from "../../shell/dom.js";
import { find, patch, state } from "../../shell/state.js";
import { merged, moved } from "../changes.js";
import { cornersOf, middleOf, modelOf, pieceOf, regionOf, unitOf } from "../selection.js";
import { formedUp, middleOfView } from "../placing.js";
import { chooseFigure } from "../uploads.js";
import { amount, choice, section, tick, words } from "./inputs.js";
import { controlsOf, pointsOf, solidForm, toInches } from "./solid-form.js";
import { changed, MIXED, own, part, patchFor, read } from "./values.js";
import { COMMON_TRAITS, forms, game, HELP, KINDS, plain } from "./vocabulary.js";

/** @import { Item, Patch } from "../../shell/types.js" */
/** @import { Subject, Value } from "./values.js" */

const SHAPE_KEYS = ["id", "extra", "kind", "side", "outline", "circle", "at"];
const OF_FIGURE = "as figure";
const A_PASSENGER = "It is a passenger. Empty Aboard, under Profile, to set it down.";
const WIDEST_BASE = 18; // Inches, that the service takes with no unit.
const UNREAD = "This game does not read it.";

/** @param {Subject} subject */
function nameControl(subject) {
  if (subject.ids.length > 1) return false;
  /** @type {Value["set"]} */
  function set({ id }, name) {
    if (name === id) return {};
    if (name === null || find(name)) throw new Error("Each thing needs a name of its own.");
    return { rename: { [id]: name } };
  }
  return half(words("Name", { subject, get: ({ id }) => id, set }));
}

/**
 * x and y move things as a drag does, so that they settle. z puts each at exactly that height.
 * @param {Subject} subject
 */
function placeControls(subject) {
  const placeOf = (/** @type {string} */ id) => (pieceOf(id) ?? modelOf(id))?.at;
  const isPlaced = () => subject.ids.some((id) => cornersOf(id).length);
  const at = () => (subject.ids.length === 1 && placeOf(subject.ids[0])) || middleOf(subject.ids);
  const across = ["x", "y"].map((label, axis) =>
    amount(label, {
      subject,
      get: () => (isPlaced() ? rounded(at()[axis]) : undefined),
      set({ id }, wanted) {
        if (!isPlaced()) throw new Error(A_PASSENGER);
        const by = [0, 0].toSpliced(axis, 1, toInches(wanted) - at()[axis]);
        return id === subject.ids[0] ? moved(subject.ids, { by }) : {};
      },
    }),
  );
  const up = amount("z", {
    subject,
    get: ({ id }) => placeOf(id)?.map(rounded)[2],
    set(item, z) {
      const xy = placeOf(item.id)?.slice(0, 2);
      if (!xy) throw new Error(A_PASSENGER);
      return changed(item, z === null ? { drag: xy, near: 0 } : { at: [...xy, z] });
    },
  });
  return [...across, find(subject.ids[0])?.group === "regions" ? counterHeight(subject) : up];
}

/** A counter lies on the floor that is nearest the height given. @param {Subject} subject */
function counterHeight(subject) {
  const heightOf = (/** @type {Item} */ { id, circle }) => circle && regionOf(id)?.z;
  const areCounters = () => itemsOf(subject).every((item) => Number.isFinite(heightOf(item)));
  /** @type {Value} */
  const height = {
    subject,
    get: (item) => rounded(heightOf(item)),
    set: (item, near) =>
      changed(item, { drag: item.at.xy ?? item.at.slice(0, 2), near: near ?? 0 }),
  };
  return section(areCounters, () => [areCounters() && amount("z", height)]);
}

/**
 * A tick for each word that the game reads, and for any other that an item has been given.
 * @param {string} title
 * @param {() => Record<string, string>} helpOf
 * @param {() => string[]} given
 * @param {(name: string) => Value} valueFor
 */
function ticks(title, helpOf, given, valueFor) {
  const names = () => [...new Set([...Object.keys(helpOf()), ...given()])];
  const list = () =>
    names().map((name) => explained(tick(name, valueFor(name)), helpOf()[name] ?? UNREAD));
  return folded(
    title,
    el(
      "div",
      { class: "ticks" },
      section(() => [game().name, names()], list),
    ),
  );
}

const itemsOf = (/** @type {Subject} */ { ids }) => ids.flatMap((id) => find(id)?.item ?? []);

const hasFigure = (/** @type {Subject} */ subject) => itemsOf(subject).some((item) => item.figure);

/** @param {Subject} subject */
export function pieceForm(subject) {
  /** @type {Value} */
  const angle = {
    subject,
    get: ({ id }) => pieceOf(id)?.rotation,
    set: (item, degrees) => changed(item, { rotation: rotationOf(item, degrees) }),
  };
  const kind = { ...own(subject, "kind"), get: (/** @type {Item} */ { id }) => pieceOf(id)?.kind };
  /** @type {(item: Item) => Record<string, boolean>} */
  const traitsOf = ({ traits = {} }) =>
    Array.isArray(traits) ? Object.fromEntries(traits.map((each) => [each, true])) : traits;
  const kinds = () => ({ ...KINDS, ...game().markers });
  const kindControls = () => [
    explained(choice("Kind", kind, Object.keys(kinds())), kinds()[read(kind)] ?? ""),
    read(kind) === "smoke" && explained(amount("Level", own(subject, "level")), HELP.level),
  ];
  return [
    fields(
      nameControl(subject),
      half(amount("Rotation, °", angle)),
      subject.ids.length > 1 && el("span", { class: "half" }),
      ...placeControls(subject),
      section(() => [game().name, String(read(kind))], kindControls),
    ),
    solidForm(subject),
    ticks(
      "Traits",
      () => ({ ...game().traits, ...COMMON_TRAITS }),
      () => itemsOf(subject).flatMap((item) => Object.keys(traitsOf(item))),
      (trait) => ({
        subject,
        get: ({ id }) => pieceOf(id)?.traits.includes(trait),
        set: (item, isOn) => changed(item, { traits: { ...traitsOf(item), [trait]: isOn } }),
      }),
    ),
  ];
}

/** @param {Subject} subject */
export function modelForm(subject) {
  const { properties } = forms.ModelForm;
  const usual = (/** @type {string[]} */ ...keys) =>
    keys.flatMap((key) => controlsOf(key, properties[key], own(subject, key)));
  const height = () => (hasFigure(subject) ? OF_FIGURE : 1.4);
  return [
    fields(
      nameControl(subject),
      half(words("Side", own(subject, "side"))),
      half(words("Unit", unitValue(subject))),
      half(amount("Facing, °", own(subject, "facing"), 0)),
      subject.ids.length > 1 && el("span", { class: "half" }),
      ...placeControls(subject),
    ),
    el("h3", {}, "Body, in inches or as 30mm"),
    fields(
      ...baseControls(subject),
      amount("Height", own(subject, "height"), height),
      ...usual("pose"),
    ),
    ticks(
      "Tags",
      () => ({ leader: "It leads its unit.", ...game().tags }),
      () => itemsOf(subject).flatMap(({ tags = [] }) => tags),
      (tag) => tagValue(subject, tag),
    ),
    folded(
      "Profile",
      fields(
        explained(amount("Size", own(subject, "size"), properties.size.default), HELP.size),
        ...usual("eye", "arc", "propulsion"),
        explained(words("Aboard", aboard(subject)), HELP.aboard),
      ),
    ),
    figureControls(subject),
  ];
}

/** A unit has one leader, so a new one takes over. @type {(subject: Subject, tag: string) => Value} */
function tagValue(subject, tag) {
  /** @type {(item: Item, isOn: boolean) => Patch} */
  function tagged(item, isOn) {
    const others = (item.tags ?? []).filter((/** @type {string} */ each) => each !== tag);
    return changed(item, { tags: isOn ? [...others, tag] : others });
  }
  /** @type {Value["set"]} */
  function set(item, isOn) {
    if (tag !== "leader" || !isOn) return tagged(item, isOn);
    const mates = itemsOf({ ids: unitOf(item.id) });
    const leader = mates.find(({ id }) => subject.ids.includes(id));
    return merged(mates.map((mate) => tagged(mate, mate === leader)));
  }
  return { subject, get: ({ tags = [] }) => tags.includes(tag), set };
}

/** A leader who joins a unit that has one steps down. @type {(subject: Subject) => Value} */
const unitValue = (subject) => ({
  ...own(subject, "unit"),
  set(item, unit) {
    const stays = (state.scene.models ?? []).filter((each) => each.unit === unit);
    const leader = [...stays, ...itemsOf(subject)].find(
      ({ side, tags }) => side === item.side && tags?.includes("leader"),
    );
    const stepsDown =
      unit && leader && leader.id !== item.id && (leader.unit ?? leader.id) !== item.unit;
    const tags = item.tags?.filter((/** @type {string} */ tag) => tag !== "leader");
    return changed(item, { unit, ...(stepsDown && tags && { tags }) });
  },
});

/** Passengers that leave stand beside their transport. @type {(subject: Subject) => Value} */
const aboard = (subject) => ({
  ...own(subject, "aboard"),
  set(item, transport) {
    const leaves = transport === null && item.aboard;
    const beside = leaves && (modelOf(item.aboard)?.at ?? middleOfView());
    return changed(item, {
      aboard: transport,
      ...(beside && { drag: beside.slice(0, 2), near: beside[2] }),
    });
  },
  finish(changes) {
    const leaving = subject.ids.filter((id) => changes.models[id].drag);
    return leaving.length ? formedUp(changes, leaving, {}) : changes;
  },
});

/** No base is 32 inches wide. @type {(size: Value) => Value} */
const inMillimetres = (size) => ({
  ...size,
  set: (item, typed) => size.set(item, typed > WIDEST_BASE ? `${typed}mm` : typed),
});

/** @param {Subject} subject */
function baseControls(subject) {
  const base = own(subject, "base");
  const shapeOf = (/** @type {Item} */ item) =>
    typeof item.base === "object"
      ? Object.keys(item.base)[0]
      : item.figure && !item.base
        ? OF_FIGURE
        : "round";
  /** @type {Value} */
  const shape = {
    subject,
    get: shapeOf,
    set: (item, wanted) =>
      base.set(
        item,
        wanted === "round" ? "30mm" : { [wanted]: item.base?.[shapeOf(item)] ?? ["60mm", "35mm"] },
      ),
  };
  function sizes() {
    const name = read(shape);
    if (name === OF_FIGURE) return [];
    if (name === "round" || name === MIXED)
      return [amount("Diameter", inMillimetres(base), "30mm")];
    return ["Length", "Width"].map((label, index) =>
      amount(label, inMillimetres(part(part(base, name), index))),
    );
  }
  return [
    choice("Base", shape, ["round", "oval", "rect"]),
    section(() => String(read(shape)), sizes),
  ];
}

/** @param {Subject} subject */
function figureControls(subject) {
  const figure = own(subject, "figure");
  const hasOne = () => itemsOf(subject).every((item) => item.figure);
  async function choose() {
    const chosen = await chooseFigure();
    if (chosen) await patch(() => patchFor(figure, chosen));
  }
  const { properties } = plain(forms.ModelForm.properties.figure);
  const fit = part(figure, "fit");
  /** @type {Value} */
  const height = {
    ...part(fit, "height"),
    set: (item, height) => fit.set(item, height && { height }),
  };
  return section(hasOne, () => [
    hasOne() &&
      folded(
        "Figure",
        fields(
          whole(amount("Fit to height", height)),
          ...["up", "front"].flatMap((key) => controlsOf(key, properties[key], part(figure, key))),
        ),
        row(action("Remove the figure", () => patch(() => patchFor(figure, null)))),
      ),
    state.session.can_upload && row(action("Choose a figure…", choose)),
  ]);
}

/** @param {Subject} subject */
export function regionForm(subject) {
  const { properties } = forms.RegionForm;
  const card = Object.keys(properties).filter((key) => !SHAPE_KEYS.includes(key));
  const areCircles = () => itemsOf(subject).map((item) => Boolean(item.circle));
  const shape = () => [
    areCircles().every(Boolean) &&
      whole(amount("Diameter", part(own(subject, "circle"), "diameter"))),
    String(areCircles()) === "false" && pointsOf("Outline", own(subject, "outline")),
  ];
  const isCard = () =>
    game().measured_in !== "in" || itemsOf(subject).some((item) => item.location);
  const cardControls = () =>
    card.flatMap((key) => controlsOf(key, properties[key], own(subject, key)).map(half));
  return [
    fields(
      nameControl(subject),
      half(words("Side", own(subject, "side"))),
      explained(
        words("Kind", own(subject, "kind")),
        "deployment, objective, or a word of your own.",
      ),
      ...placeControls(subject),
      section(areCircles, shape),
    ),
    section(isCard, () => [isCard() && folded("Card on a track", fields(...cardControls()))]),
  ];
}
