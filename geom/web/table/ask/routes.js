// The ruling on a move that is tried, of a model or of its unit, and the buttons that make it.
import { state } from "../shell/state.js";
import { arriving, deed, doorButtons, opening } from "./deeds.js";
import { numberInput } from "./inputs.js";
import { coherencyOf, dangers, inManner, orderOf, outOfCoherency, REACH } from "./moves.js";
import {
  actorsOf,
  asking,
  enemiesOf,
  floorAt,
  hasRuleFor,
  hasTag,
  isOnCards,
  modelEnd,
  modelId,
  modelOf,
  putBack,
} from "./question.js";
import { boardingButton, hullsFor } from "./transports.js";
import * as say from "./words.js";

/** @import { Answer, Arrival, Asker, Finding, Job, Question, Trial } from "./types.js" */

const FAR = 60; // Inches of a way, along which shut doors are looked for.

const isFlying = () => !isOnCards() && hasTag(modelId(asking.source) ?? "", "airborne");
export const altitude = numberInput("Fly to a height, in", "as it is", {}, isFlying);

/** Unless one is given, a flyer's height is for its game to say. @param {Trial} trial */
function goalOf({ id, at }) {
  if (!hasTag(id, "airborne")) return at;
  const [xy, height] = [at.slice(0, 2), altitude.value()];
  if (height !== undefined) return [...xy, height];
  return state.floor === null ? xy : { xy, near: floorAt(at) };
}

/** @type {(answer: Answer) => boolean} */
const hasNoWay = ({ reasons }) =>
  reasons.some((/** @type {Answer} */ each) => each.code === "no-route");

/** A move from card to card is not paid for in inches. @param {Answer} answer */
function price(answer) {
  const { legal, cost, discards, actions } = answer;
  if (isOnCards()) return legal ? `: costs ${cost}, with ${discards} to discard` : "";
  return hasNoWay(answer)
    ? ""
    : `: costs ${say.inches(cost)}${actions > 1 ? `, in ${actions} actions` : ""}`;
}

/** @param {string} id @param {Answer} route @returns {Arrival} */
const endOf = (id, { path, start, facing }) => ({ id, at: path.at(-1) ?? start, facing });

const moveMade = () => putBack();
const backButton = () => say.button("Put back", "", () => putBack());

/** A search can be slow, so one for a unit, or one that would hold up the ruling on a target, waits
 * for the pointer to rest. @returns {Record<string, Job>} */
export function trialJobs() {
  const { trial, isHeld, isPinned } = asking;
  if (!trial || !hasRuleFor("route")) return {};
  const actors = actorsOf(trial.id);
  const isUnit = actors.length > 1;
  const question = { ask: "route", target: goalOf(trial), ...orderOf(actors) };
  /** @type {Job} */
  const route = {
    run: (asker) => (isUnit ? unitMove : modelMove)(asker, question, trial),
    isMinor: isHeld,
    patience: isUnit ? 200 : isHeld && isPinned ? 120 : 0,
  };
  if (isHeld || isOnCards()) return { route };
  return { route, door: { run: (asker) => shutDoors(asker, question, trial.id, isUnit) } };
}

/** @param {Asker} asker @param {Question} question @param {Trial} trial @returns {Promise<Finding>} */
async function modelMove(asker, question, trial) {
  const { id, isInWall } = trial;
  const at = hasTag(id, "airborne")
    ? [...trial.at.slice(0, 2), altitude.value() ?? trial.at[2]]
    : trial.at;
  const place = { [id]: at };
  const also = [{ ask: "within", source: id, distance: 0, place }, ...coherencyOf(id, place)];
  const marked = await asker.marks(question, { also });
  const [{ partly: touched = [] }, together] = marked.answers;
  const { legal } = marked.answer;
  const outcome = [legal && !isOnCards() ? endOf(id, marked.answer) : { id, at }];
  const foe = hasRuleFor("charge") && enemiesOf(id).find((each) => touched.includes(each));
  const hull = !legal && hullsFor(id).find((each) => touched.includes(each));
  const charge = (/** @type {string} */ name) =>
    putBack({ source: modelEnd(id), target: modelEnd(name), isPinned: true, aspect: "charge" });
  const label = legal ? `Move ${id} there` : "Move it anyway";
  const words = [
    say.verdict(legal, `May ${legal ? "" : "not "}move there${inManner()}${price(marked.answer)}`),
    say.row(
      foe && say.button(`Charge ${foe}`, "primary", () => charge(foe)),
      hull && (await boardingButton(asker, id, hull)),
      (legal || !isInWall) &&
        deed(label, () => arriving(outcome), moveMade, legal && !foe ? "primary" : ""),
      backButton(),
    ),
    ...dangers(marked.answer),
    ...outOfCoherency(together),
    say.reasons(marked.answer),
  ];
  return { words, drawn: [marked], outcome };
}

