// How a shaded area is painted: as a tint, or in stripes or dots, through which another shows.
import { pathOf, pixelsPerInch } from "../plan/view.js";
import { svg } from "../shell/dom.js";
import { on } from "../shell/state.js";

/** @import { Area } from "./types.js" */

const TILE = 7; // Pixels.
const USUAL_OPACITY = 0.36;
const MOTIFS = {
  hatched: () => svg("path", { d: `M0 ${TILE}L${TILE} 0`, stroke: "#ff8a3d", "stroke-width": 1.1 }),
  dotted: () => svg("circle", { cx: 2, cy: 2, r: 1.3, fill: "#ff5fd2" }),
};

/** One of each for the plan, which is in inches, and one for a key, which is in pixels.
 * @param {"plan" | "key"} where */
const patterns = (where) =>
  Object.entries(MOTIFS).map(([look, motif]) =>
    svg(
      "pattern",
      { id: `${look}-${where}`, width: TILE, height: TILE, patternUnits: "userSpaceOnUse" },
      motif(),
    ),
  );
const onPlan = patterns("plan");
const defs = svg("defs", {}, ...onPlan, ...patterns("key"));
document.body.append(svg("svg", { class: "patterns" }, defs));

on("view", () => {
  const scale = 1 / pixelsPerInch();
  for (const each of onPlan) each.setAttribute("patternTransform", `scale(${scale} ${-scale})`);
});

/** @param {Area} area @param {"plan" | "key"} where */
export function paintedArea({ rings, colour, look = "", opacity = USUAL_OPACITY }, where) {
  const paint =
    look in MOTIFS
      ? { fill: `url(#${look}-${where})`, stroke: colour }
      : { fill: colour, "fill-opacity": opacity };
  return svg("path", { d: pathOf(rings), ...paint });
}
