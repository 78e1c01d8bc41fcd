// Fog of war: what a model, a unit or a side sees of the whole table.
import { NAMES, numberInput } from "./inputs.js";
import { standingJobs } from "./standing.js";
import { asking, inQuestion, models } from "./question.js";
import * as say from "./words.js";

/** @import { End, Job, Tool } from "./types.js" */

const range = numberInput("Range", null, { placeholder: "any" }),
  height = numberInput("Target height, in", null, { placeholder: "trooper" });

/** @type {Tool} */
export const fog = {
  name: "fog",
  title: "Fog",
  needs: "viewshed",
  source: { label: "Seen by", kinds: ["side", "unit", "model", "region"] },
  inputs: [range.element, height.element],
  hint: () =>
    asking.source
      ? "Drag a model, and the fog follows it."
      : "Tap a model to see what it sees, or choose a whole side.",
  jobs() {
    const { source, drag } = asking;
    if (!source) return standingJobs();
    const question = {
      ask: "viewshed",
      source: observers(source),
      range: range.value(),
      height: height.value(),
      fields: ["share_seen", "warnings"],
    };
    /** @type {Job["run"]} */
    const run = async (asker) => {
      const marked = await asker.marks(question);
      const words = [
        say.heading(`What ${source.name} sees`, drag),
        say.figures([say.percent(marked.answer.share_seen), "of the places to stand are seen"]),
        say.key(marked.plan),
        say.reasons(marked.answer),
      ];
      return { words, drawn: [marked] };
    };
    return { main: { run }, ...standingJobs() };
  },
};

/** A side that shares its name with something else is given as its models. @param {End} end */
function observers(end) {
  const others = [...NAMES.region(), ...NAMES.model(), ...NAMES.unit()];
  if (end.kind !== "side" || !others.includes(end.name)) return inQuestion(end);
  return models().flatMap(({ id, side }) => (side === end.name ? [id] : []));
}
