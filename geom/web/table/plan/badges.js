// Warnings on the plan: a badge on each thing that has one, and a note beside one of them.
// They let the pointer through, but for the note's buttons, so that they never take a drag.
import { el } from "../shell/dom.js";
import { state } from "../shell/state.js";
import { around, boxOf, overlap } from "./boxes.js";
import { between, distance } from "./frames.js";
import { overlays, pixelOf, pixelsPerInch, surface, toScreen } from "./view.js";

/** @import { Box } from "./boxes.js" */
/** @import { Point, Rings, Warning } from "./types.js" */

const REACH = 11; // Pixels from a badge's middle within which a tap is on it.
const SLOP = 5;
const GAP = 10;
const ROOM = 4; // Inches from a door or a model, which would take a tap that was meant for a badge.
const MOST_SIDES = 12; // Of an outline, that are tried for a badge.

const badges = el("div", { "aria-hidden": true });
export const note = el("div", { id: "warning-note", role: "status", hidden: true });
export const sheet = el("div", { id: "badges", class: "lay-out" }, badges, note);
/** @type {Map<string, Point>} The pixel of each thing's badge. */
let pixels = new Map();

/** @param {(id: string) => void} choose Is told of a tap on a badge. */
export function startBadges(choose) {
  surface.append(sheet);
  for (const name of ["pointerdown", "pointerup"]) {
    note.addEventListener(name, (event) => event.stopPropagation());
  }
  /** @type {{pixel: Point, isOnAThing: boolean} | null} */
  let press = null;
  surface.addEventListener("pointerdown", (event) => {
    const thing = /** @type {Element} */ (event.target).closest(".model, .handle, .door");
    press = { pixel: pixelOf(event), isOnAThing: Boolean(thing) };
  });
  surface.addEventListener("pointermove", (event) => {
    if (press && distance(press.pixel, pixelOf(event)) >= SLOP) sheet.classList.add("away");
  });
  const release = (/** @type {PointerEvent} */ { type }) => {
    const isTap = type === "pointerup" && !sheet.classList.contains("away") && !press?.isOnAThing;
    const tapped = [...pixels].find(([, pixel]) => press && distance(pixel, press.pixel) < REACH);
    if (isTap && tapped && state.mode === "lay-out") choose(tapped[0]);
    sheet.classList.remove("away");
    press = null;
  };
  addEventListener("pointerup", release); // On the window, so that it follows the plan's own tap.
  addEventListener("pointercancel", release);
}

/**
 * @param {Warning[]} warnings
 * @param {string | null} noted The thing that the note is about.
 */
export function drawBadges(warnings, noted) {
  pixels = new Map();
  for (const { id, code } of warnings) {
    const pixel = id !== null && badgePixel(id);
    if (pixel) pixels.set(id, code === "off-table" ? inView(pixel, REACH, REACH) : pixel);
  }
  sheet.classList.toggle("far", pixelsPerInch() < 14);
  while (badges.children.length > pixels.size) badges.lastChild?.remove();
  for (const [index, [id, [x, y]]] of [...pixels].entries()) {
    const badge = /** @type {HTMLElement} */ (
      badges.children[index] ?? badges.appendChild(el("span", { class: "warning-badge" }, "!"))
    );
    badge.dataset.warns = id;
    badge.style.translate = `${x}px ${y}px`;
  }
  const pixel = pixels.get(noted ?? "");
  note.hidden = !pixel || distance(pixel, inView(pixel, 0, 0)) > 0;
  if (noted && pixel && !note.hidden) placeNote(boxOf(ringsOf(noted)), pixel);
}

/** @param {string} id @returns {Rings} */
function ringsOf(id) {
  const { models, regions, pieces } = state.plan;
  const isIt = (/** @type {{id: string}} */ each) => each.id === id;
  return (models.find(isIt) ?? regions.find(isIt))?.rings ?? pieces.find(isIt)?.outline ?? [];
}

/**
 * Off a base's north-east rim, or a quarter of the way along a side of an outline, since
 * handles are at corners and middles. A passenger has none.
 * @param {string} id
 */
function badgePixel(id) {
  const [ring] = ringsOf(id);
  if (!ring) return null;
  if (state.plan.models.some((model) => model.id === id)) {
    const [x, y] = toScreen(ring.reduce((a, b) => (a[0] + a[1] >= b[0] + b[1] ? a : b)));
    return [x + 3, y - 3];
  }
  const doors = state.plan.openings.filter(({ kind }) => kind !== "window");
  const others = [...doors, ...state.plan.models].map(({ rings }) => rings[0][0]);
  const merit = (/** @type {Point} */ point) =>
    Math.min(ROOM, ...others.map((other) => distance(point, other))) + (point[0] + point[1]) / 100;
  const stride = Math.ceil(ring.length / MOST_SIDES);
  const [best] = ring
    .flatMap((point, index) => (index % stride ? [] : [[point, ring[(index + 1) % ring.length]]]))
    .flatMap(([from, to]) => [between(from, to, 0.25), between(from, to, 0.75)])
    .map((point) => ({ point, merit: merit(point) }))
    .sort((a, b) => b.merit - a.merit);
  return toScreen(best.point);
}

/**
 * Near the badge, and as far as can be, over neither the thing, its handles nor any model.
 * @param {Box} thing
 * @param {Point} badge
 */
function placeNote(thing, [x, y]) {
  const size = { across: note.offsetWidth / 2, down: note.offsetHeight / 2 };
  const mark = { x, y, across: REACH, down: REACH };
  const handles = [...overlays.handles.querySelectorAll(".handle")].map(boxOfElement);
  const bases = state.plan.models.map(({ rings }) => boxOf(rings));
  const covers = (/** @type {Box} */ box, /** @type {Box[]} */ others) =>
    others.reduce((sum, other) => sum + overlap(box, other), 0);
  const cost = (/** @type {Box} */ box) =>
    50 * covers(box, [mark, ...handles]) +
    5 * overlap(box, thing) +
    covers(box, bases) / 20 +
    distance([box.x, box.y], [x, y]);
  const [best] = [thing, mark]
    .flatMap((box) => [1, 3, 5].flatMap((gaps) => around(box, size, gaps * GAP)))
    .map((middle) => inView(middle, size.across + 4, size.down + 4))
    .map(([x, y]) => ({ x, y, ...size }))
    .sort((a, b) => cost(a) - cost(b));
  note.style.translate = `${Math.round(best.x - size.across)}px ${Math.round(best.y - size.down)}px`;
}

/** @param {Element} element @returns {Box} */
function boxOfElement(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y] = pixelOf({ clientX: left + width / 2, clientY: top + height / 2 });
  return { x, y, across: width / 2, down: height / 2 };
}

/**
 * The nearest pixel that is so far inside the plan's edges.
 * @param {Point} pixel
 * @param {number} across
 * @param {number} down
 */
function inView([x, y], across, down) {
  return [
    Math.min(Math.max(x, across), surface.clientWidth - across),
    Math.min(Math.max(y, down), surface.clientHeight - down),
  ];
}
