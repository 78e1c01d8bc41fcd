// The panel of exact numbers, kinds and traits: of the selected item, or else of the table.
import { duplicate, remove } from "./adding.js";
import { call } from "../shell/api.js";
import { action, amount, choice, half, part, reread, tick, words } from "../shell/controls.js";
import { byId, el, present } from "../shell/dom.js";
import { rotationOf, rounded } from "../plan/frames.js";
import { controlsOf, layoutOf, openingsOf, plain, pointsOf, schema, titled } from "./solid-form.js";
import { find, on, patch as patchBy, select, state } from "../shell/state.js";
import { uploadFigure } from "./uploads.js";

/** @import { Value } from "../shell/controls.js" */
/** @import { Point } from "../plan/types.js" */
/** @import { Group, Item } from "../shell/types.js" */

const HEADINGS = { terrain: "Piece", models: "Model", regions: "Region" };
const panel = byId("inspector");
/** @type {string[]} */
let games = [];
/** @type {Map<string, string>} Why each model that was just moved may not stand where it is. */
const complaints = new Map();

export async function startInspector() {
  const [schemas, listed] = await Promise.all([call("GET", "/schema"), call("GET", "/games")]);
  schema.$defs = schemas.scene.$defs;
  games = listed.games.map((/** @type {{name: string}} */ { name }) => name);
  let layout = "";
  const show = () => {
    const found = find(state.selection[0] ?? null);
    const solids = found ? solidsOf(found.item).map((key) => [key, layoutOf(found.item[key])]) : [];
    const base = Object.keys(baseOf(found?.item));
    const wanted = JSON.stringify([
      state.selection[0] ?? null,
      solids,
      base,
      Boolean(found?.item.figure),
      state.scene.mat,
    ]);
    if (wanted === layout) reread(panel);
    else build();
    layout = wanted;
    showStanding();
  };
  on("scene", () => {
    complaints.clear();
    show();
  });
  on("select", () => {
    show();
    for (const id of ["details", "sheet"]) byId(id).scrollTo(0, 0);
  });
  on("written", ({ moved = {} }) => {
    for (const [id, { legal, reasons = [] }] of Object.entries(moved)) {
      const texts = reasons.map((/** @type {{text: string}} */ { text }) => text);
      if (legal === false) complaints.set(id, `It may not stand here. ${texts.join(" ")}`);
    }
    showStanding();
  });
  show();
}

function showStanding() {
  const note = panel.querySelector(".complaint");
  if (note) note.textContent = complaints.get(state.selection[0] ?? "") ?? "";
  const support = find(state.selection[0] ?? null)?.item.rests_on;
  const resting = panel.querySelector(".resting");
  if (resting) resting.textContent = support ? `It rests on ${support}, and moves with it.` : "";
}

/** Builds the panel afresh. What was unfolded stays so, and a button of the same name keeps the focus. */
function build() {
  const unfolded = [...panel.querySelectorAll("details[open] > summary")].map(
    (each) => each.textContent,
  );
  const focused = panel.contains(document.activeElement) && document.activeElement?.textContent;
  const found = find(state.selection[0] ?? null);
  panel.replaceChildren(...present(found ? itemForm(found.group, found.item) : tableForm()));
  for (const details of panel.querySelectorAll("details")) {
    details.open = unfolded.includes(details.children[0].textContent);
  }
  [...panel.querySelectorAll("button")].find((each) => each.textContent === focused)?.focus();
}

const fields = (/** @type {HTMLElement[]} */ ...controls) =>
  el("div", { class: "fields" }, ...controls);
const row = (/** @type {HTMLElement[]} */ ...buttons) => el("div", { class: "row" }, ...buttons);

/** @type {(title: string, ...body: HTMLElement[]) => HTMLElement} */
const folded = (title, ...body) => el("details", {}, el("summary", {}, title), ...body);

