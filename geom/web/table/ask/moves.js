// How a model is to move, where that can take it, and what is said of any move.
import { state } from "../shell/state.js";
import { deed } from "./deeds.js";
import { isOn } from "./cards.js";
import { listInput } from "./inputs.js";
import { profileOf } from "./profile.js";
import { actorsOf, asking, game, hasRuleFor, isOnCards, modelId, squadOf } from "./question.js";
import * as say from "./words.js";

/** @import { Answer, Asker, Finding, Job, Question } from "./types.js" */

export const REACH = { colour: "#faeca0", dashed: false, weight: 0.75 };

/** A charge is not among them, since it has a ruling of its own. */
export const manner = listInput(
  "Manner of moving",
  () => [["", "Ordinary"], ...say.named(game().choices.moving.filter((each) => each !== "charge"))],
  () => modelId(asking.source),
);

/** For a heading. */
export const inManner = () => (manner.value() ? ` (${say.spaced(String(manner.value()))})` : "");

/** A unit goes at the pace of its slowest. The move is from where it stands. @param {string[]} ids */
export function orderOf(ids) {
  const least = (/** @type {"move" | "actions"} */ key) =>
    Math.min(...ids.map((id) => profileOf(id)[key]));
  const actions = isOnCards() ? 1 : least("actions");
  return {
    source: ids[0],
    allowance: least("move"),
    actions,
    manner: manner.value(),
    place: undefined,
  };
}

/** The question of a model's unit, if there is one to ask. @param {string} id @param {unknown} place
 * @returns {Question[]} */
export const coherencyOf = (id, place) =>
  hasRuleFor("coherency") && squadOf(id).length > 1 ? [{ ask: "coherency", unit: id, place }] : [];

/** @param {Answer} [answer] Of `coherency`. */
export function outOfCoherency({ stranded = [], reasons } = {}) {
  return stranded.length
    ? [say.caution(`Out of coherency: ${say.few(stranded)}. ${reasons[0]?.text ?? ""}`)]
    : [];
}

/** @param {Answer} answer Of a move. */
export function dangers({ dangerous = [], rammed = [], fall_damage: fall }) {
  return [
    dangerous.length > 0 && say.caution(`Dangerous: it goes onto ${dangerous.join(", ")}.`),
    rammed.length > 0 && say.caution(`It runs into ${rammed.join(", ")}.`),
    fall > 0 && say.caution(`It falls, for ${fall} damage.`),
  ];
}

/** From where it stands. In a trial it is only a line, under which the shading can be read.
 * @type {(source: string) => Job} */
export function reachJob(source) {
  const question = { ask: "reach", ...orderOf(actorsOf(source)), fields: ["reasons"] };
  const isLine = !!asking.trial && !isOnCards();
  return {
    isStill: true,
    async run(asker) {
      if (!hasRuleFor("reach")) return { words: [] };
      if (isLine) return reachLine(asker, question);
      const marked = await asker.marks(question);
      const { answer, plan } = marked;
      const words = [
        say.heading(`Where ${source} can reach${inManner()}`),
        say.key(plan),
        say.reasons(answer),
        activation(answer),
      ];
      const labels = plan?.labels?.filter(
        (label) => label.of !== source && (!isOnCards() || !isOn(label.of, source)),
      );
      return { words, drawn: [{ ...marked, plan: { ...plan, labels } }] };
    },
  };
}

/** @param {Asker} asker @param {Question} question @returns {Promise<Finding>} */
async function reachLine(asker, question) {
  const [{ outline }] = await asker.all({ ...question, outline: true });
  const strokes = outline.coordinates
    .flat()
    .map((/** @type {number[][]} */ points) => ({ points, ...REACH }));
  return {
    words: [say.key({ legend: [{ name: "its reach", ...REACH }] })],
    drawn: [{ plan: { strokes } }],
  };
}

/** A soldier at the front may activate the Objective. @param {Answer} reach */
function activation({ reasons }) {
  const card = state.scene.regions?.find((each) => each.inactive);
  if (!card || !reasons.some((/** @type {Answer} */ each) => each.code === "may-activate"))
    return null;
  return say.row(
    deed(`Activate ${card.id}`, () => ({ regions: { [card.id]: { inactive: false } } })),
  );
}
