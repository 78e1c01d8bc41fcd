// Draws what /plan gives: the tabletop, pieces, openings, regions, units, models and their key.
import { el, svg } from "../shell/dom.js";
import { on, state } from "../shell/state.js";
import { distance } from "./frames.js";
import { drawNames } from "./names.js";
import { layers, pathOf, surface } from "./view.js";

/** @import { KeyEntry, Model, Opening, Piece, Point, Region, Shape, Unit } from "./types.js" */

const GRID = 6; // Inches between the stronger lines.
const PHONE = matchMedia("(max-width: 900px)");
/** @type {WeakMap<Element, string>} What each element was drawn from. */
const sources = new WeakMap();
/** @type {Map<string | null, Element>} */
let elements = new Map();
/** @type {Map<string, Point>} Where each model stands. */
let homes = new Map();
/** @type {Map<string, Point>} Where each model that is in hand is shown. */
const carried = new Map();
const unitLayer = svg("g", { class: "units" });
const keyList = el("ul");
let isFollowing = false;
/** A drag needs the names afresh only as a model is picked up or put down. */
let areNamesStale = false;

export function startDrawing() {
  layers.under.before(unitLayer);
  const key = el("details", { id: "key" }, el("summary", {}, "Key"), keyList);
  surface.after(key);
  PHONE.onchange = () => (key.open = !PHONE.matches);
  key.open = !PHONE.matches;
  on("scene", () => {
    const { size, mat, pieces, regions, openings, units, models, key } = state.plan;
    redraw(layers.ground, [{ size, mat }], tabletop);
    redraw(layers.terrain, pieces, piece);
    redraw(layers.regions, regions, region);
    redraw(layers.openings, openings, opening);
    redraw(unitLayer, units, unit);
    redraw(layers.models, models, model);
    redraw(keyList, key, keyEntry);
    const drawn = [layers.terrain, layers.regions, layers.models].flatMap((g) => [...g.children]);
    elements = new Map(drawn.map((element) => [element.getAttribute("data-id"), element]));
    homes = new Map(models.map(({ id, at }) => [id, at]));
    for (const id of carried.keys()) elementOf(id)?.setAttribute("transform", shiftOf(id));
    areNamesStale = true;
    follow();
  });
  for (const name of ["view", "select"]) on(name, () => drawNames(carried));
}

/** @param {string} id Of a piece, a region or a model. */
export function elementOf(id) {
  return elements.get(id) ?? null;
}

/**
 * Shows a model at another place, or with null, back at its own.
 * @param {string} id
 * @param {Point | null} at
 */
export function carry(id, at) {
  areNamesStale ||= carried.has(id) !== Boolean(at);
  if (at) carried.set(id, at);
  else carried.delete(id);
  elementOf(id)?.setAttribute("transform", shiftOf(id));
  if (!isFollowing) requestAnimationFrame(follow);
  isFollowing = true;
}

/** @param {string} id */
function offsetOf(id) {
  const [at, home] = [carried.get(id), homes.get(id)];
  return at && home ? [at[0] - home[0], at[1] - home[1]] : [0, 0];
}

/** @param {string} id */
const shiftOf = (id) => (carried.has(id) ? `translate(${offsetOf(id).join(" ")})` : "");

/** A unit's outline goes with its models if they all go one way, and hides otherwise. */
function follow() {
  isFollowing = false;
  for (const [index, { models }] of state.plan.units.entries()) {
    const [first, ...rest] = models.map(offsetOf);
    const [outline, shift] = [unitLayer.children[index], shiftOf(models[0])];
    // Even an unchanged one would be painted again.
    if (outline?.getAttribute("transform") !== shift) outline?.setAttribute("transform", shift);
    outline?.classList.toggle(
      "away",
      rest.some((each) => distance(each, first) > 0.01),
    );
  }
  if (areNamesStale) drawNames(carried);
  areNamesStale = false;
}

/**
 * An item that has not changed keeps its element.
 * @template T
 * @param {Element} layer
 * @param {T[]} items
 * @param {(item: T) => Element} draw
 */
