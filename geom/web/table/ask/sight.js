// Can this model see and shoot that one?
import { numberInput } from "./inputs.js";
import { allowanceInputs, movingJobs } from "./moves.js";
import { asking, modelId } from "./question.js";
import * as say from "./words.js";
import { el } from "../shell/dom.js";

/** @import { Answer, Job, Tool } from "./types.js" */

const weaponRange = numberInput("Weapon range", null, { placeholder: "not set" });

/** @type {Tool} */
export const sight = {
  name: "sight",
  title: "Sight",
  needs: "sight",
  source: { label: "Shooter", kinds: ["model"] },
  target: { label: "Target", kinds: ["model"] },
  inputs: [weaponRange.element, ...allowanceInputs],
  hint() {
    if (!asking.source) return "Tap the model that is looking, and then its target.";
    if (!asking.target) return `Now point at or tap the model that ${asking.source.name} looks at.`;
    return asking.isPinned
      ? "Drag a model to try it elsewhere, or tap one to start again."
      : "Tap the target to keep it, or drag a model to try it elsewhere.";
  },
  jobs: () => ({ ...rulingJobs(), ...movingJobs() }),
};

/** @returns {Record<string, Job>} */
function rulingJobs() {
  const [source, target] = [modelId(asking.source), modelId(asking.target)];
  if (!source || !target) return {};
  const pair = { source, target },
    { drag } = asking,
    range = weaponRange.value();
  const ranges = range === undefined ? undefined : { weapon: range };
  const also = [
    { ask: "shot", ...pair, ranges },
    { ask: "range", ...pair },
  ];
  return {
    main: {
      async run(asker) {
        const marked = await asker.marks({ ask: "sight", ...pair }, { also });
        const [shot, measured] = marked.answers;
        const words = [
          say.heading(`${source} → ${target}`, drag),
          ...ruling(marked.answer, shot, measured),
          say.key(marked.plan),
        ];
        const question = shot.error ? marked.question : { ...marked.question, ...also[0] };
        return { words, drawn: [{ ...marked, question }] };
      },
    },
    side: {
      patience: 150,
      async run(asker) {
        const { side } = await asker.marks({ ask: "sight", ...pair }, { parts: ["side"] });
        if (!side) return { words: [] };
        const src = `data:image/svg+xml,${encodeURIComponent(side)}`;
        const picture = el("img", { src, alt: `Side view from ${source} to ${target}` });
        await picture.decode();
        return { words: [picture] };
      },
    },
  };
}

/** A shot or a range that is refused leaves the sight ruling standing.
 * @param {Answer} seen @param {Answer} shot @param {Answer} measured */
function ruling(seen, shot, measured) {
  const modifier = shot.error ? seen.modifier : shot.modifier;
  const band = shot.range_band && shot.range_band !== "weapon" ? say.spaced(shot.range_band) : "";
  const parts = Object.entries(shot.modifiers ?? {}).map(
    ([name, value]) => `${say.spaced(name)} ${say.signed(value)}`,
  );
  const error = shot.error ?? measured.error;
  return [
    say.figures(
      [seen.level, "sight", say.toneOf(seen.level)],
      [seen.visible || shot.allowed ? say.signed(modifier) : "–", "to hit"],
      [measured.error ? "–" : say.distance(measured.distance), `${band} range`.trim()],
    ),
    error && say.refusal(error),
    !shot.error &&
      say.verdict(
        shot.allowed,
        shot.allowed ? ["May shoot", parts.join(", ")].filter(Boolean).join(": ") : "May not shoot",
      ),
    say.reasons(shot, seen, measured),
    seen.blockers.length > 0 && say.note(`In the way: ${seen.blockers.join(", ")}.`),
  ];
}
