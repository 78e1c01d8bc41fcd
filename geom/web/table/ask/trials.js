// Trying a model at another place, by a drag or a tap. Rulings suppose that it is there, and the
// table changes only by a button.
import { carry } from "../plan/drawing.js";
import { distance, rounded, SAME_FLOOR } from "../plan/frames.js";
import { showDistance } from "../plan/tape.js";
import { pixelsPerInch } from "../plan/view.js";
import { call, latest } from "../shell/api.js";
import { emit, on, scenePath, state, update } from "../shell/state.js";
import { MODEL_SNAP } from "../edit/moving.js";
import { asking, choose, floorAt, hold, isOnCards, modelId, modelOf, putBack } from "./question.js";

/** @import { Drag } from "../plan/pointer.js" */
/** @import { Model, Point } from "../plan/types.js" */

/** @typedef {{id: string, at: Point, snap?: number, near?: number}} Held */

/** @type {{id: string, home: string, newest: Held} | null} The trial that is under way. */
let current = null;

export function followTrials() {
  on("put-back", () => {
    if (current) carry(current.id, null);
    current = null;
    showDistance(null);
  });
  on("scene", () => current && homeOf(current.id) !== current.home && !asking.isHeld && putBack());
  // A drag that does move its model is a trial for as long as it lasts.
  on("drag", (held) =>
    tryAt({ ...held, near: state.floor === null ? undefined : floorAt(held.at) }, true),
  );
  on("drop", ({ id }) => putBack({ moved: id }));
}

/** @param {string} id */
const homeOf = (id) => String(modelOf(id)?.at);

/** With no floor chosen, the plan shows that of the model that is picked. */
export function showFloorOfPicked() {
  const model = modelOf(current?.id ?? modelId(asking.source));
  const z = state.mode === "ask" && model && !isOnCards() ? model.at[2] : 0;
  update({
    pickedFloor: Math.max(0, ...state.plan.floors.filter((floor) => floor < z + SAME_FLOOR)),
  });
}

const settle = latest(
  /** @type {(trial: typeof current, held: Held) => Promise<void>} */
  async (trial, held) => {
    const { id, at: drag, snap, near } = held;
    const body = { model: id, drag, near, snap: snap || undefined };
    const { at } = await call("POST", scenePath("/settle"), body);
    if (trial !== current) return;
    const changes = { trial: { id, at }, isSettling: held !== current?.newest };
    if (!asking.isHeld && !changes.isSettling) carry(id, at);
    if (asking.trial) hold(changes);
    else choose(changes);
  },
);

/** On the floor that is drawn there, unless it has a `near`. @param {Held} held */
export function tryAt(held, isHeld = false) {
  const { id } = held;
  if (current && current.id !== id) putBack();
  current ??= { id, home: homeOf(id), newest: held };
  if (asking.isHeld !== isHeld || !asking.isSettling)
    asking.isHeld === isHeld ? hold({ isSettling: true }) : choose({ isHeld, isSettling: true });
  current.newest = { near: floorAt(held.at), ...held };
  carry(id, held.at);
  settle(current, current.newest).catch((error) => emit("trouble", error));
}

/** Where a model is shown. @param {Model} model */
export const shownAt = ({ id, at }) => (current?.id === id ? current.newest.at : at);

/** @param {Model} model @param {Point} from Where it is picked up. @returns {Drag} */
export function trialDrag(model, from) {
  const [start] = [shownAt(model), model.at].sort((a, b) => distance(a, from) - distance(b, from));
  return {
    move(to, isFree) {
      const at = to.map((value, axis) => +(start[axis] + rounded(value - from[axis])).toFixed(3));
      tryAt({ id: model.id, at, snap: isFree ? 0 : rounded(MODEL_SNAP / pixelsPerInch()) }, true);
      showDistance([model.at, at]);
    },
    drop() {
      showDistance(null);
      if (asking.trial && !asking.isSettling) carry(model.id, asking.trial.at);
      choose({ isHeld: false });
    },
    cancel: () => putBack(),
  };
}
