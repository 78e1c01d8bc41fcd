// Where a model can go, and the ruling on a move that is tried, of the model or of its unit.
import { state } from "../shell/state.js";
import { arriving, deed, doorButtons, opening } from "./deeds.js";
import { listInput } from "./inputs.js";
import { profileOf } from "./profile.js";
import {
  actorsOf,
  asking,
  enemiesOf,
  floorAt,
  game,
  hasRuleFor,
  hasTag,
  isOnCards,
  modelEnd,
  modelOf,
  putBack,
  squadOf,
} from "./question.js";
import * as say from "./words.js";

/** @import { Answer, Asker, Finding, Job, Question, Trial } from "./types.js" */

const REACH = { colour: "#faeca0", dashed: false, weight: 0.75 };

/** A charge is not among them, since it has a ruling of its own. */
export const manner = listInput("Manner of moving", () => [
  ["", "Ordinary"],
  ...say.named(game().choices.moving.filter((each) => each !== "charge")),
]);

/** A unit goes at the pace of its slowest. The move is from where it stands. @param {string[]} ids */
function orderOf(ids) {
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

/** A flyer's height is for its game to say. @param {Trial} trial */
function goalOf({ id, at }) {
  if (!hasTag(id, "airborne")) return at;
  return state.floor === null ? at.slice(0, 2) : { xy: at.slice(0, 2), near: floorAt(at) };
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

/** A move from card to card is not paid for in inches. @param {Answer} answer */
function price({ legal, cost, discards, actions, reasons }) {
  if (isOnCards()) return legal ? `: costs ${cost}, with ${discards} to discard` : "";
  if (reasons.some((/** @type {Answer} */ each) => each.code === "no-route")) return "";
  return `: costs ${say.inches(cost)}${actions > 1 ? `, in ${actions} actions` : ""}`;
}

/** @param {string} id @param {Answer} route */
const endOf = (id, { path, start, facing }) => ({ id, at: path.at(-1) ?? start, facing });

const moveMade = () => putBack();
const backButton = () => say.button("Put back", "", () => putBack());

/** For a model that is tried elsewhere. A search can be slow, so one for a unit, or one that would
 * hold up the ruling on a target, waits for the pointer to rest. @returns {Record<string, Job>} */
export function trialJobs() {
  const { trial, isHeld, isPinned } = asking;
  if (!trial || !hasRuleFor("route")) return {};
  const actors = actorsOf(trial.id);
  const question = { ask: "route", target: goalOf(trial), ...orderOf(actors) };
  /** @type {Job} */
  const route =
    actors.length > 1
      ? {
          run: (asker) => unitMove(asker, { ...question, ask: "move_unit" }, actors),
          patience: 200,
        }
      : {
          run: (asker) => modelMove(asker, question, trial),
          isMinor: isHeld,
          patience: isHeld && isPinned ? 120 : 0,
        };
  if (isHeld || isOnCards()) return { route };
  return {
    route,
    door: { run: (asker) => shutDoors(asker, question, trial.id, actors.length > 1) },
  };
}

/** @param {Asker} asker @param {Question} question @param {Trial} trial @returns {Promise<Finding>} */
async function modelMove(asker, question, { id, at }) {
  const also = [{ ask: "within", source: id, distance: 0 }, ...coherencyOf(id, { [id]: at })];
  const marked = await asker.marks(question, { also });
  const {
    answer,
    answers: [{ partly: touched = [] }, together],
  } = marked;
  const { legal } = answer;
  const end = legal && !isOnCards() ? endOf(id, answer) : { id, at };
  const foe = hasRuleFor("charge") && enemiesOf(id).find((each) => touched.includes(each));
  const charge = (/** @type {string} */ name) =>
    putBack({ source: modelEnd(id), target: modelEnd(name), isPinned: true, aspect: "charge" });
  const buttons = say.row(
    foe && say.button(`Charge ${foe}`, "primary", () => charge(foe)),
    deed(
      legal ? `Move ${id} there` : "Move it anyway",
      () => arriving([end]),
      moveMade,
      legal && !foe ? "primary" : "",
    ),
    backButton(),
  );
  const how = manner.value() ? ` (${say.spaced(String(manner.value()))})` : "";
  const words = [
    say.verdict(legal, `May ${legal ? "" : "not "}move there${how}${price(answer)}`),
    buttons,
    ...dangers(answer),
    ...outOfCoherency(together),
    say.reasons(answer),
  ];
  return { words, drawn: [marked] };
}

/** @param {Asker} asker @param {Question} question @param {string[]} actors @returns {Promise<Finding>} */
async function unitMove(asker, question, actors) {
  const marked = await asker.marks(question);
  const { moves, coherent, distance } = marked.answer;
  const [{ unit = "" } = {}, may] = [modelOf(actors[0]), moves.length > 0];
  const short = distance >= 0.05 ? `, and stops ${say.inches(distance)} short` : "";
  const words = [
    say.verdict(may, may ? `${unit} may move${short}` : `${unit} gets no nearer`),
    say.row(may && deed(`Move ${unit}`, () => arriving(moves), moveMade, "primary"), backButton()),
    ...dangers(marked.answer),
    !coherent && say.caution("It ends out of coherency."),
    say.reasons(marked.answer),
  ];
  const outlines = moves.map((/** @type {Answer} */ { id, at }) => {
    const { rings: [ring] = [[]], at: home = at } = modelOf(id) ?? {};
    return {
      corners: ring.map((corner) => corner.map((each, axis) => each + at[axis] - home[axis])),
      ...REACH,
    };
  });
  const labels = marked.plan?.labels?.filter((label) => label.of);
  return { words, drawn: [{ ...marked, plan: { ...marked.plan, stops: [], outlines, labels } }] };
}

/** What opening the shut doors on the way would give.
 * @param {Asker} asker @param {Question} question @param {string} id @param {boolean} isUnit
 * @returns {Promise<Finding>} */
async function shutDoors(asker, question, id, isUnit) {
  const tapped = say.row(...doorButtons(null));
  const [open] = await asker.all({ ...question, open_doors: true });
  const { opened, legal } = open;
  if (!opened.length) return { words: [tapped] };
  const [shut] = await asker.all({ ...question, fields: ["legal", "cost"] });
  if (shut.legal && !(legal && open.cost < shut.cost)) return { words: [tapped] };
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
        say.heading(`Where ${source} can reach`),
        say.key(plan),
        say.reasons(answer),
        activation(answer),
      ];
      const labels = plan?.labels?.filter((label) => label.of !== source);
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
