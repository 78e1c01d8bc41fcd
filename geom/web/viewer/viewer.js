// A table in 3D on a canvas. It holds no rule, and knows nothing of the page round it.
import { Camera, steer } from "./camera.js";
import { Labels } from "./labels.js";
import { Painter } from "./painter.js";
import { along, distanceToSegment, minus } from "./vectors.js";
/** @import { Tag } from "./labels.js" */
/** @import { Marks, Model, Point, Table } from "./types.js" */

/**
 * @typedef {object} Viewer
 * @property {(table: Table) => Promise<void>} show Draws a table, with no marks. The camera stays
 *   where it is, unless the table's size has changed.
 * @property {(marks: Marks) => void} mark Replaces the marks over the table.
 * @property {(points?: Point[]) => void} frame Fills the view with some points, or with the table.
 */

const NEAR_MISS = 14; // Pixels. A tap this close to a model is on it.

/**
 * The canvas should fill a positioned parent, in which the labels are put. Throws without WebGL 2.
 * @param {HTMLCanvasElement} canvas
 * @param {{onPick?: (id: string | null) => void}} options `onPick` is given the id of the model that
 *   was clicked or tapped, or null for none.
 * @returns {Viewer}
 */
export function createViewer(canvas, { onPick } = {}) {
  const gl = canvas.getContext("webgl2", { alpha: false, stencil: true });
  if (!gl) throw new Error("This browser has no WebGL 2.");
  const camera = new Camera(canvas),
    painter = new Painter(gl),
    labels = new Labels(canvas);
  /** @type {Table | undefined} */
  let table;
  /** @type {Point[] | null} What was last framed, until the camera is steered. */
  let framed = null;
  let isDue = false;

  function draw() {
    isDue = false;
    if (!table) return;
    if (framed) camera.frame(framed);
    painter.paint(table, camera);
    labels.place(camera);
  }

  function redraw() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  /** @type {Viewer["show"]} */
  async function show(next) {
    const mat = next.mat ? await loadImage(next.mat) : null;
    const isResized = String(next.size) !== String(table?.size);
    table = next;
    camera.span = Math.max(...table.size);
    painter.load(table, mat);
    mark({});
    if (isResized) frame();
  }

  /** @type {Viewer["mark"]} */
  function mark(marks) {
    if (!table) return;
    painter.mark(table, marks);
    labels.show(tagsOf(table, marks), table.colours);
    redraw();
  }

  /** @type {Viewer["frame"]} */
  function frame(points) {
    if (!table) return;
    const [width, depth] = table.size;
    framed = points ?? [
      [0, 0, 0],
      [width, 0, 0],
      [width, depth, 2],
      [0, depth, 2],
      ...table.models.map(headOf),
    ];
    redraw();
  }

  /** @param {PointerEvent} event */
  function modelAt({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect(),
      [x, y] = [clientX - left, clientY - top];
    const models = table?.models ?? [],
      labelled = labels.at(x, y);
    if (labelled && models.some((model) => model.id === labelled)) return labelled;
    const misses = models.map((model) => ({ id: model.id, by: missOf(model, camera, [x, y]) }));
    return misses.filter((miss) => miss.by <= 1).sort((a, b) => a.by - b.by)[0]?.id ?? null;
  }

  steer(camera, {
    moved() {
      framed = null;
      redraw();
    },
    tapped: (event) => onPick?.(modelAt(event)),
    reset() {
      camera.lookNorth();
      frame();
    },
  });
  new ResizeObserver(draw).observe(canvas);
  return { show, mark, frame };
}

/** @type {(model: Model) => Point} */
const headOf = (model) => along(model.foot, [0, 0, 1], model.height);

/** How far a pixel is from a model's middle, where 1 is the furthest that picks it.
 * @param {Model} model @param {Camera} camera @param {number[]} pixel */
function missOf(model, camera, pixel) {
  const [foot, head, ...ring] = [model.foot, headOf(model), ...model.ring].map((at) =>
    camera.project(at),
  );
  if (foot[2] <= 0) return Infinity;
  const radius = Math.max(...ring.map((at) => Math.hypot(...minus(at.slice(0, 2), foot))));
  return distanceToSegment(pixel, foot.slice(0, 2), head.slice(0, 2)) / Math.max(radius, NEAR_MISS);
}

/** The ruling's labels, and then those of the models that it leaves unnamed.
 * @type {(table: Table, marks: Marks) => Tag[]} */
function tagsOf({ models, styles, labels: fixed }, { labels = [], ends = [] }) {
  const sides = new Map(models.map((model) => [model.id, model.colour]));
  const named = new Set(labels.map((label) => label.of));
  const ids = models.map((model) => ({
    at: headOf(model),
    text: (ends.includes(model.id) ? model.name : model.label) ?? "",
    role: "name",
    of: model.id,
  }));
  const others = [...ids, ...fixed].filter(({ text, of }) => text && !(of && named.has(of)));
  const tags = [...labels, ...others].map((label, i) => ({
    ...label,
    colour: (label.role === "name" && sides.get(label.of ?? "")) || styles[label.role].colour,
    hangs: label.of !== null && !sides.has(label.of), // So a piece's is clear of the model behind it.
    isMarked: i < labels.length || ends.includes(label.of ?? ""),
  }));
  return tags.sort((a, b) => Number(b.isMarked) - Number(a.isMarked));
}

/** @type {(address: string) => Promise<HTMLImageElement>} */
function loadImage(address) {
  const image = Object.assign(new Image(), { src: address });
  return new Promise((resolve, reject) =>
    Object.assign(image, { onload: () => resolve(image), onerror: reject }),
  );
}
