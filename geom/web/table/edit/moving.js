// What a tap, a drag and the arrow keys do to the things on the plan.
import { movedRegion } from "./regions.js";
import { rounded } from "../plan/frames.js";
import { overlays, pixelsPerInch, surface } from "../plan/view.js";
import { carry, elementOf } from "../plan/drawing.js";
import { watchPointer } from "../plan/pointer.js";
import { emit, find, patch as patchBy, select, state } from "../shell/state.js";

/** @import { Drag, Hit } from "../plan/pointer.js" */
/** @import { Model, Piece, Point } from "../plan/types.js" */

const SNAP = 6; // Pixels within which a dropped base goes into contact.
const STEP = { plain: 0.25, shift: 1 }; // Inches, for an arrow key.
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {WeakMap<Element, (from: Point) => Drag>} What dragging each handle does. */
export const handles = new WeakMap();

export function startMoving() {
  watchPointer(pickUp, tap);
  watchArrows();
}

/** The floor in view, as a patch takes it. */
export const nearFloor = () => (state.floor === null ? {} : { near: state.floor });

/**
 * Patches the scene. A refusal is shown on the plan.
 * @param {Record<string, unknown>} body
 */
export async function change(body) {
  emit("trouble", null);
  try {
    await patch(body);
  } catch (error) {
    emit("trouble", error);
  }
}

/** @param {Hit} hit */
function tap({ at, id, door, target }) {
  const opening = state.plan.openings.find((each) => each.id === door);
  if (opening) return void change({ terrain: { [opening.id]: { open: !opening.open } } });
  if (handles.has(target)) return;
  if (state.mode === "lay-out") select(id ? [id] : []);
  emit("tap", { at, id });
}

/** @param {Hit} hit */
function pickUp({ at, id, door, target }) {
  const handle = handles.get(target);
  if (handle) return handle(at);
  const held = state.plan.openings.find((each) => each.id === door)?.piece ?? id;
  const piece = state.plan.pieces.find((each) => each.id === held);
  const isPanned = piece && isGround(piece) && held !== (state.selection[0] ?? null);
  return held === null || isPanned ? null : dragOf(held, at);
}

/**
 * Whether a piece covers so much of the table that a drag on it should pan, until it is selected.
 * @param {Piece} piece
 */
export function isGround({ bounds: [low, high] }) {
  const [width, depth] = state.plan.size;
  return (high[0] - low[0]) * (high[1] - low[1]) > (width * depth) / 4;
}

/**
 * @param {string} id
 * @param {Point} from
 * @returns {Drag | null}
 */
function dragOf(id, from) {
  const model = state.plan.models.find((each) => each.id === id);
  if (state.mode === "lay-out") select(id ? [id] : []);
  if (model) return modelDrag(model, from);
  return state.mode === "lay-out" ? itemDrag(id, from) : null;
}

/**
 * @param {Model} model
 * @param {Point} from
 * @returns {Drag}
 */
function modelDrag({ id, at: home }, from) {
  let at = home;
  let snap = 0;
  return {
    move([x, y], isFree) {
      at = [home[0] + x - from[0], home[1] + y - from[1]].map(rounded);
      snap = isFree ? 0 : rounded(SNAP / pixelsPerInch());
      carry(id, at);
      emit("drag", { id, from: home, at, snap });
    },
    async drop() {
      await change({ models: { [id]: { drag: at, ...nearFloor(), ...(snap && { snap }) } } });
      this.cancel();
    },
    cancel() {
      carry(id, null);
      emit("drop", { id });
    },
  };
}

/**
 * @param {string} id Of a piece or a region.
 * @param {Point} from
 * @returns {Drag}
 */
function itemDrag(id, from) {
  let by = [0, 0];
  const shifted = (/** @type {Point} */ [x, y]) => [x + by[0], y + by[1]].map(rounded);
  const piece = state.plan.pieces.find((each) => each.id === id);
  const region = state.plan.regions.find((each) => each.id === id);
  return {
    move([x, y]) {
      by = [x - from[0], y - from[1]];
      preview(id, `translate(${by.join(" ")})`);
    },
    async drop() {
      if (piece) await change({ terrain: { [id]: { drag: shifted(piece.at) } } });
      if (region) await change({ regions: { [id]: movedRegion(region, shifted) } });
      this.cancel();
    },
    cancel: () => preview(id, ""),
  };
}

/**
 * Shows an item under an SVG transform, until the server has drawn it afresh.
 * @param {string} id
 * @param {string} transform
 */
export function preview(id, transform) {
  elementOf(id)?.setAttribute("transform", transform);
  overlays.handles.classList.toggle("away", transform !== "");
}

/** Holding an arrow key is one drag, and letting go is its drop. */
function watchArrows() {
  /** @type {Drag | null} */
  let drag = null;
  let by = [0, 0];
  let dropped = Promise.resolve();
  /** Keys wait for the last drop, so that each move starts from where that one ended. */
  const inTurn = (/** @type {() => unknown} */ work) => {
    dropped = dropped.then(async () => void (await work()));
  };
  const drop = () =>
    inTurn(() => {
      const held = drag;
      drag = null;
      by = [0, 0];
      return held?.drop();
    });
  addEventListener("keydown", (event) => {
    const isTaken = /** @type {Element} */ (event.target).closest("input, select, canvas, dialog");
    const found = find(state.selection[0] ?? null);
    if (!(event.key in ARROWS) || isTaken || !found || surface.hidden) return;
    event.preventDefault();
    const step = event.shiftKey ? STEP.shift : STEP.plain;
    inTurn(() => {
      drag ??= dragOf(found.item.id, [0, 0]);
      by = by.map((value, axis) => value + step * ARROWS[event.key][axis]);
      drag?.move(by, true);
    });
  });
  addEventListener("keyup", ({ key }) => key in ARROWS && drop());
  addEventListener("blur", drop);
}

/** @param {Record<string, unknown>} body */
function patch(body) {
  return patchBy(() => body);
}
