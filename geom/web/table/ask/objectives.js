// Who is within reach of each objective, by side.
import { middleOf } from "../edit/selection.js";
import { attempt, field } from "../shell/dom.js";
import { patch, state } from "../shell/state.js";
import { numberField, readNumber } from "./inputs.js";
import { keeping, keptFor } from "./profile.js";
import { modelOf } from "./question.js";
import * as say from "./words.js";

/** @import { Job, Tool } from "./types.js" */

const USUAL_REACH = 3; // Inches.
const LABEL = "Reach, in";

const all = () => state.plan.regions.filter(({ kind }) => kind === "objective");

/** @param {string} id */
const reachOf = (id) => keptFor(id).reach ?? USUAL_REACH;

/** Some models, by side. @param {string[]} ids @returns {[string, string[]][]} */
export function bySide(ids) {
  const sideOf = (/** @type {string} */ id) => modelOf(id)?.side ?? "no side";
  return [...new Set(ids.map(sideOf))]
    .sort()
    .map((side) => [side, ids.filter((id) => sideOf(id) === side)]);
}

/** @param {boolean} [isWhole] With each one's reach drawn, and its models named. @returns {Job} */
export function objectivesJob(isWhole = false) {
  const [regions, sides] = [
    all(),
    bySide(state.plan.models.map(({ id }) => id)).map(([side]) => side),
  ];
  return {
    async run(asker) {
      if (!regions.length)
        return {
          words: [isWhole && say.note("This table has no objectives. Add them in Lay out.")],
        };
      const drawn = await Promise.all(
        regions.map(({ id }) => asker.marks({ ask: "within", source: id, distance: reachOf(id) })),
      );
      const held = drawn.map(({ answer }) => bySide(answer.partly));
      const rows = regions.map(({ id }, i) => [
        id,
        ...sides.map((side) => String(new Map(held[i]).get(side)?.length ?? 0)),
      ]);
      const who = regions.flatMap(({ id }, i) =>
        held[i].map(([side, ids]) => {
          const names = ids.map((each) =>
            drawn[i].answer.wholly.includes(each) ? each : `${each} (partly)`,
          );
          return say.note(`${id}, ${side}: ${names.join(", ")}.`);
        }),
      );
      const counts = held.map((each) =>
        each.map(([side, ids]) => `${side} ${ids.length}`).join(", "),
      );
      const totals = regions.map(({ id }, i) => `${id}: ${counts[i] || "nobody"}`);
      const labels = regions.flatMap(({ id, colour }, i) =>
        isWhole || counts[i] ? [{ at: middleOf([id]), text: totals[i], colour, of: id }] : [],
      );
      const reaches = [...new Set(regions.map(({ id }) => say.inches(reachOf(id))))].join(" or ");
      return {
        words: [
          say.heading(`Models within ${reaches} of each objective`),
          say.table(["Objective", ...sides], rows),
          ...(isWhole ? who : []),
        ],
        drawn: [
          { plan: { labels }, title: `Within ${reaches}. ${totals.join("; ")}` },
          ...drawn.map((each) =>
            isWhole ? { ...each, plan: { ...each.plan, labels: [] } } : { question: each.question },
          ),
        ],
      };
    },
  };
}

/** The objectives keep it, so that both players have the same. */
function reachInput() {
  const input = Object.assign(numberField(), { placeholder: String(USUAL_REACH) });
  const element = field(LABEL, input);
  input.onchange = () =>
    attempt(element, () => {
      const reach = readNumber("The reach", input.value);
      return patch(() => ({
        regions: Object.fromEntries(all().map(({ id }) => [id, keeping(id, "reach", reach)])),
      }));
    });
  function update() {
    element.hidden = !all().length;
    if (input !== document.activeElement && !element.hidden)
      input.value = keptFor(all()[0].id).reach ?? "";
  }
  return { element, update };
}

/** @type {Tool} */
export const objectives = {
  name: "objectives",
  title: "Objectives",
  needs: "within",
  needsInches: true,
  inputs: [reachInput()],
  hint: () => "Score by these, as your scenario says.",
  jobs: () => ({ main: objectivesJob(true) }),
};
