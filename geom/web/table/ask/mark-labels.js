// The words among a ruling's marks. None covers a mark, a piece that the ruling is about, a door, a
// model or another label: it stands off on a leader line, or is left out.
import { boxOf, crosses, overlap, widthOf } from "../plan/boxes.js";
import { encloses } from "../plan/frames.js";
import { moveNamesOff } from "../plan/names.js";
import { overlays, surface, toScreen } from "../plan/view.js";
import { el, svg } from "../shell/dom.js";
import { on, state } from "../shell/state.js";
import { asking, supposed } from "./question.js";

/** @import { Box } from "../plan/boxes.js" */
/** @import { Point, Region, Rings } from "../plan/types.js" */
/** @import { Label, PlanMarks } from "./types.js" */

/** @typedef {{label: Label, element: HTMLElement, across: number, card?: Region}} Tag */

// Pixels.
const PADDING = 6;
const HALF_HEIGHT = 10;
const STOP = 7;
const LEADS = [10, 18, 30, 46, 64, 84, 110, 140];
const BEARINGS = [90, 0, 180, 270, 45, 135, 315, 225].map((degrees) => (degrees * Math.PI) / 180);

/** @type {Map<HTMLElement, {tags: Tag[], marks: PlanMarks[]}>} By the element that holds them. */
const shown = new Map();
const leaders = svg("g", { class: "leaders" });
/** @type {{room: number[], boxes: Map<string, Box>} | null} The plan's size, bases and doors. */
let fixtures = null;

on("names", () => {
  fixtures = null;
  place();
});

/** @param {HTMLElement} holder @param {Label[]} labels @param {PlanMarks[]} marks */
export function showLabels(holder, labels, marks) {
  const tags = labels.flatMap((label) => {
    const card = state.plan.regions.find(({ id, card }) => card && id === label.of);
    const text = card ? label.text.replace(/.*card \d+(, )?/, "") : label.text;
    if (!text || (!label.of && /^\(.*\)$/.test(text))) return []; // The plan numbers its axes.
    const element = el("span", { className: "mark-label" }, text);
    element.style.borderColor = label.colour;
    return [{ label, element, card, across: widthOf(text, 12) / 2 + PADDING }];
  });
  if (!tags.length && !hasLines(marks) && !hasLines(shown.get(holder)?.marks ?? [])) return;
  holder.replaceChildren(...tags.map((tag) => tag.element));
  shown.set(holder, { tags, marks });
  place();
}

/** Or labels. Shading alone moves no label. @param {PlanMarks[]} all */
const hasLines = (all) =>
  all.some(({ strokes, stops, outlines, lit, labels }) =>
    [strokes, stops, outlines, lit, labels].some((each) => each?.length),
  );

function place() {
  const { models, openings } = state.plan;
  fixtures ??= {
    room: [surface.clientWidth, surface.clientHeight],
    boxes: new Map([...models, ...openings].map(({ id, rings }) => [id, boxOf(rings)])),
  };
  const isOnMarks = coverOf([...shown.values()].flatMap((each) => each.marks));
  const [taken, named] = [[...fixtures.boxes.values(), ...triedBoxes()], new Set()];
  const lines = [];
  /** @type {Box[]} */
  const boxes = [];
  // Of two labels on one thing, the one that says more.
  for (const tag of [...shown.values()]
    .flatMap((each) => each.tags)
    .sort((a, b) => b.across - a.across)) {
    const { of, at, colour } = tag.label;
    const isFree = (/** @type {Box} */ box) =>
      ![...taken, ...boxes].some((other) => overlap(box, other)) && (tag.card || !isOnMarks(box));
    const box = of && named.has(of) ? undefined : placesFor(tag, fixtures.room).find(isFree);
    tag.element.hidden = !box;
    if (!box) continue;
    if (!tag.card) named.add(of);
    boxes.push(box);
    tag.element.style.transform = `translate(${box.x}px, ${box.y}px) translate(-50%, -50%) scale(${box.across / tag.across})`;
    if (!tag.card)
      lines.push(svg("path", { d: `M${toScreen(at)}L${box.x} ${box.y}`, stroke: colour }));
  }
  leaders.replaceChildren(...lines);
  if (!leaders.isConnected) overlays.names.before(leaders);
  moveNamesOff(
    (box) => isOnMarks(box) || [...boxes, ...triedBoxes()].some((other) => overlap(box, other)),
    named,
  );
}

/** Round the models that are tried elsewhere, with room for the distance over one in hand. */
function triedBoxes() {
  return supposed().flatMap(({ id, at }) => {
    const [base, [x, y]] = [fixtures?.boxes.get(id), toScreen(at)];
    const tape = asking.isHeld ? [{ x, y: y - 42, across: 28, down: 20 }] : [];
    return base ? [{ ...base, x, y }, ...tape] : [];
  });
}

/** Gives a test of whether a box covers any of some marks. @param {PlanMarks[]} all */
function coverOf(all) {
  /** @type {Rings[]} */
  const pieces = all
    .flatMap(({ lit = [] }) =>
      state.plan.pieces.filter(({ id }) => lit.some((each) => each.id === id)),
    )
    .map(({ outline }) => outline.map((ring) => ring.map(toScreen)));
  const closed = (/** @type {Point[]} */ ring) => [...ring, ring[0]];
  const lines = [
    ...pieces.flat().map(closed),
    ...all.flatMap(({ outlines = [] }) =>
      outlines.map(({ corners }) => closed(corners.map(toScreen))),
    ),
    ...all.flatMap(({ strokes = [] }) => strokes.map(({ points }) => points.map(toScreen))),
  ];
  const stops = all.flatMap(({ stops = [] }) => stops.map(({ at }) => toScreen(at)));
  return (/** @type {Box} */ box) =>
    lines.some((line) => crosses(line, box)) ||
    stops.some(([x, y]) => overlap(box, { x, y, across: STOP, down: STOP })) ||
    pieces.some((rings) => encloses(rings, [box.x, box.y]));
}

/** Round its point and within the plan, nearest first. A card's shrinks to fit its card.
 * @param {Tag} tag @param {number[]} room @returns {Box[]} */
function placesFor({ label, across: whole, card }, [width, height]) {
  const across = card ? Math.min(whole, boxOf(card.rings).across - 1) : whole;
  const [x, y] = toScreen(label.at);
  const offsets = card
    ? [0, 1, -1, 2, 3].map((step) => [0, 2 * HALF_HEIGHT * step])
    : LEADS.flatMap((lead) =>
        BEARINGS.map((angle) => {
          const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
          return [
            Math.round(cos) * across + lead * cos,
            -Math.round(sin) * HALF_HEIGHT - lead * sin,
          ];
        }),
      );
  return offsets
    .sort((a, b) => Math.hypot(a[0], a[1]) - Math.hypot(b[0], b[1]))
    .map(([dx, dy]) => ({ x: x + dx, y: y + dy, across, down: HALF_HEIGHT }))
    .filter(
      (box) =>
        box.x > across &&
        box.x < width - across &&
        box.y > HALF_HEIGHT &&
        box.y < height - HALF_HEIGHT,
    );
}
