// What pointing, tapping and dragging on the table mean to the tool in hand.
import { call, latest } from "../shell/api.js";
import { asking, choose, hold, modelId, modelOf, spotAt } from "./question.js";
import { toolInHand } from "./tools.js";
import { byId } from "../shell/dom.js";
import { emit, on, scenePath, state } from "../shell/state.js";
/** @import { End, EndChoice, Tool } from "./types.js" */

/** @typedef {{at?: number[], id: string | null}} Pointed */
/** @typedef {{id: string, at: number[], snap: number}} Held */

export function followPointer() {
  on("point", (pointed) => state.mode === "ask" && point(toolInHand(), pointed));
  on("tap", (pointed) => state.mode === "ask" && tap(toolInHand(), pointed));
  on("tap", bringRulingIntoView);
  followDrags();
}

/** On a phone, the ruling shares a scrolling sheet with the inputs. */
function bringRulingIntoView() {
  if (state.mode === "ask") byId("sheet").scrollTo(0, 0);
}

/** The end that is pointed at, if the tool takes one of that kind.
 * @param {Pointed} pointed @param {EndChoice} [choice] @returns {End | null} */
function endAt({ at, id }, choice) {
  if (id && modelOf(id)) {
    if (choice?.kinds.includes("model")) return { kind: "model", name: id };
    return null;
  }
  return at && choice?.kinds.includes("spot") ? spotAt(at) : null;
}

/** @param {Tool} tool @param {Pointed} pointed */
function point(tool, pointed) {
  const target = endAt(pointed, tool.target);
  if (!asking.source || asking.isPinned || asking.drag || !target) return;
  if (target.name !== asking.source.name && target.name !== asking.target?.name) choose({ target });
}

/** The first tap picks the source and the second the target. A third starts again, if it can.
 * @param {Tool} tool @param {Pointed} pointed */
function tap(tool, pointed) {
  const [source, target] = [endAt(pointed, tool.source), endAt(pointed, tool.target)];
  const isTarget = asking.source && target && target.name !== asking.source.name;
  if (isTarget && !(asking.isPinned && source)) choose({ target, isPinned: true, moved: null });
  else if (source) choose({ source, target: null, isPinned: false, moved: null });
}

function followDrags() {
  /** @type {object | null} Stands for the drag that is under way. */
  let gesture = null;
  /** @type {Held | undefined} */
  let newest;

  const settle = latest(
    /** @type {(during: object, held: Held) => Promise<void>} */
    async (during, held) => {
      const { id, at: drag, snap } = held;
      const body = { model: id, drag, near: state.floor ?? undefined, snap: snap || undefined };
      const { at } = await call("POST", scenePath("/settle"), body);
      if (during !== gesture) return;
      const changes = { drag: { id, at }, isSettling: held !== newest };
      if (asking.drag) hold(changes);
      else choose({ ...changes, ...picked(toolInHand(), id) });
    },
  );
  on("drag", (held) => {
    if (!gesture) bringRulingIntoView();
    gesture ??= {};
    newest = held;
    if (!asking.isSettling) hold({ isSettling: true });
    settle(gesture, held).catch((error) => emit("trouble", error));
  });
  on("drop", ({ id }) => {
    gesture = null;
    choose({ drag: null, isSettling: false, moved: id });
  });
}

/** A dragged model becomes the source, unless a ruling is being followed.
 * @param {Tool} tool @param {string} id */
function picked(tool, id) {
  const isFree = tool.name === "move" || (!asking.source && !tool.source?.none);
  if (state.mode !== "ask" || !tool.source || !isFree || modelId(asking.source) === id) return {};
  return {
    source: /** @type {End} */ ({ kind: "model", name: id }),
    target: null,
    isPinned: false,
  };
}