/** @param {Asker} asker @param {Question} question @param {Trial} trial @returns {Promise<Finding>} */
async function unitMove(asker, question, { id, at }) {
  const also = [{ ask: "stand", source: id, place: { [id]: at } }];
  const marked = await asker.marks({ ...question, ask: "move_unit" }, { also });
  const {
    answer,
    answers: [stand],
  } = marked;
  const moves = /** @type {Arrival[]} */ (answer.moves);
  const [unit, may] = [modelOf(id)?.unit, moves.length > 0];
  const short = answer.distance >= 0.05 ? `, and stops ${say.inches(answer.distance)} short` : "";
  const isTaken = stand.legal === false && hasNoWay(answer);
  const reasons = answer.reasons.filter(
    (/** @type {Answer} */ { code }) => !isTaken || code !== "no-route",
  );
  const words = [
    say.verdict(
      may,
      may
        ? `${unit} may move${inManner()}: costs up to ${say.inches(answer.cost)}${short}`
        : `${unit} gets no nearer`,
    ),
    say.row(may && deed(`Move ${unit}`, () => arriving(moves), moveMade, "primary"), backButton()),
    ...dangers(answer),
    !answer.coherent && say.caution("It ends out of coherency."),
    isTaken && say.note(`Nobody can stand at that very place. ${stand.reasons[0].text}`),
    say.reasons({ ...answer, reasons }),
  ];
  const stops = [{ at, colour: REACH.colour, cross: true }];
  const labels = marked.plan?.labels?.filter((label) => label.of);
  return { words, drawn: [{ ...marked, plan: { ...marked.plan, stops, labels } }], outcome: moves };
}

/** What opening the shut doors on the way would give.
 * @param {Asker} asker @param {Question} question @param {string} id @param {boolean} isUnit
 * @returns {Promise<Finding>} */
async function shutDoors(asker, question, id, isUnit) {
  const nothing = { words: [say.row(...doorButtons(null))] };
  const through = { ...question, open_doors: true };
  const [open] = await asker.all(through);
  const { legal } = open;
  const mayLieBeyond = !legal && !hasNoWay(open) && state.plan.openings.some((each) => !each.open);
  const actions = Math.ceil(FAR / Number(question.allowance));
  const [{ opened }] = mayLieBeyond
    ? await asker.all({ ...through, actions, fields: ["opened"] })
    : [open];
  if (!opened.length) return nothing;
  const [shut] = await asker.all({ ...question, fields: ["legal", "cost"] });
  if (shut.legal && !(legal && open.cost < shut.cost)) return nothing;
  const [names, them] = [opened.join(" and "), opened.length > 1 ? "them" : "it"];
  const gives = `If ${id} opens ${them}, it may ${legal ? "" : "still not "}move there${price(open)}.`;
  const both = () => ({ ...opening(opened), ...arriving([endOf(id, open)]) });
  const words = [
    say.caution(`${names} ${opened.length > 1 ? "are" : "is"} shut. ${gives}`),
    ...(legal ? dangers(open) : []),
    say.row(
      legal && !isUnit && deed(`Open ${them} and move`, both, moveMade, "primary"),
      deed(`Open ${names}`, () => opening(opened)),
    ),
  ];
  return { words };
}
