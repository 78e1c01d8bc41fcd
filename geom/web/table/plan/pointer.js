// Turns a mouse, a pen or fingers on the plan into taps, drags, pans and zooms.
import { between, distance } from "./frames.js";
import { moveView, pixelOf, surface, toTable } from "./view.js";
import { hitOf } from "./picking.js";
import { emit } from "../shell/state.js";

/** @import { Hit } from "./picking.js" */
/** @import { Point } from "./types.js" */

/**
 * Something in hand. Its points are on the table.
 * @typedef {object} Drag
 * @property {(at: Point, isFree: boolean) => void} move `isFree` while Alt is held: no snapping.
 * @property {() => unknown} drop
 * @property {() => void} cancel
 */

const SLOP = 5; // Pixels that a tap may wander.

/**
 * @param {(hit: Hit) => Drag | null} pickUp With null, the drag pans the plan.
 * @param {(hit: Hit) => void} tap
 */
export function watchPointer(pickUp, tap) {
  /** @type {Map<number, Point>} The pixel of each pointer that is down. */
  const pointers = new Map();
  /** @type {{hit: Hit, pixel: Point} | null} A press that is not yet a drag. */
  let press = null;
  /** @type {Drag | null} */
  let drag = null;

  function cancel() {
    drag?.cancel();
    drag = press = null;
  }

  surface.addEventListener("pointerdown", (event) => {
    cancel();
    pointers.set(event.pointerId, pixelOf(event));
    surface.setPointerCapture(event.pointerId);
    if (pointers.size === 1 && event.button === 0) {
      press = { hit: hitOf(event), pixel: pixelOf(event) };
    }
  });

  surface.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    const pixel = pixelOf(event);
    if (!last) {
      const { at, id } = hitOf(event);
      return emit("point", { at, id });
    }
    if (press) {
      if (distance(press.pixel, pixel) < SLOP) return;
      drag = pickUp(press.hit);
      press = null;
    }
    pointers.set(event.pointerId, pixel);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (drag) drag.move(toTable(pixel), event.altKey);
    else if (!other) moveView(1, last, pixel);
    else {
      const factor = distance(pixel, other) / distance(last, other);
      if (Number.isFinite(factor)) moveView(factor, between(last, other), between(pixel, other));
    }
  });

  surface.addEventListener("pointerup", (event) => {
    pointers.delete(event.pointerId);
    if (press) tap(press.hit);
    drag?.drop();
    drag = press = null;
  });

  surface.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    cancel();
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    cancel();
    pointers.clear();
  });

  // Or else Chromium takes a quick drag for a fling, and swallows the next tap to stop it.
  surface.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const isPinch = event.ctrlKey; // As a trackpad reports one.
      moveView(Math.exp(-event.deltaY / (isPinch ? 100 : 600)), pixelOf(event));
    },
    { passive: false },
  );
}
