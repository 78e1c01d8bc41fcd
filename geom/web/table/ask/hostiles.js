// Where a hostile, which no player moves, is placed, and whether it closes on its target.
import { state } from "../shell/state.js";
import { cardAt, isOn, roomOn } from "./cards.js";
import { arriving, deed } from "./deeds.js";
import { listInput, numberInput, tickInput } from "./inputs.js";
import { trialJobs } from "./routes.js";
import { weaponOf } from "./profile.js";
import { profile } from "./profile-input.js";
import { asking, choose, game, modelEnd, modelId, modelOf, nextStep, pick } from "./question.js";
import * as say from "./words.js";

/** @import { Job, Pointed, Question, Tool } from "./types.js" */

const NEEDS_A_TARGET = "Tap the soldier that it targets.";

const keyword = listInput("Its card's place text", () => say.named(game().choices.placement ?? []));
const isKeyword = (/** @type {string[]} */ ...names) => names.includes(keyword.value() ?? "");
const WHOLE = { isWhole: true, most: 20 };
const offset = numberInput("By how many", 1, WHOLE, () =>
  isKeyword("beyond", "behind", "beyond-location", "reaction-force"),
);
const [roll, least, most] = ["Your roll", "It stays from", "It stays up to"].map((label) =>
  numberInput(label, "", WHOLE, () => isKeyword("random")),
);
const isHolding = () => state.options.mission === "holding-action";
const closingRoll = numberInput("Its roll", "", WHOLE, isHolding);
const suppressed = tickInput("It is suppressed");

/** @param {string} id */
function isHostile(id) {
  return (
    modelOf(id)?.side ===
    (state.options.hostile_side ?? game().options.properties?.hostile_side.default)
  );
}

/** A hostile is picked, and a soldier becomes its target. @param {Pointed} pointed */
function tap({ id }) {
  if (!id || !modelOf(id)) return;
  if (isHostile(id) || !isHostile(modelId(asking.source) ?? "")) pick(modelEnd(id));
  else choose({ target: modelEnd(id), isPinned: true });
}

/** The question, or else what the player has yet to give.
 * @typedef {(source: string, target: string | null) => Question | string} HostileQuestion */

/** The ruling, with a button that puts the hostile on its card.
 * @param {HostileQuestion} ask @returns {Record<string, Job>} */
function hostileJobs(ask) {
  const id = modelId(asking.source);
  if (!id) return {};
  const question = isHostile(id)
    ? ask(id, modelId(asking.target))
    : `${id} is no hostile. Tap one that is.`;
  if (typeof question === "string") return { main: say.fixed(say.note(question)), ...trialJobs() };
  /** @type {Job["run"]} */
  const run = async (asker) => {
    const marked = await asker.marks(question);
    const { location } = marked.answer;
    const card = cardAt(location);
    const stays = card && isOn(card.id, id);
    const where = card
      ? `card ${location}, ${card.id}`
      : location === null
        ? "no card"
        : `space ${location}, where no card is laid`;
    const move =
      card &&
      !stays &&
      deed(
        `Put ${id} on ${card.id}`,
        () => arriving([{ id, at: roomOn(card, id) }]),
        () => pick(null),
        "primary",
      );
    const words = [
      say.verdict(true, `${id} ${stays ? "stays" : "goes"} on ${where}`),
      !asking.trial &&
        say.row(
          move,
          location === null && deed(`Take ${id} off the track`, () => ({ remove: [id] })),
        ),
      say.reasons(marked.answer),
    ];
    return { words, drawn: [marked] };
  };
  return { main: { run }, ...trialJobs() };
}

/** @type {HostileQuestion} */
function placement(source, target) {
  const question = { ask: "placement", source, keyword: keyword.value(), offset: offset.value() };
  if (isKeyword("in-targeted")) return target ? { ...question, target } : NEEDS_A_TARGET;
  if (!isKeyword("random")) return question;
  const [rolled, ...stays] = [roll, least, most].map((each) => each.value());
  if ([rolled, ...stays].includes(undefined)) return "Type your roll, and those on which it stays.";
  return { ...question, roll: rolled, stays_on: stays };
}

/** @type {HostileQuestion} */
function closing(source, target) {
  if (!target) return NEEDS_A_TARGET;
  if (isHolding() && closingRoll.value() === undefined) return "Type its roll.";
  const { ranges, min_range } = weaponOf(source);
  return {
    ask: "closing",
    source,
    target,
    ranges,
    min_range,
    suppressed: suppressed.value(),
    roll: closingRoll.value(),
  };
}

/** @type {Pick<Tool, "tap" | "source" | "target">} */
const PICKING = {
  tap,
  source: { label: "Hostile", kinds: ["model"] },
  target: { label: "Its target", kinds: ["model"] },
};

/** @type {Tool} */
export const place = {
  name: "place",
  title: "Place",
  needs: "placement",
  ...PICKING,
  inputs: [keyword, offset, roll, least, most],
  hint: () =>
    isHostile(modelId(asking.source) ?? "")
      ? "Choose the place text of its card."
      : "Tap a hostile to place it. Add new ones in Lay out.",
  jobs: () => hostileJobs(placement),
};

/** @type {Tool} */
export const close = {
  name: "close",
  title: "Close",
  needs: "closing",
  ...PICKING,
  inputs: [suppressed, closingRoll, profile],
  hint: () =>
    nextStep(
      "Tap a hostile, to see whether it closes the range.",
      NEEDS_A_TARGET,
      "Tap another hostile.",
    ),
  jobs: () => hostileJobs(closing),
};
