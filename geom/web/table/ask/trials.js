// Trying a model at another place, by a drag or a tap. Rulings suppose that it is there, and the
// table changes only by a button.
import { carry } from "../plan/drawing.js";
import { distance, rounded, SAME_FLOOR } from "../plan/frames.js";
import { showDistance } from "../plan/tape.js";
import { pixelsPerInch } from "../plan/view.js";
import { call, latest } from "../shell/api.js";
import { emit, on, scenePath, state, update } from "../shell/state.js";
import { isWithin } from "../edit/selection.js";
import { MODEL_SNAP } from "../edit/moving.js";
import {
  asking,
  choose,
  floorAt,
  hasTag,
  hold,
  isOnCards,
  modelId,
  modelOf,
  putBack,
  supposed,
} from "./question.js";

/** @import { Drag } from "../plan/pointer.js" */
/** @import { Model, Point } from "../plan/types.js" */

/** @typedef {{id: string, at: Point, snap?: number, near?: number, isMove?: boolean}} Held */

const REST = 90; // Milliseconds.

/** @type {{id: string, home: string, newest: Held} | null} The trial that is under way. */
let current = null;
/** @type {Map<string, Point>} Where the models of the trial are shown. */
const ends = new Map();
let resting = 0;

export function followTrials() {
  on("put-back", () => {
    for (const id of ends.keys()) carry(id, null);
    ends.clear();
    current = null;
    showDistance(null);
  });
  on("outcome", (moves) => {
    hold({ outcome: { of: String(asking.trial?.at), moves } });
    showEnds();
  });
  on("scene", () => current && homeOf(current.id) !== current.home && !asking.isHeld && putBack());
  // A drag that does move its model is a trial for as long as it lasts.
  on("drag", (held) =>
    tryAt(
      { ...held, isMove: true, near: state.floor === null ? undefined : floorAt(held.at) },
      true,
    ),
  );
  on("drop", ({ id }) => putBack({ moved: id }));
}

/** A model in hand is under the pointer. Otherwise each is where rulings suppose that it is. */
function showEnds() {
  if (!current) return;
  const moves = asking.isHeld || asking.isSettling ? [current.newest] : supposed();
  for (const id of ends.keys()) if (!moves.some((each) => each.id === id)) carry(id, null);
  ends.clear();
  for (const { id, at } of moves) {
    ends.set(id, at);
    carry(id, at);
  }
}

/** Those whose bounds hold a point, and that have several floors. @param {Point} at */
const housesAt = (at) =>
  state.plan.pieces.filter(({ floors, bounds }) => floors.length && isWithin(at, bounds));

/** A base that is across a wall comes to rest on the floor above, which the plan does not show.
 * @param {Point} at @param {number | undefined} near */
function onFloorDrawn(at, near) {
  if (near === undefined) return at;
  const isAbove = housesAt(at).some(({ floors }) =>
    floors.some((z) => z > near + SAME_FLOOR && Math.abs(at[2] - z) < SAME_FLOOR / 10),
  );
  return isAbove ? [at[0], at[1], near] : at;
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

/** Asks the server where the model would come to rest, against a wall or on a floor. */
const settle = latest(async () => {
  const [trial, held] = [current, current?.newest];
  if (!held) return;
  const { id, at: drag, snap, near } = held;
  const body = { model: id, drag, near, snap: snap || undefined };
  const settled = await call("POST", scenePath("/settle"), body);
  const at = held.isMove ? settled.at : onFloorDrawn(settled.at, near);
  if (trial !== current || (held !== current?.newest && !asking.isSettling)) return;
  const isSettling = held !== current?.newest;
  (asking.trial ? hold : choose)({ trial: { id, at, isInWall: at !== settled.at }, isSettling });
  showEnds();
});

function settleNow() {
  clearTimeout(resting);
  const trial = current;
  settle().catch((error) => {
    if (trial !== current) return; // It has ended, and its drop has said what there is to say.
    putBack();
    emit("trouble", error);
  });
}

/** On the floor that is drawn there, unless it has a `near`. On open ground, a model in hand is
 * ruled on under the pointer, and settles once that rests. It saves half of a drag's requests.
 * @param {Held} held */
export function tryAt(held, isHeld = false) {
  const { id, at } = held;
  if (current && current.id !== id) putBack();
  current ??= { id, home: homeOf(id), newest: held };
  current.newest = { near: floorAt(at), ...held };
  const isOnGround =
    !(current.newest.near ?? modelOf(id)?.at[2]) && !housesAt(at).length && !hasTag(id, "airborne");
  if (isHeld && asking.isHeld && asking.trial && isOnGround) {
    clearTimeout(resting);
    resting = setTimeout(settleNow, REST);
    hold({ trial: { id, at }, isSettling: false });
  } else {
    if (asking.isHeld !== isHeld) choose({ isHeld, isSettling: true });
    else if (!asking.isSettling) hold({ isSettling: true });
    settleNow();
  }
  showEnds();
}

/** Where a model is shown. @param {Model} model */
export const shownAt = ({ id, at }) => ends.get(id) ?? at;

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
      if (current) tryAt({ ...current.newest });
    },
    cancel: () => putBack(),
  };
}
