// Fog of war: what a model, a unit or a side sees of the whole table.
import { NAMES } from "./ends.js";
import { numberInput } from "./inputs.js";
import { standingJobs } from "./standing.js";
import { asking, inQuestion, models } from "./question.js";
import * as say from "./words.js";

/** @import { Area, End, Job, Tool } from "./types.js" */

const THICKEST = 0.42; // The veil's opacity where nothing is seen.

const range = numberInput("Range, in", "any", { isPositive: true }),
  height = numberInput("Target height, in", "trooper", { isPositive: true });

/** @type {Tool} */
export const fog = {
  name: "fog",
  title: "Fog",
  needs: "viewshed",
  source: { label: "Seen by", kinds: ["side", "unit", "model", "region"] },
  inputs: [range, height],
  needsInches: true,
  hint: () =>
    asking.source
      ? "Drag a model, and the fog follows it."
      : "Tap a model to see what it sees, or choose a whole side.",
  jobs() {
    const { source, trial } = asking;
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
      const plan = { ...marked.plan, areas: veiled(marked.plan?.areas ?? []) };
      const words = [
        say.heading(`What ${source.name} sees`, trial),
        say.figures([say.percent(marked.answer.share_seen), "of the places to stand are seen"]),
        say.key(plan),
        say.reasons(marked.answer),
      ];
      return { words, drawn: [{ ...marked, plan }] };
    };
    return { main: { run }, ...standingJobs() };
  },
};

/** Each level adds a veil to those before it. @param {Area[]} areas From seen to unseen. */
function veiled(areas) {
  const levels = areas.filter(({ name }) => name !== "dead ground");
  const thickness = (/** @type {number} */ level) =>
    THICKEST * (Math.max(level, 0) / (levels.length - 1));
  return areas.map((area, level) => {
    if (!levels.includes(area)) return { ...area, opacity: THICKEST };
    const opacity = 1 - (1 - thickness(level)) / (1 - thickness(level - 1));
    return { ...area, colour: "#dfe6f0", opacity, inKey: thickness(level) };
  });
}

/** A side that shares its name with something else is given as its models. @param {End} end */
function observers(end) {
  const others = [...NAMES.region(), ...NAMES.model(), ...NAMES.unit()];
  if (end.kind !== "side" || !others.includes(end.name)) return inQuestion(end);
  return models().flatMap(({ id, side }) => (side === end.name ? [id] : []));
}
