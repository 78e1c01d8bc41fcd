// What the player is asking about. Each tool reads it, and "ask" is emitted when it changes.
import { emit, state } from "../shell/state.js";
/** @import { End, Game } from "./types.js" */

export const asking = {
  /** The name of the tool in hand. */
  tool: "sight",
  /** @type {End | null} */
  source: null,
  /** @type {End | null} */
  target: null,
  /** Whether the target was chosen, and so no longer follows the pointer. */
  isPinned: false,
  /** @type {{id: string, at: number[]} | null} A model in hand, and where it would be put down. */
  drag: null,
  /** Whether the model in hand has gone on from `drag.at`, to a place not yet known. */
  isSettling: false,
  /** @type {string | null} The model that was last dragged, until something else is picked. */
  moved: null,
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
 * @param {Partial<Pick<typeof asking, "drag" | "isSettling">>} changes */
export function hold(changes) {
  Object.assign(asking, changes);
  emit("held");
}

/** The game that rules: the one chosen here, or else the table's own. */
export const game = () =>
  asking.games.find(({ name }) => name === (state.game || state.scene.game)) ?? asking.games[0];

export const models = () => state.plan.models;

/** @param {string | null | undefined} id */
export const modelOf = (id) => models().find((model) => model.id === id);

/** @type {(end: End | null) => string | null} */
export const modelId = (end) => (end?.kind === "model" ? end.name : null);

/** @type {(at: number[]) => string} */
export const coordinates = (at) => at.map((each) => each.toFixed(1)).join(", ");

/** The hint for a tool with two ends, by how many of them are chosen.
 * @type {(none: string, one: string, both: string) => string} */
export const nextStep = (none, one, both) => (!asking.source ? none : asking.isPinned ? both : one);

/** A point of the plan, on the floor that is shown. @type {(at: number[]) => End} */
export function spotAt([x, y]) {
  const xy = [x, y].map((each) => Math.round(each * 100) / 100);
  return { kind: "spot", name: `(${coordinates(xy)})`, xy, near: state.floor };
}

/** An end, as a question gives it. @param {End} end */
export function inQuestion({ kind, name, xy, near }) {
  if (kind === "spot") return near ? { xy, near } : xy;
  return kind === "edge" ? { edge: name } : name;
}
