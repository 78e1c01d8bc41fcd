// Labels over the canvas, each on a stem from its point. Users' names are only ever text.
import { clamp } from "./vectors.js";
/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./types.js" */

/**
 * @typedef {object} Tag
 * @property {Point} at
 * @property {string} text
 * @property {string} colour
 * @property {string | null} of The id of the model or piece that it is about.
 * @property {boolean} hangs Whether it goes below its point, and not above.
 * @property {boolean} isMarked Whether it is part of the ruling.
 */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */

const STEM = 7; // Pixels.
const MOST_ROWS = { marked: 8, other: 3 }; // How far a label may move to find room.

export class Labels {
  /** @type {(Tag & {element: HTMLElement, stem: HTMLElement, width: number, height: number, box?: Box})[]} */
  #tags = [];
  #layer = document.createElement("div");

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#layer.style.cssText =
      "position: absolute; inset: 0; overflow: hidden; pointer-events: none";
    this.#layer.ariaHidden = "true";
    canvas.after(this.#layer);
  }

  /** @param {Tag[]} tags The first have the first choice of room.
   * @param {{backdrop: string, ink: string}} colours */
  show(tags, { backdrop, ink }) {
    const made = tags.map((tag) => {
      const [element, stem] = [document.createElement("div"), document.createElement("div")];
      Object.assign(element, { className: "label", textContent: tag.text });
      element.style.cssText = `position: absolute; z-index: 1; max-width: 16em; padding: 0 4px;
        overflow: hidden; text-overflow: ellipsis; white-space: pre; border-radius: 4px;
        color: ${ink}; background: ${backdrop}${tag.isMarked ? "" : "d8"};
        border: ${tag.isMarked ? 2 : 1}px solid ${tag.colour};
        font: ${tag.isMarked ? "600 14px" : "11px"}/1.35 system-ui, sans-serif`;
      stem.style.cssText = `position: absolute; border-left: 1px solid ${tag.colour}`;
      return { ...tag, element, stem };
    });
    this.#layer.replaceChildren(...made.flatMap((tag) => [tag.element, tag.stem]));
    this.#tags = made.map((tag) => ({
      ...tag,
      width: tag.element.offsetWidth,
      height: tag.element.offsetHeight,
    }));
  }

  /** A label for which there is no room is hidden. @param {Camera} camera */
  place(camera) {
    const { clientWidth, clientHeight } = camera.canvas;
    /** @type {Box[]} */
    const taken = [];
    for (const tag of this.#tags) {
      const [x, y, depth] = camera.project(tag.at),
        { width, height } = tag;
      const isInView = depth > 0 && x >= 0 && x <= clientWidth && y <= clientHeight;
      const lefts = [x - width / 2, x - 2, x - width + 2].map((left) =>
        clamp(left, 0, clientWidth - width),
      );
      const length = isInView ? MOST_ROWS[tag.isMarked ? "marked" : "other"] : 0;
      const gaps = Array.from({ length }, (_, row) => STEM + row * (height + 1));
      const tops = gaps.map((gap) => (tag.hangs ? y + gap + 2 * STEM : y - gap - height));
      const boxes = tops.flatMap((top) => lefts.map((left) => ({ left, top, width, height })));
      tag.box = boxes.find((box) => !taken.some((other) => overlap(box, other)));
      tag.element.hidden = tag.stem.hidden = !tag.box;
      if (!tag.box) continue;
      const { left, top } = tag.box;
      taken.push(tag.box);
      Object.assign(tag.element.style, { left: `${left}px`, top: `${top}px` });
      Object.assign(tag.stem.style, {
        left: `${x}px`,
        top: `${Math.min(y, top + height)}px`,
        height: `${tag.hangs ? top - y : y - top - height}px`,
      });
    }
  }

  /** The id that the label at a pixel is about. @param {number} left @param {number} top */
  at(left, top) {
    return this.#tags.find(({ box }) => box && overlap(box, { left, top, width: 0, height: 0 }))
      ?.of;
  }
}

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  a.left < b.left + b.width &&
  b.left < a.left + a.width &&
  a.top < b.top + b.height &&
  b.top < a.top + a.height;
