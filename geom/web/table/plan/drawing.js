// Draws what /plan gives: the tabletop, pieces, openings, regions and models.
import { svg } from "../shell/dom.js";
import { layers, overlays, pathOf, pixelsPerInch, toScreen } from "./view.js";
import { on, state } from "../shell/state.js";

/** @import { Model, Opening, Piece, Point, Region, Shape } from "./types.js" */

const GRID = 6; // Inches between the stronger lines.
const LETTER = 7; // Pixels, roughly.
/** @type {WeakMap<Element, string>} What each layer was last drawn from. */
const drawn = new WeakMap();
/** @type {Map<string, Point>} Where each model that is in hand is shown. */
const carried = new Map();

export function startDrawing() {
  on("scene", () => {
    const { size, mat, pieces, regions, openings, models } = state.plan;
    redraw(layers.ground, [{ size, mat }], tabletop);
    redraw(layers.terrain, pieces, piece);
    redraw(layers.regions, regions, region);
    redraw(layers.openings, openings, opening);
    redraw(layers.models, models, model);
    for (const [id, at] of carried) carry(id, at);
    drawNames();
  });
  on("view", drawNames);
}

/** @param {string} id */
export function elementOf(id) {
  return document.querySelector(`#plan [data-id="${CSS.escape(id)}"]`);
}

/**
 * Shows a model at another place, or with null, back at its own.
 * @param {string} id
 * @param {Point | null} at
 */
export function carry(id, at) {
  const own = state.plan.models.find((each) => each.id === id)?.at;
  if (at) carried.set(id, at);
  else carried.delete(id);
  const shift = at && own ? `translate(${at[0] - own[0]} ${at[1] - own[1]})` : "";
  elementOf(id)?.setAttribute("transform", shift);
  if (at) overlays.names.querySelector(`[data-of="${CSS.escape(id)}"]`)?.remove();
  else drawNames();
}

/**
 * @template T
 * @param {Element} layer
 * @param {T[]} items
 * @param {(item: T) => Element} draw
 */
function redraw(layer, items, draw) {
  const text = JSON.stringify(items);
  if (drawn.get(layer) !== text) layer.replaceChildren(...items.map(draw));
  drawn.set(layer, text);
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

/** @param {Shape} shape */
function painted({ rings, fill, stroke, opacity, dashed }) {
  return svg("path", {
    d: pathOf(rings),
    fill: fill ?? "none",
    "fill-opacity": opacity,
    stroke,
    "stroke-dasharray": dashed ? "4 3" : null,
  });
}

/** @param {Piece} piece */
function piece({ id, shapes, outline, on_floor }) {
  const grip = svg("path", { class: "grip", d: pathOf(outline) });
  return svg(
    "g",
    { class: on_floor ? "piece" : "piece off-floor", "data-id": id },
    ...shapes.map(painted),
    grip,
  );
}

/** A zone is held by its edge, so that what stands in it can be reached. @param {Region} region */
function region({ id, kind, rings, colour }) {
  const d = pathOf(rings);
  return svg(
    "g",
    { class: kind === "objective" ? "region objective" : "region", "data-id": id },
    svg("path", { class: "zone", d, fill: colour, stroke: colour }),
    svg("path", { class: "grip", d }),
  );
}

/** @param {Opening} opening */
function opening(opening) {
  const { id, kind, open, rings } = opening;
  if (kind === "window") return svg("g", { class: "window" }, painted(opening));
  return svg(
    "g",
    { class: "door", "data-door": id },
    svg("title", {}, `${open ? "Shut" : "Open"} ${id}`),
    painted(opening),
    svg("path", { class: "grip", d: pathOf(rings) }),
  );
}

/** @param {Model} model */
function model({ id, rings, nose, colour, on_floor }) {
  return svg(
    "g",
    { class: on_floor ? "model" : "model elsewhere", "data-id": id },
    svg("title", {}, id),
    svg("path", { class: "base", d: pathOf(rings), fill: colour }),
    svg("path", { class: "nose", d: pathOf(nose) }),
  );
}

/** Each model's name goes under it or over it, and is left out if neither has room. */
function drawNames() {
  const models = state.plan.models.filter(({ id }) => !carried.has(id));
  const bases = models.map(({ at, rings }) => {
    const radius = Math.max(...rings.flat().map(([, y]) => y - at[1])) * pixelsPerInch();
    const [x, y] = toScreen(at);
    return { x, y, across: radius, down: radius };
  });
  const taken = [...bases];
  const names = models.flatMap(({ id }, index) => {
    const { x, y, down } = bases[index];
    const place = [y + down + 8, y - down - 8]
      .map((row) => ({ x, y: row, across: (id.length * LETTER) / 2, down: 6 }))
      .find((a) =>
        taken.every(
          (b) => Math.abs(a.x - b.x) > a.across + b.across || Math.abs(a.y - b.y) > a.down + b.down,
        ),
      );
    if (!place) return [];
    taken.push(place);
    return svg("text", { x, y: place.y + 4, "data-of": id }, id);
  });
  overlays.names.replaceChildren(...names);
}
