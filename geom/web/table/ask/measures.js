// The tape, and who is within a distance.
import { numberInput, tickInput } from "./inputs.js";
import { bySide } from "./objectives.js";
import { standingJobs } from "./standing.js";
import { asking, inQuestion, isOnCards, nextStep } from "./question.js";
import * as say from "./words.js";
/** @import { Job, Tool } from "./types.js" */

/** @type {Tool} */
export const tape = {
  name: "tape",
  title: "Tape",
  needs: "range",
  source: { label: "From", kinds: ["model", "spot"] },
  target: { label: "To", kinds: ["model", "spot", "region"] },
  inputs: [],
  hint: () =>
    nextStep(
      `Tap a model${isOnCards() ? "" : " or any point"} to measure from.`,
      "Point at or tap the other end.",
      "Tap to start again.",
    ),
  jobs() {
    const { source, target, trial } = asking;
    if (!source || !target) return standingJobs();
    const question = { ask: "range", source: inQuestion(source), target: inQuestion(target) };
    /** @type {Job["run"]} */
    const run = async (asker) => {
      const marked = await asker.marks(question);
      const { distance, horizontal, vertical, contact } = marked.answer;
      const words = [
        say.heading(`${source.name} to ${target.name}`, trial),
        say.figures(
          [say.distance(distance), "by the rules"],
          !isOnCards() && [say.inches(horizontal), "from above"],
        ),
        vertical > 0 && say.note(`They differ in height by ${say.inches(vertical)}.`),
        contact && say.verdict(true, isOnCards() ? "On one card" : "In contact"),
        say.reasons(marked.answer),
      ];
      return { words, drawn: [marked] };
    };
    return { main: { run }, ...standingJobs() };
  },
};

const limit = numberInput("Distance", 6),
  inSight = tickInput("Only those in sight");

/** @type {Tool} */
export const radius = {
  name: "radius",
  title: "Radius",
  needs: "within",
  source: { label: "Around", kinds: ["model", "unit", "region", "edge", "spot"] },
  inputs: [limit, inSight],
  hint: () =>
    `Tap a model, ${isOnCards() ? "or a card," : "an objective or any point"} to see who is near it.`,
  jobs() {
    const { source, trial } = asking;
    if (!source) return standingJobs();
    const [distance, sight] = [limit.value(), inSight.value()];
    /** @type {Job["run"]} */
    const run = async (asker) => {
      const question = { ask: "within", source: inQuestion(source), distance, sight };
      const marked = await asker.marks(question);
      const { partly, wholly, distances } = marked.answer;
      const rows = /** @type {string[]} */ (partly).map((id) => [
        id,
        say.distance(distances[id]),
        wholly.includes(id) ? "wholly" : "partly",
      ]);
      const columns = isOnCards() ? 2 : 3;
      const sides = bySide(partly).map(
        ([side, ids]) => /** @type {[string, string]} */ ([String(ids.length), side]),
      );
      const words = [
        say.heading(`Within ${say.distance(distance ?? 0)} of ${source.name}`, trial),
        say.figures([String(partly.length), "within"], ...sides),
        say.table(
          ["Model", "Distance", "Base"].slice(0, columns),
          rows.map((row) => row.slice(0, columns)),
        ),
        say.reasons(marked.answer),
      ];
      return { words, drawn: [marked] };
    };
    return { main: { run }, ...standingJobs() };
  },
};
