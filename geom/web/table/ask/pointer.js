// What pointing, tapping and dragging on the table mean to the tool in hand.
import { ARROWS, STEP } from "../edit/keys.js";
import { dragOf } from "../edit/moving.js";
import { distance, encloses } from "../plan/frames.js";
import { pixelsPerInch, surface } from "../plan/view.js";
import { byId } from "../shell/dom.js";
import { emit, on, state } from "../shell/state.js";
import {
  actorsOf,
  asking,
  choose,
  isOnCards,
  modelEnd,
  modelId,
  modelOf,
  pick,
  putBack,
  spotAt,
} from "./question.js";
import { toolInHand } from "./tools.js";
import { shownAt, trialDrag, tryAt } from "./trials.js";

/** @import { Hit } from "../plan/picking.js" */
/** @import { End, EndChoice, Pointed, Tool } from "./types.js" */

const NEAR = 10; // Pixels from an objective's edge that are on it.

/** What the plan's pointer does while asking. */
export const askingGestures = {
  /** @param {Hit} hit */
  tap: ({ at, id, door }) => emit("tap", { at, id, door }),
  /** @param {Hit} hit */
  pickUp({ at, id }) {
    const [model, tool] = [modelOf(id), toolInHand()];
    if (!model || !tool.source) return null;
    bringRulingIntoView();
    if (tool.places) return tool.places(model.id) ? dragOf(actorsOf(model.id), at) : null;
    const isInRuling = [asking.source, asking.isPinned ? asking.target : null]
      .map(modelId)
      .includes(id);
    if (!isInRuling && (tool.tap || !asking.source)) pick(modelEnd(model.id));
    else if (!asking.isPinned) choose({ target: null });
    return trialDrag(model, at);
  },
};

export function followPointer() {
  on("point", (pointed) => state.mode === "ask" && point(toolInHand(), pointed));
  surface.addEventListener("pointerleave", () => {
    if (state.mode === "ask" && toolInHand().tap) point(toolInHand(), { id: null });
  });
  on("tap", (pointed) => {
    if (state.mode !== "ask") return;
    const tool = toolInHand();
    (tool.tap ?? ((each) => tap(tool, each)))(pointed);
    bringRulingIntoView();
  });
  on("deed", () => {
    bringRulingIntoView();
    if (byId("ruling").querySelector(":focus-visible")) surface.focus(); // Its button is about to go.
  });
  surface.addEventListener("keydown", nudge);
  addEventListener("keydown", ({ key }) => key === "Escape" && asking.trial && putBack());
}

/** On a phone, the ruling shares a scrolling sheet with the inputs. */
function bringRulingIntoView() {
  for (const id of ["sheet", "details"]) byId(id).scrollTo(0, 0);
}

/** The arrow keys try the picked model a step further. @param {KeyboardEvent} event */
function nudge(event) {
  const [way, model] = [ARROWS[event.key], modelOf(modelId(asking.source))];
  if (state.mode !== "ask" || !way || !model) return;
  event.preventDefault();
  event.stopPropagation();
  const step = event.shiftKey ? STEP.shift : STEP.plain;
  tryAt({ id: model.id, at: way.map((each, axis) => shownAt(model)[axis] + step * each) });
}

/** The end that is pointed at, if the tool takes one of that kind.
 * @param {Pointed} pointed @param {EndChoice} [choice] @returns {End | null} */
function endAt({ at, id }, choice) {
  if (id && modelOf(id)) return choice?.kinds.includes("model") ? modelEnd(id) : null;
  if (!at || !choice) return null;
  const near = NEAR / pixelsPerInch();
  const region = state.plan.regions.find(
    ({ kind, card, rings }) =>
      (isOnCards() ? card && encloses(rings, at) : kind === "objective") &&
      (encloses(rings, at) || rings[0].some((corner) => distance(corner, at) < near)),
  );
  if (region && choice.kinds.includes("region")) return { kind: "region", name: region.id };
  return choice.kinds.includes("spot") && !isOnCards() ? spotAt(at) : null;
}

/** @param {Tool} tool @param {Pointed} pointed */
function point(tool, pointed) {
  if (!asking.source || asking.isPinned || asking.trial) return;
  const found = endAt(pointed, tool.target);
  const isTarget = found && found.name !== asking.source.name && (tool.isTarget?.(found) ?? true);
  const target = isTarget ? found : tool.tap ? null : asking.target;
  if (target?.name !== asking.target?.name) choose({ target });
}

/** The first tap picks the source and the second the target. A third starts again, if it can.
 * @param {Tool} tool @param {Pointed} pointed */
function tap(tool, pointed) {
  const [source, target] = [endAt(pointed, tool.source), endAt(pointed, tool.target)];
  const isTarget = asking.source && target && target.name !== asking.source.name;
  if (isTarget && !(asking.isPinned && source)) choose({ target, isPinned: true, moved: null });
  else if (source) pick(source);
}
