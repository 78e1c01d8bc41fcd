// The words among a ruling's marks, placed clear of the models and of each other.
import { modelOf } from "./question.js";
import { el } from "../shell/dom.js";
import { pixelsPerInch, surface, toScreen } from "../plan/view.js";
import { on, state } from "../shell/state.js";

/** @import { Label } from "./types.js" */

/** @typedef {{x: number, y: number, across: number, down: number}} Box A middle, and half sizes. */
/** @typedef {{at: number[], element: HTMLElement, across: number}} Tag */

// Pixels. Widths are guessed, since to measure them would lay the page out again for every answer.
const LETTER = 7.2;
const PADDING = 6;
const HALF_HEIGHT = 9;
const GAP = 3;

/** @type {Map<HTMLElement, Tag[]>} By the element that holds them. */
const shown = new Map();
let room = [0, 0];

on("view", () => {
  room = [surface.clientWidth, surface.clientHeight];
  place();
});

/** @param {HTMLElement} holder @param {Label[]} labels */
export function showLabels(holder, labels) {
  const tags = labels.flatMap((label) => {
    const text = news(label);
    if (!text) return [];
    const element = el("span", { className: "mark-label" }, text);
    element.style.borderColor = label.colour;
    return [{ at: label.at, element, across: (text.length * LETTER) / 2 + PADDING }];
  });
  holder.replaceChildren(...tags.map((tag) => tag.element));
  shown.set(holder, tags);
  if (!room[0]) room = [surface.clientWidth, surface.clientHeight];
  place();
}

/** What a label adds to the plan, which names the models and numbers its axes. @param {Label} label */
function news({ text, of }) {
  if (!of) return /^\(.*\)$/.test(text) ? "" : text;
  return modelOf(of) && text.startsWith(of) ? text.slice(`${of}: `.length) : text;
}

function place() {
  const tags = [...shown.values()].flat();
  if (!tags.length) return;
  const bases = state.plan.models.flatMap(({ id, at, rings }) => {
    const [x, y] = toScreen(at);
    const radius = Math.hypot(rings[0][0][0] - at[0], rings[0][0][1] - at[1]) * pixelsPerInch();
    const name = { x, y: y + radius + HALF_HEIGHT, across: (id.length * LETTER) / 2, down: GAP };
    return [{ x, y, across: radius, down: radius }, name];
  });
  /** @type {Box[]} */
  const taken = [];
  for (const tag of tags) {
    const free = placesFor(tag).filter((box) => !taken.some((other) => overlap(box, other)));
    const box = free.find((each) => !bases.some((base) => overlap(each, base))) ?? free[0];
    tag.element.hidden = !box;
    if (!box) continue;
    taken.push(box);
    tag.element.style.transform = `translate(${box.x}px, ${box.y}px) translate(-50%, -50%)`;
  }
}

/** Round its point and within the plan, best first. @param {Tag} tag @returns {Box[]} */
function placesFor({ at, across }) {
  const [x, y] = toScreen(at);
  const clearance = 0.7 * pixelsPerInch() + GAP;
  const [aside, up] = [across + clearance, HALF_HEIGHT + clearance];
  const offsets = [
    [0, -up],
    [aside, 0],
    [-aside, 0],
    [-aside, -up],
    [aside, -up],
    [0, up],
    [aside, up],
    [0, -2 * up],
  ];
  return offsets
    .map(([dx, dy]) => ({ x: x + dx, y: y + dy, across, down: HALF_HEIGHT }))
    .filter((box) => box.x > across && box.x < room[0] - across && box.y > HALF_HEIGHT);
}

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
