// May the models be set up where they are?
import { textInput } from "./inputs.js";
import { asking, models } from "./question.js";
import * as say from "./words.js";

/** @import { Job, Marked, Tool } from "./types.js" */

const manner = textInput("Special arrival, such as infiltrate", "");

/** @type {Tool} */
export const deploy = {
  name: "deploy",
  title: "Deploy",
  needs: "deploy",
  source: { label: "Check", kinds: ["side", "unit", "model"], none: "Every unit" },
  inputs: [manner.element],
  hint: () => "Drag a misplaced model into its zone.",
  /** @returns {Record<string, Job>} */
  jobs() {
    const [sources, how, drag] = [checked(), manner.value(), asking.drag];
    /** @type {Job["run"]} */
    async function run(asker) {
      /** @type {Marked[]} */
      const drawn = [];
      for (const source of sources)
        drawn.push(await asker.marks({ ask: "deploy", source, manner: how }));
      const answers = drawn.map((each) => each.answer);
      const isLegal = answers.every((each) => each.legal);
      const words = [
        say.heading("Deployment", drag),
        say.figures(say.yesOrNo(isLegal, "legal"), [
          String(answers.flatMap((each) => each.misplaced).length),
          "misplaced",
        ]),
        say.reasons(...answers.filter((each) => isLegal || !each.legal)),
      ];
      return { words, drawn };
    }
    return sources.length ? { main: { run } } : {};
  },
};

/** The units to ask about. A model with no unit stands for itself. */
function checked() {
  const { source } = asking;
  if (source && source.kind !== "side") return [source.name];
  const chosen = models().filter(({ side }) => !source || side === source.name);
  return [...new Set(chosen.map(({ id, unit }) => unit ?? id))];
}
