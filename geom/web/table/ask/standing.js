// Whether a model may stand where it is held or was put down, and who sees it there.
import { trialJobs } from "./routes.js";
import { asking, coordinates, isOnCards, modelOf, models, supposedOf } from "./question.js";
import * as say from "./words.js";
import { el } from "../shell/dom.js";
import { state } from "../shell/state.js";

/** @import { Answer, Asker, Finding, Job } from "./types.js" */
/** @import { Model } from "../plan/types.js" */

const WATCHING = { colour: "#9dff7a", dashed: false };
const ANYWHERE = 1000; // Inches. `within` then lists every model that is in play.

/** @returns {Record<string, Job>} */
export function standingJobs() {
  const { trial, moved } = asking;
  const model = modelOf(trial?.id ?? moved);
  if (!model || !(trial || state.selection.includes(model.id))) return {};
  const placed = { ...model, at: supposedOf(model.id)?.at ?? model.at };
  const stand = {
    isMinor: true,
    run: (/** @type {Asker} */ asker) => standing(asker, placed, !!trial),
  };
  return { stand, ...(state.mode === "ask" && trialJobs()) };
}

/** @param {Asker} asker @param {Model} model @param {boolean} isHeld @returns {Promise<Finding>} */
async function standing(asker, model, isHeld) {
  const { id: source, at } = model;
  const [stand, view, inPlay] = await asker.answers(
    { ask: "stand", source },
    { ask: "sight_at", source, positions: [at], fields: ["incoming"] },
    { ask: "within", source, distance: ANYWHERE, fields: ["partly"] },
  );
  const error = view.error ?? inPlay.error;
  const enemies = error ? [] : watchers(model, view.incoming, inPlay.partly);
  const named = enemies.map(({ id, level }) => `${id} (${level})`).join(", ");
  const words = [
    say.heading(
      isOnCards() ? source : `${source} at ${coordinates(at.slice(0, at[2] > 0.05 ? 3 : 2))}`,
    ),
    stand.error
      ? say.refusal(stand.error)
      : say.verdict(stand.legal, stand.legal ? "May stand there" : "May not stand there"),
    say.reasons(stand.legal ? { warnings: stand.warnings } : stand),
    error ? say.refusal(error) : el("p", {}, `Seen by ${named || "no enemy"}.`),
  ];
  const outlines = enemies.map(({ rings }) => ({ corners: rings[0], ...WATCHING }));
  const plan = { outlines, legend: [{ name: `sees ${source}`, ...WATCHING }] };
  const barred = stand.legal === false ? [await asker.marks({ ask: "stand", source })] : [];
  if (!isHeld || !enemies.length) return { words, drawn: barred };
  return { words: [...words, say.key(plan)], drawn: [...barred, { plan }] };
}

/** Those of other sides that see a model, each with the level of its sight.
 * @param {Model} model @param {Answer} incoming @param {string[]} inPlay */
function watchers({ side }, { ids, levels, level: [level], visible: [visible] }, inPlay) {
  return models()
    .filter((other) => inPlay.includes(other.id) && (!side || other.side !== side))
    .filter(({ id }) => visible[ids.indexOf(id)])
    .map((other) => ({ ...other, level: levels[level[ids.indexOf(other.id)]] }));
}
