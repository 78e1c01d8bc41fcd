// Where a model can go, by what way, and who sees it there.
import { numberInput } from "./ask-inputs.js";
import { asking, choose, coordinates, inQuestion, modelId, modelOf } from "./ask-state.js";
import * as say from "./ask-words.js";
import { el } from "./dom.js";
import { patch } from "./state.js";
/** @import { Answer, Asker, Finding, Job, Tool } from "./ask-types.js" */

const allowance = numberInput("Move, in", 6),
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
    async function run(asker) {
      const marked = await asker.marks(question);
      const { answer } = marked;
      const words = [say.heading(title), ...way(answer, "move"), goButton(source, answer)];
      return { words: [...words, say.reasons(answer)], drawn: [marked] };
    }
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
    asking.source ? "Point at or tap the enemy to charge." : "Tap the model that charges.",
  jobs() {
    const [source, target] = [modelId(asking.source), modelId(asking.target)];
    if (!source || !target) return standingJobs();
    const question = { ask: "charge", source, target, allowance: chargeAllowance.value() };
    /** @type {Job["run"]} */
    async function run(asker) {
      const marked = await asker.marks(question);
      const { answer } = marked;
      const words = [say.heading(`${source} charges ${target}`), ...way(answer, "charge")];
      return { words: [...words, say.reasons(answer), say.key(marked.plan)], drawn: [marked] };
    }
    return { main: { run }, ...standingJobs() };
  },
};

/** @param {Answer} answer Of a route or a charge. @param {string} verb */
function way({ legal, cost, length, discards }, verb) {
  /** @type {[string, string][]} */
  const prices =
    discards === undefined
      ? [
          [say.inches(cost), "cost"],
          [say.inches(length), "length"],
        ]
      : [[String(cost ?? "–"), "cost"]];
  return [say.figures([legal ? "yes" : "no", `may ${verb}`, legal ? "good" : "bad"], ...prices)];
}

/** @param {string} id @param {Answer} route */
function goButton(id, { legal, path }) {
  if (!legal || !path?.length || !asking.isPinned) return null;
  const button = el("button", { type: "button" }, `Move ${id} there`);
  button.addEventListener("click", async () => {
    try {
      await patch({ models: { [id]: { at: path.at(-1) } } });
      choose({ target: null, isPinned: false, moved: id });
    } catch (error) {
      button.after(say.refusal(/** @type {Error} */ (error)));
    }
  });
  return button;
}

/** From where it stands, and not from where it is held. @type {(source: string) => Job} */
function reachJob(source) {
  const question = { ask: "reach", source, ...budget(), place: undefined, fields: ["reasons"] };
  return {
    isStill: true,
    async run(asker) {
      const marked = await asker.marks(question);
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
    const { legal, cost, discards } = marked.answer;
    const price = discards === undefined ? `: costs ${say.inches(cost)}` : "";
    const words = [
      say.verdict(legal, `${legal ? "May" : "May not"} move there${price}`),
      !legal && say.reasons(marked.answer),
    ];
    return { words, drawn: [marked] };
  }
  return { ...standingJobs(), route: { run, rest: 60 }, reach: reachJob(source) };
}

/** For the model in hand, or the one just put down. @returns {Record<string, Job>} */
export function standingJobs() {
  const model = modelOf(asking.drag?.id ?? asking.moved);
  if (!model) return {};
  const { id, side } = model,
    at = asking.drag?.at ?? model.at,
    isHeld = !!asking.drag;
  return { stand: { rest: 30, run: (asker) => standing(asker, { id, side, at }, isHeld) } };
}

/** @param {Asker} asker @param {{id: string, side: string | null, at: number[]}} model
 * @param {boolean} isHeld @returns {Promise<Finding>} */
async function standing(asker, { id: source, side, at }, isHeld) {
  const [stand, view] = await asker.answers(
    { ask: "stand", source },
    { ask: "sight_at", source, positions: [at], fields: ["incoming"] },
  );
  const { ids = [], levels, level, visible } = view.incoming ?? {};
  const watchers = /** @type {string[]} */ (ids).flatMap((id, i) => {
    const other = modelOf(id);
    const isWatching = other && visible[0][i] && (!side || other.side !== side);
    return isWatching ? [{ ...other, level: levels[level[0][i]] }] : [];
  });
  const named = watchers.map((each) => `${each.id} (${each.level})`).join(", ");
  const words = [
    say.heading(`${source} at ${coordinates(at.slice(0, at[2] > 0.05 ? 3 : 2))}`),
    stand.error
      ? say.refusal(stand.error)
      : say.verdict(stand.legal, stand.legal ? "May stand there" : "May not stand there"),
    !stand.legal && say.reasons(stand),
    view.error ? say.refusal(view.error) : el("p", {}, `Seen by ${named || "no enemy"}.`),
  ];
  const strokes = watchers.map((each) => ({
    points: [each.at, at],
    colour: each.colour,
    dashed: each.level !== levels[0],
    weight: 0.6,
  }));
  return { words, drawn: isHeld ? [{ plan: { strokes } }] : [] };
}
