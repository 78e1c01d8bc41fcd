// How a shaded area is painted: as a tint, or in stripes or dots, through which another shows.
import { pathOf, pixelsPerInch } from "../plan/view.js";
import { svg } from "../shell/dom.js";
import { on } from "../shell/state.js";

/** @import { Area } from "./types.js" */

const TILE = 7; // Pixels.
const OF_BANDS = 0.45; // Their opacity.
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

/** Those with no look or opacity of their own are bands: each hides the last, and all are faint.
 * @param {Area[]} areas @param {"plan" | "key"} where */
export function paintedAreas(areas, where) {
  const painted = (/** @type {Area} */ { rings, colour, look, opacity, inKey = opacity }) =>
    svg("path", {
      d: pathOf(rings),
      fill: look ? `url(#${look}-${where})` : colour,
      stroke: look && colour,
      "fill-opacity": where === "key" ? inKey : opacity,
    });
  const bands = areas.filter(({ look, opacity }) => !look && opacity === undefined);
  const others = areas.filter(
    (each) => !bands.includes(each) && each.rings.length && each.opacity !== 0,
  );
  const faint = bands.length ? [svg("g", { opacity: OF_BANDS }, ...bands.map(painted))] : [];
  return [...faint, ...others.map(painted)];
}
