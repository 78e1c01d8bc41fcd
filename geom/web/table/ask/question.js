// What the player is asking about. Each tool reads it, and "ask" is emitted when it changes.
import { floorInView } from "../edit/changes.js";
import { unitOf } from "../edit/selection.js";
import { rounded } from "../plan/frames.js";
import { emit, find, floorShown, state } from "../shell/state.js";
/** @import { Arrival, Aspect, End, Game, Trial } from "./types.js" */

export const asking = {
  /** The name of the tool in hand. */
  tool: "play",
  /** @type {End | null} */
  source: null,
  /** @type {End | null} */
  target: null,
  /** Whether the target was chosen, and so no longer follows the pointer. */
  isPinned: false,
  /** @type {Aspect | null} The attack on the target that is on show. With null, the likeliest. */
  aspect: null,
  /** Whether the picked model's whole unit acts. */
  isUnit: false,
  /** Whether the tool in hand lets it. */
  hasUnits: true,
  /** @type {Trial | null} A model that is tried at another place. The table has not changed. */
  trial: null,
  /** Whether that model is still in hand. */
  isHeld: false,
  /** Whether it has gone on from `trial.at`, to a place not yet known. */
  isSettling: false,
  /** @type {{of: string, moves: Arrival[]} | null} What the button for a trial's place would do. */
  outcome: null,
  /** @type {string | null} The model that was last put down, until something else is picked. */
  moved: null,
  /** @type {string | null} The door that was last tapped. */
  door: null,
  is3d: false,
  /** @type {Game[]} */
  games: [],
};

/** @param {Partial<typeof asking>} [changes] With none, an input of a tool has changed. */
export function choose(changes = {}) {
  Object.assign(asking, changes);
  emit("ask");
}

/** For the model in hand going on, which is too frequent to renew the whole panel for.
 * @param {Partial<Pick<typeof asking, "trial" | "outcome" | "isSettling">>} changes */
export function hold(changes) {
  Object.assign(asking, changes);
  emit("held");
}

/** Ends a trial. The model is shown where it stands. @param {Partial<typeof asking>} [changes] */
export function putBack(changes = {}) {
  emit("put-back");
  choose({ trial: null, outcome: null, isHeld: false, isSettling: false, ...changes });
}

/** Once the trial's move has been ruled on. */
export const outcome = () =>
  asking.outcome?.of === String(asking.trial?.at) ? asking.outcome.moves : null;

/** Where rulings suppose that models are: as the trial's move would leave them. @returns {Arrival[]} */
export const supposed = () => outcome() ?? (asking.trial ? [asking.trial] : []);

/** @param {string} id */
export const supposedOf = (id) => supposed().find((each) => each.id === id);

/** All that an answer depends on, of the table and its rules. */
export function tableNow() {
  const { session, sceneId, revision, options } = state;
  return [session.started, sceneId, revision, floorShown(), game().name, options];
}

/** As a question's `place`. @param {Arrival[]} moves */
export const placeOf = (moves) =>
  moves.length
    ? Object.fromEntries(moves.map(({ id, at, facing }) => [id, { at, facing }]))
    : undefined;

/** Starts again. @param {End | null} source */
export function pick(source) {
  putBack({ source, target: null, isPinned: false, aspect: null, moved: null, door: null });
}

/** @type {(name: string) => End} */
export const modelEnd = (name) => ({ kind: "model", name });

/** The game that rules: the one chosen here, or else the table's own. */
export const game = () =>
  asking.games.find(({ name }) => name === (state.game || state.scene.game)) ?? asking.games[0];

/** @param {string} question */
export const hasRuleFor = (question) => game().questions.includes(question);

/** Whether the game is played on cards, where inches, heights and scenery count for nothing. */
export const isOnCards = () => game().measured_in === "cards";

export const models = () => state.plan.models;

/** @param {string | null | undefined} id */
export const modelOf = (id) => models().find((model) => model.id === id);

/** @type {(end: End | null) => string | null} */
export const modelId = (end) => (end?.kind === "model" ? end.name : null);

/** @type {(id: string, tag: string) => boolean} */
export const hasTag = (id, tag) => [find(id)?.item.tags].flat().includes(tag);

/** With no side, a model's only friends are its unit. @param {string} id @param {string} other */
export function isFriend(id, other) {
  const [one, two] = [id, other].map(
    (each) => find(each)?.item.side ?? find(each)?.item.unit ?? each,
  );
  return one === two;
}

/** The living ones, on the table. @param {string} id */
export const enemiesOf = (id) =>
  models().flatMap((other) => (other.casualty || isFriend(id, other.id) ? [] : [other.id]));

/** The model, and then the rest of its unit that are alive on the table. @param {string} id */
export function squadOf(id) {
  return [id, ...unitOf(id).filter((each) => each !== id && modelOf(each)?.casualty === false)];
}

/** Its unit's name, if a question can go by that: two sides may have a unit of one name.
 * @param {string} id @returns {string | undefined} */
export function unitNameOf(id) {
  const { unit, side } = find(id)?.item ?? { id };
  const isShared =
    find(unit) || state.scene.models?.some((each) => each.unit === unit && each.side !== side);
  return isShared ? undefined : unit;
}

/** Those who act when this model is picked. @param {string} id */
export const actorsOf = (id) =>
  asking.isUnit && asking.hasUnits && !isOnCards() && !modelOf(id)?.casualty ? squadOf(id) : [id];

/** @type {(at: number[]) => string} */
export const coordinates = (at) => at.map((each) => each.toFixed(1)).join(", ");

/** The hint for a tool with two ends, by how many of them are chosen.
 * @type {(none: string, one: string, both: string) => string} */
export const nextStep = (none, one, both) => (!asking.source ? none : asking.isPinned ? both : one);

/** The height of the floor that is drawn at a point. @param {number[]} at */
export const floorAt = (at) => floorInView(at, [], floorShown()).near;

/** The place that is drawn at a point of the plan. @type {(at: number[]) => End} */
export function spotAt([x, y]) {
  const xy = [x, y].map(rounded);
  return { kind: "spot", name: `(${coordinates(xy)})`, xy, near: floorAt(xy) };
}

/** An end, as a question gives it. @param {End} end */
export function inQuestion({ kind, name, xy, near }) {
  if (kind === "spot") return near ? { xy, near } : xy;
  return kind === "edge" ? { edge: name } : name;
}
