// Whom a template hits where it is aimed, and the odds once the dice are counted.
import { ALL_ROUND, lacksPriority, shotOf } from "./attacks.js";
import { listInput, numberInput } from "./inputs.js";
import { traitsOf } from "./profile.js";
import { profile } from "./profile-input.js";
import { standingJobs } from "./standing.js";
import { asking, game, hasRuleFor, inQuestion, isFriend, modelId, nextStep } from "./question.js";
import * as say from "./words.js";

/** @import { Answer, Asker, Job, Tool } from "./types.js" */

const SIZE = { isPositive: true };
const kind = listInput("Shape", () => [
  ["blast", "Blast"],
  ["teardrop", "Flame"],
  ["beam", "Beam"],
  ...Object.entries(game().choices.templates).map(described),
]);
const isKind = (/** @type {string[]} */ ...kinds) => kinds.includes(kind.value() ?? "");
const radius = numberInput("Radius, in", 2, SIZE, () => isKind("blast")),
  length = numberInput("Length, in", 8, SIZE, () => isKind("teardrop", "beam")),
  width = numberInput("Width, in", 3, SIZE, () => isKind("teardrop")),
  hitChance = numberInput("Chance to hit, %", 50, { most: 100 });

/** One of the book's own. @type {(named: [string, Answer]) => [string, string]} */
function described([name, { blast, teardrop }]) {
  const size = blast
    ? `: blast of radius ${blast} in`
    : teardrop
      ? `: flame, ${teardrop.join(" by ")} in`
      : "";
  return [name, name + size];
}

function shape() {
  if (isKind("blast")) return { blast: radius.value() };
  if (isKind("teardrop")) return { teardrop: [length.value(), width.value()] };
  return isKind("beam") ? { beam: length.value() } : kind.value();
}

/** @type {Tool} */
export const template = {
  name: "template",
  title: "Template",
  needs: "template",
  source: { label: "Shooter", kinds: ["model"] },
  target: { label: "Aim at", kinds: ["model", "spot"] },
  inputs: [kind, radius, length, width, hitChance, profile],
  hint: () =>
    nextStep(
      "Tap the model that fires.",
      "Point at or tap a model or a point to aim at.",
      "Tap a point to aim there, or a model to start again.",
    ),
  jobs() {
    const [source, { target, trial }] = [modelId(asking.source), asking];
    if (!source || !target) return standingJobs();
    const { shot_traits, template_traits } = game().choices;
    const weapon = traitsOf(source, [...shot_traits, ...template_traits]);
    const aimed = { source, target: inQuestion(target), shape: shape(), weapon };
    const chance = hitChance.value();
    /** @type {Job["run"]} */
    const main = async (asker) => {
      const [marked, bar] = await Promise.all([
        asker.marks({ ask: "template", ...aimed }),
        target.kind === "model" && barTo(asker, source, target.name),
      ]);
      const words = [
        say.heading(`${source} aims at ${target.name}`, trial),
        bar && say.caution(bar),
        ...hits(marked.answer),
      ];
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

/** Why a shot at a model is not allowed, if it is not. A template at a point has its own warnings.
 * @param {Asker} asker @param {string} source @param {string} target */
async function barTo(asker, source, target) {
  const [shot, targets] = shotOf(source, target);
  const lobs = hasRuleFor("indirect") ? [{ ...shot, ask: "indirect" }] : [];
  const [direct, picks, lob] = await asker.answers({ ...shot, arc: ALL_ROUND }, targets, ...lobs);
  if (lob && traitsOf(source, game().choices.template_traits).includes("indirect"))
    return lob.allowed === false
      ? `Indirect fire at ${target} is not allowed. ${lob.reasons[0].text}`
      : "";
  const isOutranked = direct.allowed && lacksPriority(source, target, picks);
  if (!isOutranked && direct.allowed !== false) return "";
  const why = isOutranked ? `Priority goes to ${say.few(picks.priority)}.` : direct.reasons[0].text;
  const mayLob = lob?.allowed && isKind("blast") && !isFriend(source, target);
  return `A direct shot at ${target} is not allowed. ${why}${mayLob ? ` An indirect weapon could fire, at ${say.signed(lob.modifier)}.` : ""}`;
}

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
