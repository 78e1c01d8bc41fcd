// The cards of a game that is played on a track of them.
import { between, distance, encloses } from "../plan/frames.js";
import { boundsOf } from "../edit/selection.js";
import { state } from "../shell/state.js";
import { models } from "./question.js";
import * as say from "./words.js";

/** @import { Region } from "../plan/types.js" */

const SHARES = [0.5, 0.25, 0.75, 0.37, 0.63]; // Of a card, at which a model may be put.

const cards = () => state.plan.regions.filter(({ card }) => card);

/** @param {Region} card */
const modelsOn = ({ rings }) => models().filter(({ at }) => encloses(rings, at));

/** @param {number | null} location */
export const cardAt = (location) => cards().find(({ card }) => card?.location === location);

/** What is printed on each, and who is on it. */
export function cardsJob() {
  const rows = cards()
    .sort((a, b) => Number(a.card?.location) - Number(b.card?.location))
    .map((each) => [
      `${each.card?.location}\u00a0${each.id}`,
      each.card?.lines.join(", ") ?? "",
      modelsOn(each)
        .map(({ id }) => id)
        .join(", "),
    ]);
  return say.fixed(
    say.table(["Card", "Costs and keywords", "On it"], rows) ??
      say.note("This table has no cards."),
  );
}

/** The point on a card that is furthest from the other models. @param {Region} card @param {string} id */
export function roomOn(card, id) {
  const [low, high] = boundsOf(card.rings[0]);
  const others = modelsOn(card).filter((each) => each.id !== id);
  const room = (/** @type {number[]} */ at) =>
    Math.min(2, ...others.map((each) => distance(each.at, at)));
  return SHARES.flatMap((y) =>
    SHARES.map((x) => [between(low, high, x)[0], between(low, high, 0.7 * y)[1], 0]),
  )
    .filter((at) => encloses(card.rings, at))
    .sort((a, b) => room(b) - room(a))[0];
}

/** @type {(card: string | null, id: string) => boolean} */
export const isOn = (card, id) =>
  cards().some((each) => each.id === card && modelsOn(each).some((model) => model.id === id));