function tableForm() {
  /** @type {(key: "name" | "game" | "mat") => Value} */
  const setting = (key) => ({
    read: () => state.scene[key],
    write: (value) => patch({ scene: { [key]: value } }),
  });
  /** @type {Value} */
  const size = { read: () => state.plan.size, write: (table) => patch({ scene: { table } }) };
  const name = words("Name", setting("name"), "Untitled table");
  name.classList.add("whole");
  const game = choice("Game", setting("game"), games);
  game.classList.add("whole");
  const halves = ["south", "north", "west", "east"].map((value) =>
    el("option", { value }, `${titled(value)} half`),
  );
  const from = el("select", { "aria-label": "The half to copy" }, ...halves);
  const copy = (/** @type {string} */ by) => () => patch({ mirror: { half: from.value, by } });
  return [
    el("div", { class: "heading" }, el("h2", {}, "Table")),
    fields(
      name,
      game,
      half(amount("Width, in", part(size, 0))),
      half(amount("Depth, in", part(size, 1))),
    ),
    state.scene.mat && row(action("Remove the mat", () => setting("mat").write(null))),
    el("h3", {}, "Copy one half onto the other"),
    row(from, action("Mirror", copy("reflection")), action("Turn", copy("rotation"))),
  ];
}

/**
 * @param {Group} group
 * @param {Item} item
 */
function itemForm(group, item) {
  const { id } = item;
  /** @type {(key: string) => Value} */
  const own = (key) => ({
    read: () => find(id)?.item[key],
    write: (value) => patch({ [group]: { [id]: { [key]: value } } }),
  });
  /** @type {Value} */
  const name = {
    read: () => id,
    async write(wanted) {
      if (wanted === null || wanted === id) return;
      if (find(wanted))
        throw new Error(`"${wanted}" is already on the table. Choose another name.`);
      await patch({ rename: { [id]: wanted } });
      select(wanted ? [wanted] : []);
    },
  };
  const close = el(
    "button",
    { class: "quiet", "aria-label": "Deselect", onclick: () => select([]) },
    "✕",
  );
  const form = { terrain: pieceForm, models: modelForm, regions: regionForm }[group];
  return [
    el(
      "div",
      { class: "heading" },
      el("h2", {}, HEADINGS[group]),
      action("Duplicate", () => duplicate(id)),
      action("Delete", () => remove(id)),
      close,
    ),
    el("p", { class: "resting", role: "status" }),
    el("p", { class: "complaint", role: "status" }),
    ...form(item, own, half(words("Name", name))),
  ];
}

/**
 * x and y move a thing as a drag does, so that it settles. z puts it at exactly that height.
 * @param {"terrain" | "models"} group
 * @param {string} id
 */
function placeControls(group, id) {
  /** @type {() => Point} */
  const at = () =>
    [...state.plan.pieces, ...state.plan.models].find((each) => each.id === id)?.at ?? [];
  /** @type {Value} */
  const across = {
    read: () => at().slice(0, 2),
    write: (drag) => patch({ [group]: { [id]: { drag } } }),
  };
  /** @type {Value} */
  const up = {
    read: () => at().map(rounded)[2],
    write: (z) =>
      z === null
        ? across.write(across.read())
        : patch({ [group]: { [id]: { at: [...across.read(), z] } } }),
  };
  return [amount("x", part(across, 0)), amount("y", part(across, 1)), amount("z", up)];
}

/** The keys of an item's solid and area. @param {Item} item */
function solidsOf(item) {
  const solid = state.plan.pieces.find(({ id }) => id === item.id)?.solid;
  return [solid ?? "", "area"].filter((key) => item[key]);
}

/** @typedef {(item: Item, own: (key: string) => Value, name: HTMLElement) => (HTMLElement | false)[]} Form */