function redraw(layer, items, draw) {
  const old = new Map([...layer.children].map((element) => [sources.get(element), element]));
  const wanted = items.map((item) => {
    const text = JSON.stringify(item);
    const element = old.get(text) ?? draw(item);
    old.delete(text);
    sources.set(element, text);
    return element;
  });
  for (const element of old.values()) element.remove();
  for (const [index, element] of wanted.entries()) {
    if (layer.children[index] !== element) layer.insertBefore(element, layer.children[index]);
  }
}

/** @param {{size: number[], mat: string | null}} table */
function tabletop({ size: [width, height], mat }) {
  const lines = (/** @type {number} */ step) => {
    let d = "";
    for (let x = step; x < width; x += step) d += `M${x} 0V${height}`;
    for (let y = step; y < height; y += step) d += `M0 ${y}H${width}`;
    return d;
  };
  const northUp = { transform: `matrix(1 0 0 -1 0 ${height})`, preserveAspectRatio: "none" };
  return svg(
    "g",
    {},
    svg("rect", { class: "tabletop", width, height }),
    mat && svg("image", { href: mat, width, height, ...northUp }),
    svg("path", { class: "grid fine", d: lines(1) }),
    svg("path", { class: "grid", d: lines(GRID) }),
  );
}

/**
 * @param {Shape} shape
 * @param {string} [name] Its class.
 */
function painted({ rings, fill, stroke, opacity, width, dashes }, name) {
  return svg("path", {
    class: name,
    d: pathOf(rings),
    fill: fill ?? "none",
    "fill-opacity": opacity,
    stroke,
    "stroke-width": width,
    "stroke-dasharray": dashes.join(" ") || null,
  });
}

const allPainted = (/** @type {Shape[]} */ shapes) => shapes.map((shape) => painted(shape));

/** @param {Piece} piece */
function piece({ id, title, shapes, outline, on_floor }) {
  return svg(
    "g",
    { class: on_floor ? "piece" : "piece off-floor", "data-id": id },
    svg("title", {}, id.startsWith(title) ? id : `${id}: ${title}`),
    ...allPainted(shapes),
    svg("path", { class: "grip", d: pathOf(outline) }),
  );
}

/** A zone is held by its edge, so that what stands in it can be reached. @param {Region} region */
function region(region) {
  const looks = [region.kind === "objective" && "objective", !region.on_floor && "elsewhere"];
  return svg(
    "g",
    { class: ["region", ...looks].filter(Boolean).join(" "), "data-id": region.id },
    svg("title", {}, region.id),
    painted(region, "zone"),
    svg("path", { class: "grip", d: pathOf(region.rings) }),
  );
}

/** @param {Opening} opening */
function opening(opening) {
  const { id, title, kind, leads, rings, marks } = opening;
  if (kind === "window") return svg("g", { class: "window" }, painted(opening));
  const way =
    leads && (leads === "up" ? ", in the ceiling: a way up" : ", in the floor: a way down");
  return svg(
    "g",
    { class: "door", "data-door": id },
    svg("title", {}, `${id}: ${title}${way ?? ""}`),
    ...allPainted([opening, ...marks]),
    svg("path", { class: "grip", d: pathOf(rings) }),
  );
}

/** @param {Unit} unit */
function unit({ shapes, models }) {
  return svg("g", { class: "unit", "data-unit": models[0] }, ...allPainted(shapes));
}

/** @param {Model} model */
function model(model) {
  const { id, unit, leader, casualty, marks, on_floor } = model;
  const about = [id, unit && `${leader ? "leader " : ""}of ${unit}`, casualty && "a casualty"];
  return svg(
    "g",
    { class: on_floor ? "model" : "model elsewhere", "data-id": id },
    svg("title", {}, about.filter(Boolean).join(", ")),
    painted(model, "base"),
    ...allPainted(marks),
  );
}

/** @param {KeyEntry} entry */
function keyEntry({ name, shapes }) {
  const northUp = svg("g", { transform: "scale(1 -1)" }, ...allPainted(shapes));
  return el("li", {}, svg("svg", { viewBox: "-1 -0.6 2 1.2", "aria-hidden": true }, northUp), name);
}
