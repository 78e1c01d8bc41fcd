// Draws a ruling's marks on the plan, as the server gives them.
import { el, svg } from "./dom.js";
import { labels as overlay, layers, pathOf, toScreen } from "./plan.js";
import { on, state } from "./state.js";
/** @import { Drape, PlanMarks } from "./ask-types.js" */

const STOP = 0.16; // Inches from the middle of a cross or a ring to its edge.
const LABEL = { height: 20, letter: 7.2, margin: 12, lift: 14, rows: [0, -1, 2, -2, 3] }; // Pixels.

/** @type {Set<MarkLayer>} */
const every = new Set();
on("view", placeLabels);

/** One set of marks, which is replaced whole. */
export class MarkLayer {
  #under = svg("g", { class: "drapes" });
  #over = svg("g", { class: "lines" });
  #words = el("div", { ariaHidden: "true" });
  /** @type {{at: number[], element: HTMLElement, width: number}[]} */
  labels = [];

  constructor() {
    layers.under.append(this.#under);
    layers.over.append(this.#over);
    overlay.append(this.#words);
    every.add(this);
  }

  /** @param {PlanMarks[]} all */
  show(all) {
    this.#under.replaceChildren(...all.flatMap(({ drape }) => (drape ? cells(drape) : [])));
    this.#over.replaceChildren(...all.flatMap(lines));
    this.labels = all
      .flatMap((marks) => marks.labels ?? [])
      .filter(({ text }) => !state.plan.models.some((model) => model.id === text))
      .map(({ at, text, colour }) => {
        const element = el("span", { className: "mark-label" }, text);
        element.style.borderColor = colour;
        return { at, element, width: text.length * LABEL.letter + LABEL.margin };
      });
    this.#words.replaceChildren(...this.labels.map((label) => label.element));
    placeLabels();
  }

  /** @param {string} freshness */
  setFreshness(freshness) {
    for (const each of [this.#under, this.#over, this.#words]) each.dataset.freshness = freshness;
  }
}

/** Each goes above its point, or in the nearest row with room. Widths are guessed, since measuring
 * them would lay the page out again for every answer. */
function placeLabels() {
  /** @type {{x: number, y: number, width: number}[]} */
  const taken = [];
  for (const { at, element, width } of [...every].flatMap((layer) => layer.labels)) {
    const [x, y] = toScreen(at);
    const room = LABEL.rows
      .map((row) => ({ x, y: y - LABEL.lift + row * LABEL.height, width }))
      .find((a) =>
        taken.every(
          (b) => Math.abs(a.y - b.y) >= LABEL.height || 2 * Math.abs(a.x - b.x) >= width + b.width,
        ),
      );
    element.hidden = !room;
    if (!room) continue;
    taken.push(room);
    element.style.transform = `translate(${room.x}px, ${room.y}px) translate(-50%, -100%)`;
  }
}

/** @type {(points: number[][]) => string} */
const through = (points) => `M${points.map(([x, y]) => `${x} ${y}`).join("L")}`;

/** A line with a dark edge, so that it shows on any ground.
 * @param {string} d @param {{colour: string, dashed?: boolean, weight?: number}} pen */
function line(d, { colour, dashed, weight = 1 }) {
  const dashes = dashed ? "7 5" : "none";
  return [
    svg("path", { d, class: "edge", "stroke-width": 2 * weight + 2, "stroke-dasharray": dashes }),
    svg("path", { d, stroke: colour, "stroke-width": 2 * weight, "stroke-dasharray": dashes }),
  ];
}

/** @param {PlanMarks} marks */
function lines({ lit = [], outlines = [], strokes = [], stops = [] }) {
  const pieces = lit.flatMap(({ id, colour }) => {
    const piece = state.plan.pieces.find((each) => each.id === id);
    return piece ? line(pathOf(piece.outline), { colour }) : [];
  });
  return [
    ...pieces,
    ...outlines.flatMap((each) => [
      svg("path", { d: pathOf([each.corners]), class: "tint", fill: each.colour }),
      ...line(pathOf([each.corners]), each),
    ]),
    ...strokes.flatMap((each) => line(through(each.points), each)),
    ...stops.flatMap(({ at: [x, y], colour, cross }) => {
      const [r, w] = [STOP, 2 * STOP];
      const d = cross
        ? `M${x - r} ${y - r}l${w} ${w}m0 ${-w}l${-w} ${w}`
        : `M${x - r} ${y}a${r} ${r} 0 1 0 ${w} 0a${r} ${r} 0 1 0 ${-w} 0`;
      return line(d, { colour });
    }),
  ];
}

/** One path for each class, in which a run of cells along a row is one rectangle.
 * @param {Drape} drape */
function cells({ cell, places, classes, legend }) {
  const paths = legend.map(() => "");
  for (let first = 0, next = 1; first < classes.length; first = next++) {
    const [x, y] = [places[3 * first], places[3 * first + 1]];
    while (
      classes[next] === classes[first] &&
      places[3 * next + 1] === y &&
      Math.abs(places[3 * next] - x - (next - first) * cell) < cell / 2
    )
      next++;
    const width = (next - first) * cell;
    paths[classes[first]] += `M${x - cell / 2} ${y - cell / 2}h${width}v${cell}h${-width}z`;
  }
  return paths.map((d, i) => svg("path", { d, fill: legend[i].colour }));
}
