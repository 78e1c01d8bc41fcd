// The plan's sheet: its layers, its numbered axes, and which part of the table is in view.
import { byId, svg } from "../shell/dom.js";
import { emit, on, state } from "../shell/state.js";
/** @import { Point, Rings } from "./types.js" */

/** Groups in table inches, with y northward, from the lowest to the highest. */
export const layers = {
  ground: svg("g"),
  terrain: svg("g"),
  regions: svg("g"),
  openings: svg("g"),
  under: svg("g", { class: "marks" }),
  models: svg("g"),
  over: svg("g", { class: "marks" }),
};
/** Covers the plan. Its children are placed by `toScreen`. */
export const labels = byId("labels");
export const surface = byId("plan");
/** Groups in pixels. */
export const overlays = { names: svg("g", { class: "names" }), handles: svg("g") };

const table = svg("g", {}, ...Object.values(layers));
const axes = svg("g", { class: "axes" });
surface.prepend(
  svg("svg", {}, svg("g", { "aria-hidden": true }, table, overlays.names, axes), overlays.handles),
);

const MARGIN = { left: 30, right: 14, top: 14, bottom: 26 }; // Pixels, with room for the axes.
const SCALES = [1, 400]; // Pixels to an inch.
const view = { scale: 1, left: 0, bottom: 0, isFitted: true, size: "" };

export const pixelsPerInch = () => view.scale;

/**
 * @param {Point} point On the table.
 * @returns {[number, number]} Pixels from the plan's top left corner.
 */
export function toScreen([x, y]) {
  return [view.left + x * view.scale, view.bottom - y * view.scale];
}

/** @param {Point} pixel */
export function toTable([x, y]) {
  return [(x - view.left) / view.scale, (view.bottom - y) / view.scale];
}

/** Where the plan is in the page. To find that lays the page out, so it is kept through a drag.
 * @type {DOMRect | undefined} */
let frame;

/** @param {{clientX: number, clientY: number, type?: string, buttons?: number}} event */
export function pixelOf({ clientX, clientY, type, buttons }) {
  if (!frame || type !== "pointermove" || !buttons) frame = surface.getBoundingClientRect();
  const { left, top } = frame;
  return [clientX - left, clientY - top];
}

export const middlePixel = () => [surface.clientWidth / 2, surface.clientHeight / 2];

/** @param {Rings} rings */
export function pathOf(rings) {
  return rings.map((ring) => `M${ring.map(([x, y]) => `${x} ${y}`).join("L")}Z`).join("");
}

export function fit() {
  const [width, depth] = state.plan.size;
  const across = surface.clientWidth - MARGIN.left - MARGIN.right;
  const down = surface.clientHeight - MARGIN.top - MARGIN.bottom;
  if (across <= 0 || down <= 0) return;
  view.scale = Math.min(across / width, down / depth);
  view.left = MARGIN.left + (across - width * view.scale) / 2;
  view.bottom = MARGIN.top + (down + depth * view.scale) / 2;
  view.isFitted = true;
  show();
}

/**
 * Zooms about a pixel, and takes that pixel to another.
 * @param {number} factor
 */
export function moveView(factor, from = middlePixel(), to = from) {
  const [x, y] = toTable(from);
  view.scale = Math.min(Math.max(view.scale * factor, SCALES[0]), SCALES[1]);
  view.left = to[0] - x * view.scale;
  view.bottom = to[1] + y * view.scale;
  view.isFitted = false;
  show();
}

function show() {
  const { scale, left, bottom } = view;
  table.setAttribute("transform", `matrix(${scale} 0 0 ${-scale} ${left} ${bottom})`);
  drawAxes();
  emit("view");
}

/** The numbers follow the table's edges, and stay in sight when those do not. */
function drawAxes() {
  const step = [1, 2, 3, 6, 12, 24].find((inches) => inches * view.scale >= 44) ?? 48;
  const [across, up] = state.plan.size.map((length) =>
    Array.from({ length: Math.floor(length / step) + 1 }, (_, index) => index * step),
  );
  const row = Math.min(view.bottom + 16, surface.clientHeight - 6);
  const column = Math.max(view.left - 14, 12);
  axes.replaceChildren(
    ...across.map((x) => svg("text", { x: toScreen([x, 0])[0], y: row }, String(x))),
    ...up.map((y) => svg("text", { x: column, y: toScreen([0, y])[1] + 4 }, String(y))),
  );
}

new ResizeObserver(() => {
  frame = undefined;
  (view.isFitted ? fit : show)();
}).observe(surface);
on("scene", () => {
  if (view.size !== String(state.plan.size)) fit();
  view.size = String(state.plan.size);
});
