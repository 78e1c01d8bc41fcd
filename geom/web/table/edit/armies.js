// The table's sides, and what is added for one: models, squads and zones.
import { distance, rectangle } from "../plan/frames.js";
import { explained, fields, row, whole } from "../shell/controls.js";
import { attempt, el, field } from "../shell/dom.js";
import { find, patch, state } from "../shell/state.js";
import { added, freshIds, isUnit, numbered } from "./adding.js";
import { change, floorInView } from "./changes.js";
import { formedUp, homeOf, middleOfView, placeOnFloor } from "./placing.js";

/** @import { Point } from "../plan/types.js" */

const USUAL_SIDES = [
  { side: "blue", colour: "#3f86e8" },
  { side: "red", colour: "#c9344f" },
];
const ZONE_DEPTH = 6;
const BASES = ["25mm", "28mm", "30mm", "32mm", "40mm", "50mm", "60 x 35mm", "75 x 42mm"];
const SURELY_MILLIMETRES = 10; // Of a base that is typed with no unit.
const MOST_IN_A_SQUAD = 500;
let lastSquad = { count: "10", base: "30mm", height: "", hasLeader: true };

/** The table's sides, made up to two. In an order that adding a model does not change. */
export function sides() {
  const named = [...state.plan.regions, ...state.plan.models].filter(({ side }) => side);
  const colours = new Map(named.map(({ side, colour }) => [String(side), colour]));
  for (const { side, colour } of USUAL_SIDES) {
    const isTaken = [...colours].some(
      ([name, own]) => name.toLowerCase() === side || own === colour,
    );
    if (colours.size < 2 && !isTaken) colours.set(side, colour);
  }
  return [...colours]
    .map(([side, colour]) => ({ side, colour }))
    .sort((a, b) => a.side.localeCompare(b.side));
}

/**
 * The edge of the table that is a side's own: the one nearest a point, or its zone or models, or
 * else across from its enemy's. With nothing to go by, the first side has the south.
 * @param {string} side
 * @param {Point | null} [point]
 */
function edgeOf(side, point = homeOf(side)) {
  const [width, depth] = state.plan.size;
  const edges = [
    { middle: [width / 2, ZONE_DEPTH / 2], size: [width, ZONE_DEPTH], facing: 90 },
    { middle: [width / 2, depth - ZONE_DEPTH / 2], size: [width, ZONE_DEPTH], facing: 270 },
    { middle: [ZONE_DEPTH / 2, depth / 2], size: [ZONE_DEPTH, depth], facing: 0 },
    { middle: [width - ZONE_DEPTH / 2, depth / 2], size: [ZONE_DEPTH, depth], facing: 180 },
  ];
  const names = sides().map((each) => each.side);
  const enemy = names
    .filter((name) => name !== side)
    .map(homeOf)
    .find(Boolean);
  const home = point ?? (enemy && [width - enemy[0], depth - enemy[1]]);
  if (!home) return edges[names.indexOf(side) % edges.length];
  return edges.sort((a, b) => distance(a.middle, home) - distance(b.middle, home))[0];
}

/**
 * @param {string} side
 * @param {Point} [at] A point near the edge that it is to lie along.
 */
export function addZone(side, at) {
  return change(() => {
    const { middle, size } = edgeOf(side, at);
    const outline = rectangle(size[0], size[1]).map(([x, y]) => [x + middle[0], y + middle[1]]);
    return added("regions", `${side}-zone`, { kind: "deployment", side, outline });
  });
}

/**
 * The patch that sets new models down together, facing the enemy's edge.
 * @param {string} side
 * @param {string} name
 * @param {Record<string, unknown>[]} models
 * @param {Point} [at] By default, on the side's own ground, or on the chosen floor if it has room.
 */
function mustered(side, name, models, at) {
  const { middle, facing: inward } = edgeOf(side);
  const facing = state.plan.models.find((model) => model.side === side)?.facing ?? inward;
  const upstairs = state.floor ? placeOnFloor(middleOfView(), [1, 1], state.floor) : undefined;
  const drag = at ?? upstairs ?? homeOf(side) ?? middle;
  const ids = freshIds(models.map(() => name));
  const entries = ids.map((id, index) => [id, { ...models[index], side, facing, drag }]);
  const changes = { models: Object.fromEntries(entries), select: ids };
  return formedUp(changes, ids, { at: drag, ...floorInView(drag) });
}

/**
 * @param {string} side
 * @param {string} name
 * @param {Record<string, unknown>} fields
 * @param {Point} [at]
 */
export function addModel(side, name, fields, at) {
  return change(() => mustered(side, name, [fields], at));
}

/**
 * Asks what the squad is, and adds it.
 * @param {string} side
 * @param {Point} [at]
 */
export function addSquad(side, at) {
  const usualName = () => numbered(`${side}-squad`, (name) => isUnit(name) || find(name));
  const name = el("input", { placeholder: usualName(), autocomplete: "off" });
  const range = { type: "number", min: 1, max: MOST_IN_A_SQUAD, required: true };
  const count = el("input", { ...range, value: lastSquad.count, autofocus: true });
  const base = el("input", { value: lastSquad.base, list: "bases", required: true });
  const height = el("input", { value: lastSquad.height, placeholder: "1.4" });
  const leader = el("input", { type: "checkbox", checked: lastSquad.hasLeader });
  const buttons = row(
    el("button", { class: "primary" }, "Add the squad"),
    el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
  );

  async function add() {
    const unit = name.value.trim() || usualName();
    if (isUnit(unit)) throw new Error(`There is already a unit called ${unit}. Give another name.`);
    const each = { unit, base: readBase(base.value), height: height.value.trim() || null };
    const models = Array.from({ length: count.valueAsNumber }, (_, index) =>
      !index && leader.checked ? { ...each, tags: ["leader"] } : each,
    );
    await patch(() => mustered(side, `${unit}-1`, models, at));
    lastSquad = {
      count: count.value,
      base: base.value,
      height: height.value,
      hasLeader: leader.checked,
    };
    dialog.close();
  }

  const form = el(
    "form",
    {},
    el("div", { class: "heading" }, el("h2", {}, `A squad for ${side}`)),
    fields(
      explained(field("Models", count), "With the leader."),
      explained(field("Base", base), "A diameter, or an oval's length and width."),
      explained(field("Height", height), "To the top of the head, in inches or as 35mm."),
      whole(field("Name", name)),
      whole(field("It has a leader", leader)),
    ),
    el("datalist", { id: "bases" }, ...BASES.map((value) => el("option", { value }))),
    buttons,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    await attempt(buttons, add);
    form.ariaBusy = "false";
  };
  const dialog = el(
    "dialog",
    { id: "squad", ariaLabel: "Squad", onclose: () => dialog.remove() },
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
  count.select();
}

/** As players name bases: "32" is millimetres, and "60 x 35" is an oval. @param {string} text */
function readBase(text) {
  const unit = text.match(/[^\d\s.,]+\s*$/)?.[0];
  const sizes = text.split(/[x×]/i).map((typed) => {
    const isBare = Number.isFinite(Number(typed));
    return isBare
      ? typed.trim() + (unit ?? (Number(typed) >= SURELY_MILLIMETRES ? "mm" : "in"))
      : typed.trim();
  });
  return sizes.length > 1 ? { oval: sizes } : sizes[0];
}