/** @type {Form} */
function pieceForm(item, own, name) {
  const forms = schema.$defs.TerrainForm.properties;
  const drawn = () => state.plan.pieces.find(({ id }) => id === item.id);
  /** @type {Value} */
  const angle = {
    read: () => drawn()?.rotation,
    write: (degrees) => own("rotation").write(rotationOf(item, degrees)),
  };
  /** @type {(trait: string) => Value} */
  const trait = (trait) => ({
    read: () => drawn()?.traits.includes(trait),
    write(isOn) {
      const given = own("traits").read() ?? {};
      const named = Array.isArray(given)
        ? Object.fromEntries(given.map((each) => [each, true]))
        : given;
      return own("traits").write({ ...named, [trait]: isOn });
    },
  });
  const kind = choice(
    "Kind",
    { ...own("kind"), read: () => drawn()?.kind },
    plain(forms.kind).enum,
  );
  /** @type {string[]} */
  const traits = plain(forms.traits).items.examples;
  return [
    fields(
      name,
      half(kind),
      ...placeControls("terrain", item.id),
      amount("Rotation, °", angle),
      amount("Level", own("level")),
    ),
    ...solidsOf(item).flatMap((key) => [
      el("h3", {}, `${titled(key)}, in inches`),
      fields(...controlsOf(key, forms[key], own(key))),
      ...openingsOf(forms[key], own(key)),
    ]),
    folded(
      "Traits",
      el("div", { class: "ticks" }, ...traits.map((each) => tick(each, trait(each)))),
    ),
  ];
}

/** A base that is not round, as `{oval: [length, width]}` or `{rect: ...}`. @param {Item} [model] */
function baseOf(model) {
  return typeof model?.base === "object" ? model.base : {};
}

/** @type {Form} */
function modelForm(item, own, name) {
  const forms = schema.$defs.ModelForm.properties;
  const [shape = "round"] = Object.keys(baseOf(item));
  /** @type {Value} */
  const shaped = {
    read: () => shape,
    write: (wanted) =>
      own("base").write(
        wanted === "round"
          ? null
          : { [wanted]: baseOf(find(item.id)?.item)[shape] ?? ["60mm", "35mm"] },
      ),
  };
  const base =
    shape === "round"
      ? [amount("Diameter", own("base"), "30mm")]
      : ["Length", "Width"].map((label, index) =>
          amount(label, part(part(own("base"), shape), index)),
        );
  /** @type {(tag: string) => Value} */
  const tag = (tag) => ({
    read: () => own("tags").read()?.includes(tag),
    write(isOn) {
      const others = (own("tags").read() ?? []).filter(
        (/** @type {string} */ each) => each !== tag,
      );
      return own("tags").write(isOn ? [...others, tag] : others);
    },
  });
  /** @type {string[]} */
  const tags = forms.tags.items.examples;
  const usual = (/** @type {string[]} */ ...keys) =>
    keys.flatMap((key) => controlsOf(key, forms[key], own(key)));
  const height = state.plan.models.find(({ id }) => id === item.id)?.height;
  const figure = own("figure");
  return [
    fields(
      name,
      half(words("Side", own("side"))),
      ...placeControls("models", item.id),
      amount("Facing, °", own("facing"), 0),
      ...usual("pose"),
      words("Unit", own("unit")),
    ),
    el("h3", {}, "Body, in inches or as 30mm"),
    fields(
      choice("Base", shaped, ["round", "oval", "rect"]),
      ...base,
      amount("Height", own("height"), height && rounded(height)),
      ...usual("eye", "size", "arc", "propulsion"),
      words("Aboard", own("aboard")),
    ),
    folded("Tags", el("div", { class: "ticks" }, ...tags.map((each) => tick(each, tag(each))))),
    item.figure &&
      folded(
        "Figure",
        fields(...usual("figure")),
        row(action("Remove the figure", () => figure.write(null))),
      ),
    state.session.can_upload &&
      row(action("Choose a figure…", () => uploadFigure((given) => figure.write(given.figure)))),
  ];
}

/** @type {Form} */
function regionForm(item, own, name) {
  const forms = schema.$defs.RegionForm.properties;
  const card = Object.keys(forms).filter(
    (key) => !["id", "extra", "kind", "side", "outline", "circle", "at"].includes(key),
  );
  const kind = words("Kind: deployment, objective or your own", own("kind"));
  kind.classList.add("whole");
  const shape = item.circle ? [] : [pointsOf("Outline", own("outline"))];
  return [
    fields(name, half(words("Side", own("side"))), kind, ...shape),
    folded(
      "Card on a track",
      fields(...card.flatMap((key) => controlsOf(key, forms[key], own(key)).map(half))),
    ),
  ];
}

/** @param {Record<string, unknown>} body */
function patch(body) {
  return patchBy(() => body);
}
