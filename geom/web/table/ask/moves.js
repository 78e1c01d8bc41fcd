// Where a model can go and by what way, and whether it may charge.
import { numberInput } from "./inputs.js";
import { standingJobs } from "./standing.js";
import { asking, choose, inQuestion, modelId, modelOf, nextStep } from "./question.js";
import * as say from "./words.js";
import { attempt, el } from "../shell/dom.js";
import { existing, patch } from "../shell/state.js";

/** @import { Answer, Job, Tool } from "./types.js" */

const allowance = numberInput("Move allowance", 6),
  actions = numberInput("Actions", 1, { min: "1", step: "1" }),
  chargeAllowance = numberInput("Charge, in", 8);

export const allowanceInputs = [allowance.element, actions.element];

const budget = () => ({ allowance: allowance.value(), actions: actions.value() });

/** @type {Tool} */
export const move = {
  name: "move",
  title: "Move",
  needs: "reach",
  source: { label: "Mover", kinds: ["model"] },
  target: { label: "To", kinds: ["spot", "region"] },
  inputs: allowanceInputs,
  hint: () =>
    asking.source
      ? "Drag it, or point at or tap where it should go."
      : "Tap or drag a model to see where it can go.",
  jobs() {
    const source = modelId(asking.source);
    if (asking.drag || !source) return movingJobs();
    if (!asking.target) return { reach: reachJob(source), ...movingJobs() };
    const question = { ask: "route", source, target: inQuestion(asking.target), ...budget() };
    const title = `${source} to ${asking.target.name}`;
    /** @type {Job["run"]} */
    const run = async (asker) => {
      const marked = await asker.marks(question);
      const { answer } = marked;
      const words = [say.heading(title), way(answer, "move"), goButton(source, answer)];
      return { words: [...words, say.reasons(answer)], drawn: [marked] };
    };
    return { main: { run }, reach: reachJob(source) };
  },
};

/** @type {Tool} */
export const charge = {
  name: "charge",
  title: "Charge",
  needs: "charge",
  source: { label: "Charger", kinds: ["model"] },
  target: { label: "Target", kinds: ["model"] },
  inputs: [chargeAllowance.element],
  hint: () =>
    nextStep(
      "Tap the model that charges.",
      "Point at or tap the enemy to charge.",
      "Drag a model to try it elsewhere, or tap one to start again.",
    ),
  jobs() {
    const [source, target, drag] = [modelId(asking.source), modelId(asking.target), asking.drag];
    if (!source || !target) return standingJobs();
    const question = { ask: "charge", source, target, allowance: chargeAllowance.value() };
    /** @type {Job["run"]} */
    async function run(asker) {
      const marked = await asker.marks(question);
      const { answer } = marked;
      const words = [say.heading(`${source} charges ${target}`, drag), way(answer, "charge")];
      return { words: [...words, say.reasons(answer), say.key(marked.plan)], drawn: [marked] };
    }
    return { main: { run }, ...standingJobs() };
  },
};

/** A move from card to card is not paid for in inches. @param {Answer} answer */
function price({ cost, discards }) {
  return discards === undefined ? say.inches(cost) : `${cost}, with ${discards} to discard`;
}

/** @param {Answer} answer Of a route or a charge. @param {string} verb */
function way(answer, verb) {
  const { legal, cost, discards } = answer;
  const verdict = say.yesOrNo(legal, `may ${verb}`);
  if (discards === undefined) return say.figures(verdict, [say.inches(cost), "cost"]);
  return say.figures(verdict, [String(cost), "cost"], [String(discards), "to discard"]);
}

/** @param {string} id @param {Answer} route */
function goButton(id, { legal, waypoints, path = waypoints }) {
  if (!legal || !path.length || !asking.isPinned) return null;
  const [x, y, near] = path.at(-1);
  async function go() {
    await patch(() => ({ models: { [existing(id).item.id]: { drag: [x, y], near } } }));
    choose({ target: null, isPinned: false, moved: id });
  }
  const button = el("button", { class: "primary" }, `Move ${id} there`);
  button.addEventListener("click", () => attempt(button, go));
  return button;
}

/** From where it stands, and not from where it is held. @type {(source: string) => Job} */
function reachJob(source) {
  const question = { ask: "reach", source, ...budget(), place: undefined, fields: ["reasons"] };
  return {
    isStill: true,
    async run(asker) {
      const marked = await asker.marks(question, { near: modelOf(source)?.at[2] });
      const words = [say.heading(`Where ${source} can reach`), say.key(marked.plan)];
      const plan = { ...marked.plan, labels: marked.plan?.drape ? [] : marked.plan?.labels };
      return { words: [...words, say.reasons(marked.answer)], drawn: [{ ...marked, plan }] };
    },
  };
}

/** For a model in hand: its reach, its route, and how it stands. @returns {Record<string, Job>} */
export function movingJobs() {
  if (!asking.drag) return standingJobs();
  const { id: source, at } = asking.drag;
  const question = { ask: "route", source, target: at, ...budget(), place: undefined };
  /** @type {Job["run"]} */
  async function run(asker) {
    const marked = await asker.marks(question);
    const { legal } = marked.answer;
    const words = [
      say.verdict(legal, `${legal ? "May" : "May not"} move there: costs ${price(marked.answer)}`),
      !legal && say.reasons(marked.answer),
    ];
    return { words, drawn: [marked] };
  }
  return { ...standingJobs(), route: { run, isMinor: true }, reach: reachJob(source) };
}
