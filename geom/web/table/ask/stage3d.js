// The same table and ruling in 3D. Nothing is fetched or drawn for it while the plan is shown.
import { createViewer } from "../../viewer/viewer.js";
import { SAME_FLOOR } from "../plan/frames.js";
import { call, latest } from "../shell/api.js";
import { asking, choose, modelId } from "./question.js";
import { refusal } from "./words.js";
import { byId, el } from "../shell/dom.js";
import { emit, on, state } from "../shell/state.js";

/** @import { Marks } from "../../viewer/types.js" */
/** @import { Viewer } from "../../viewer/viewer.js" */
/** @import { Drawn } from "./types.js" */

const HELP = "The table in 3D. Drag or use the arrow keys to turn it. Plus and minus zoom.";
const WAIST = 0.8; // Inches above a floor, at which its walls are cut.

/** Gives the function to call when the marks have changed. @param {() => Drawn[]} drawn */
export function startStage3d(drawn) {
  const canvas = el("canvas", { role: "img", tabIndex: 0, ariaLabel: HELP });
  const trouble = el("div", { className: "trouble" });
  const zoom = el("button", { type: "button" }, "Zoom to ruling"),
    whole = el("button", { type: "button" }, "Whole table");
  const buttons = el("div", { className: "framing" }, zoom, whole);
  byId("view-3d").append(canvas, buttons, trouble);
  /** @type {Viewer | undefined} */
  let viewer;

  function mark() {
    if (asking.is3d) viewer?.mark(merged(drawn()));
  }

  const load = latest(async () => {
    if (!asking.is3d) return;
    try {
      viewer ??= createViewer(canvas, { onPick: (id) => id && emit("tap", { id }) });
      const { sceneId: scene, game, options } = state;
      await viewer.show(await call("POST", "/meshes", { scene, game: game ?? undefined, options }));
      trouble.replaceChildren();
      mark();
    } catch (error) {
      trouble.replaceChildren(refusal(/** @type {Error} */ (error)));
    }
  });

  zoom.addEventListener("click", () => viewer?.frame(extentOf(merged(drawn()))));
  whole.addEventListener("click", () => viewer?.frame());
  on("scene", () => load());
  on("ask", mark);
  on("floor", mark);
  on("stage", ({ name }) => {
    choose({ is3d: name === "3d" });
    load();
  });
  return mark;
}

/** Every part of a set of marks is a list. @param {Drawn[]} drawn @returns {Marks} */
function merged(drawn) {
  /** @type {Record<string, unknown[]>} */
  const all = { ends: [modelId(asking.source)].filter(Boolean), cuts: floorCuts() };
  for (const [part, list] of drawn.flatMap((each) => Object.entries(each["3d"] ?? {})))
    all[part] = [...(all[part] ?? []), ...list];
  return all;
}

/** What is over the chosen floor is cut away, as on the plan. */
function floorCuts() {
  const { floor, plan } = state;
  if (floor === null) return [];
  return plan.pieces.flatMap(({ id, floors, on_floor, bounds }) => {
    const shown = floors.findLast((z, index) => !index || z < floor + SAME_FLOOR) ?? floor;
    const isOver = floors.some((z) => z > shown) || (!on_floor && bounds[0][2] > floor);
    return isOver ? [{ id, above: (on_floor ? shown : floor) + WAIST }] : [];
  });
}

/** Some room round the lines and labels, or nothing if there are none. @param {Marks} marks */
function extentOf({ strokes = [], labels = [] }) {
  const points = [...strokes.flatMap((each) => each.points), ...labels.map((each) => each.at)];
  if (!points.length) return undefined;
  return points.flatMap(([x, y, z]) => [
    [x - 1, y - 1, z - 1],
    [x + 1, y + 1, z + 1],
  ]);
}
