// Draws a ruling's marks on the plan, as the server gives them.
import { el, svg } from "../shell/dom.js";
import { paintedAreas } from "./areas.js";
import { showLabels } from "./mark-labels.js";
import { layers, labels as overlay, pathOf } from "../plan/view.js";
import { state } from "../shell/state.js";

/** @import { PlanMarks } from "./types.js" */

const STOP = 0.16; // Inches from the middle of a cross or a ring to its edge.

/** One set of marks, which is replaced whole. */
export class MarkLayer {
  #under = svg("g", { class: "areas" });
  #over = svg("g", { class: "lines" });
  #words = el("div", { ariaHidden: "true" });

  constructor() {
    layers.under.append(this.#under);
    layers.over.append(this.#over);
    overlay.append(this.#words);
  }

  /** @param {PlanMarks[]} all */
  show(all) {
    this.#under.replaceChildren(...all.flatMap(shaded));
    const outlines = distinct(all.flatMap((marks) => marks.outlines ?? []));
    this.#over.replaceChildren(...outlines.flatMap(shape), ...all.flatMap(lines));
    showLabels(this.#words, distinct(all.flatMap((marks) => marks.labels ?? [])), all);
  }

  /** @param {boolean} isStale */
  fade(isStale) {
    for (const each of [this.#under, this.#over, this.#words])
      each.classList.toggle("stale", isStale);
  }
}

/** Only one set of marks at a time has a circle. @param {PlanMarks} marks */
function shaded({ areas = [], circle }) {
  const painted = paintedAreas(areas, "plan");
  if (!circle) return painted;
  const [cx, cy] = circle.at;
  const clip = svg("clipPath", { id: "shaded" }, svg("circle", { cx, cy, r: circle.radius }));
  return [clip, svg("g", { "clip-path": "url(#shaded)" }, ...painted)];
}

/** Several answers may mark the same zone. @template T @param {T[]} marks */
function distinct(marks) {
  return [...new Map(marks.map((mark) => [JSON.stringify(mark), mark])).values()];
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

/** @param {{corners: number[][], colour: string, dashed: boolean}} outline */
function shape(outline) {
  const d = pathOf([outline.corners]);
  return [svg("path", { d, class: "tint", fill: outline.colour }), ...line(d, outline)];
}

/** @param {PlanMarks} marks */
function lines({ lit = [], strokes = [], stops = [] }) {
  const pieces = lit.flatMap(({ id, colour }) => {
    const piece = state.plan.pieces.find((each) => each.id === id);
    return piece ? line(pathOf(piece.outline), { colour }) : [];
  });
  return [
    ...pieces,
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
