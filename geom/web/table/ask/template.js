// Whom a template hits where it is aimed, and the odds once the dice are counted.
import { listInput, numberInput, textInput } from "./inputs.js";
import { standingJobs } from "./standing.js";
import { asking, inQuestion, modelId, nextStep } from "./question.js";
import * as say from "./words.js";

/** @import { Answer, Job, Tool } from "./types.js" */

const radius = numberInput("Radius, in", 2),
  length = numberInput("Length, in", 8),
  width = numberInput("Width, in", 3),
  name = textInput("Name in the book", "FT"),
  hitChance = numberInput("Chance to hit, %", 50, { max: "100" });

/** @type {Record<string, {title: string, inputs: {element: HTMLElement}[], shape: () => unknown}>} */
const SHAPES = {
  blast: { title: "Blast", inputs: [radius], shape: () => ({ blast: radius.value() }) },
  teardrop: {
    title: "Flame",
    inputs: [length, width],
    shape: () => ({ teardrop: [length.value(), width.value()] }),
  },
  beam: { title: "Beam", inputs: [length], shape: () => ({ beam: length.value() }) },
  named: { title: "Named", inputs: [name], shape: name.value },
};
const sizes = [radius, length, width, name];

/** @param {string} kind */
function showSizes(kind) {
  for (const each of sizes) each.element.hidden = !SHAPES[kind].inputs.includes(each);
}

const titles = Object.entries(SHAPES).map(([kind, { title }]) => [kind, title]);
const kind = listInput("Shape", Object.fromEntries(titles), showSizes);
showSizes(kind.value());

/** @type {Tool} */
export const template = {
  name: "template",
  title: "Template",
  needs: "template",
  source: { label: "Shooter", kinds: ["model"] },
  target: { label: "Aim at", kinds: ["model", "spot"] },
  inputs: [kind, ...sizes, hitChance].map((each) => each.element),
  hint: () =>
    nextStep(
      "Tap the model that fires.",
      "Point at or tap a model or a point to aim at.",
      "Tap a point to aim there, or a model to start again.",
    ),
  jobs() {
    const [source, { target, drag }] = [modelId(asking.source), asking];
    if (!source || !target) return standingJobs();
    const aimed = { source, target: inQuestion(target), shape: SHAPES[kind.value()].shape() };
    const chance = hitChance.value();
    /** @type {Job["run"]} */
    const main = async (asker) => {
      const marked = await asker.marks({ ask: "template", ...aimed });
      const words = [say.heading(`${source} aims at ${target.name}`, drag), ...hits(marked.answer)];
      return { words, drawn: [marked] };
    };
    /** @type {Job["run"]} */
    const odds = async (asker) => {
      const [answer] = await asker.answers({
        ask: "odds",
        ...aimed,
        hit_chance: chance && chance / 100,
      });
      return { words: [say.heading("Odds, with the dice"), ...chances(answer)] };
    };
    return { main: { run: main }, odds: { run: odds, isMinor: true }, ...standingJobs() };
  },
};

/** @param {Answer} answer */
function hits(answer) {
  const { hits, shielded_by: shieldedBy, coverage } = answer;
  const rows = [...new Set([...hits, ...Object.keys(shieldedBy)])].map((id) => [
    id,
    hits.includes(id) ? "hit" : `shielded by ${shieldedBy[id].join(", ")}`,
    say.percent(coverage[id] ?? 0),
  ]);
  return [
    say.figures([String(hits.length), "hit, if it lands on target"]),
    say.table(["Model", "Result", "Base under it"], rows),
    say.reasons(answer),
  ];
}

/** @param {Answer} answer */
function chances({ error, chance, warnings }) {
  if (error) return [say.refusal(error)];
  const rows = Object.entries(chance).map(([id, share]) => [id, say.percent(share)]);
  return [
    say.table(["Model", "Chance of being hit"], rows) ?? say.note("Nobody can be hit."),
    say.reasons({ warnings }),
  ];
}
