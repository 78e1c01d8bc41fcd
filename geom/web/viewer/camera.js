// A camera that circles a point with z up, and the gestures that steer it.
import { along, clamp, dot, minus } from "./vectors.js";
/** @import { Point } from "./types.js" */

const LENS = 1 / Math.tan(Math.PI / 12); // The view is 30 degrees high.
const FROM_THE_SOUTH = { bearing: -Math.PI / 2, rise: 0.87 };
const LEAST_FRAMED = 18; // Inches from the focus.
const FILL = 0.88; // The share of the view that what is framed takes up.
const TAP = 6; // Pixels. A pointer that moves further is dragging.

export class Camera {
  focus = [0, 0, 0];
  distance = 60;
  bearing = FROM_THE_SOUTH.bearing;
  rise = FROM_THE_SOUTH.rise;
  /** How wide the table is, which bounds the zoom and the depth of the view. */
  span = 36;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** Right, up and ahead. */
  get axes() {
    const [c, s] = [Math.cos(this.bearing), Math.sin(this.bearing)];
    const [flat, high] = [Math.cos(this.rise), Math.sin(this.rise)];
    return [
      [-s, c, 0],
      [-c * high, -s * high, flat],
      [-c * flat, -s * flat, -high],
    ];
  }

  get eye() {
    return along(this.focus, this.axes[2], -this.distance);
  }

  /** The scales of x and y, then the scale and the offset of depth. */
  get lens() {
    const [near, far] = [this.distance / 20, 4 * (this.distance + this.span)];
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight || 1;
    return [LENS / aspect, LENS, (far + near) / (far - near), (-2 * far * near) / (far - near)];
  }

  /** Pixels from the canvas's top left, then the depth, which is negative behind the camera.
   * @param {Point} point */
  project(point) {
    const offset = minus(point, this.eye);
    const [x, y, depth] = this.axes.map((axis) => dot(axis, offset));
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = (LENS * height) / 2 / depth;
    return [width / 2 + x * scale, height / 2 - y * scale, depth];
  }

  lookNorth() {
    Object.assign(this, FROM_THE_SOUTH);
  }

  /** Fill the view with some points, from the present direction.
   * @param {Point[]} points */
  frame(points) {
    const { axes, lens } = this;
    /** @type {(value: (point: Point) => number) => number} */
    const most = (value) => points.reduce((top, point) => Math.max(top, value(point)), -Infinity);
    const depth = (most((p) => dot(p, axes[2])) - most((p) => -dot(p, axes[2]))) / 2;
    this.focus = along([0, 0, 0], axes[2], depth);
    this.distance = LEAST_FRAMED;
    for (const i of [0, 1]) {
      const slope = FILL / lens[i];
      const [high, low] = [1, -1].map((side) =>
        most((p) => side * dot(p, axes[i]) - slope * (dot(p, axes[2]) - depth)),
      );
      this.focus = along(this.focus, axes[i], (high - low) / 2);
      this.distance = Math.max(this.distance, (high + low) / 2 / slope);
    }
  }

  /** By pixels. @param {number} x @param {number} y */
  turn(x, y) {
    this.bearing -= x / 200;
    this.rise = clamp(this.rise + y / 200, 0.02, Math.PI / 2);
  }

  /** By pixels. @param {number} x @param {number} y */
  slide(x, y) {
    const step = (2 * this.distance) / LENS / this.canvas.clientHeight;
    this.focus = along(along(this.focus, this.axes[0], -x * step), this.axes[1], y * step);
  }

  /** @param {number} factor Above 1 moves away. */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, 1, 20 * this.span + LEAST_FRAMED);
  }
}

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [30, 0], ArrowRight: [-30, 0], ArrowUp: [0, 30], ArrowDown: [0, -30] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 0.8, "=": 0.8, "-": 1.25 };

/**
 * @param {Camera} camera
 * @param {{moved: () => void, tapped: (event: PointerEvent) => void, reset: () => void}} on
 */
export function steer(camera, on) {
  const canvas = camera.canvas;
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  /** @type {PointerEvent | null} Where a press began, for as long as it could be a tap. */
  let press = null;
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) || 1;

  canvas.addEventListener("pointerdown", (event) => {
    press = fingers.size || event.button ? null : event;
    fingers.set(event.pointerId, event);
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = fingers.get(event.pointerId);
    if (!last || (press && apart(press, event) < TAP)) return;
    const [x, y] = [event.x - last.x, event.y - last.y];
    const other = [...fingers.values()].find((each) => each !== last);
    if (other) {
      camera.zoom(apart(last, other) / apart(event, other));
      camera.slide(x / 2, y / 2);
    } else if (event.shiftKey || event.buttons > 1) {
      camera.slide(x, y);
    } else {
      camera.turn(x, y);
    }
    press = null;
    fingers.set(event.pointerId, event);
    on.moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (fingers.delete(event.pointerId) && press) on.tapped(event);
  });
  canvas.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(clamp(event.deltaY, -200, 200) / 800));
      on.moved();
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    const [arrow, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
    if (!(arrow || zoom) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (zoom) camera.zoom(zoom);
    else camera[event.shiftKey ? "slide" : "turn"](arrow[0], arrow[1]);
    on.moved();
  });
  canvas.addEventListener("dblclick", on.reset);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
