// May the models be set up where they are? Here alone, a drag moves its model at once.
import { listInput } from "./inputs.js";
import { trialJobs } from "./routes.js";
import { profileOf } from "./profile.js";
import { asking, choose, game, modelOf, models, unitNameOf } from "./question.js";
import { hullsFor } from "./transports.js";
import { on } from "../shell/state.js";
import * as say from "./words.js";

/** @import { Job, Marked, Tool } from "./types.js" */

const MOST_LABELS = 8;

const checkedName = () => asking.source?.name ?? "";

/** A whole army does not get out of one transport. */
const transport = listInput(
  "Out of",
  () => {
    const [model] = asking.source && asking.source.kind !== "side" ? checked().values() : [];
    return [
      ["", "No transport"],
      ...hullsFor(model?.id ?? "").map((id) => /** @type {[string, string]} */ ([id, id])),
    ];
  },
  checkedName,
);

on("disembarked", (hull) => {
  transport.set(hull);
  if (modelOf(hull)?.casualty) arrival.set("wrecked");
  choose();
});

/** Play offers to embark. */
const arrival = listInput(
  "Arrival",
  () => {
    const isOffered = (/** @type {string} */ name) =>
      name !== "embark" && (name === "wrecked") === !!transport.value();
    return [["", "Ordinary"], ...say.named(game().choices.deploying.filter(isOffered))];
  },
  checkedName,
);

/** @type {Tool} */
export const deploy = {
  name: "deploy",
  title: "Deploy",
  needs: "deploy",
  source: { label: "Check", kinds: ["side", "unit", "model"], none: "Every unit" },
  inputs: [transport, arrival],
  places: (id) => !transport.value() || id === checkedName() || unitNameOf(id) === checkedName(),
  hasUnits: true,
  hint: () =>
    transport.value()
      ? `Drag those who got out round ${transport.value()}, and then choose Play.`
      : "Drag each model or unit into its zone, and then choose Play.",
  /** @returns {Record<string, Job>} */
  jobs() {
    const [sources, manner, hull, { trial, isHeld }] = [
      checked(),
      arrival.value(),
      transport.value(),
      asking,
    ];
    /** @type {Job["run"]} */
    async function run(asker) {
      /** @type {Marked[]} */
      const drawn = [];
      for (const [source, { id }] of sources) {
        const allowance = hull ? profileOf(id).move : undefined;
        drawn.push(
          await asker.marks({ ask: "deploy", source, manner, transport: hull, allowance }),
        );
      }
      const answers = drawn.map((each) => each.answer);
      const misplaced = answers.flatMap((each) => each.misplaced);
      const isLegal = answers.every((each) => each.legal);
      const words = [
        say.heading(hull ? `Getting out of ${hull}` : "Deployment", trial),
        say.verdict(
          isLegal,
          isLegal ? "All are legally placed" : `Misplaced: ${say.few(misplaced)}`,
        ),
        say.reasons(...answers.filter((each) => isLegal || !each.legal)),
      ];
      return {
        words,
        drawn: drawn.map((each) => ({
          ...each,
          plan: {
            ...each.plan,
            labels: each.plan?.labels
              ?.filter(({ of }) => misplaced.slice(0, MOST_LABELS).includes(of))
              .map((label) => ({ ...label, text: String(label.of) })),
          },
        })),
      };
    }
    return sources.size ? { main: { run }, ...(!isHeld && trialJobs()) } : {};
  },
};

/** The units to ask about, each with one of its models. A model with no unit stands for itself. */
function checked() {
  const { kind, name } = asking.source ?? {};
  const chosen = models().filter(
    ({ id, unit, side }) =>
      !kind || name === { model: id, unit, side }[/** @type {"side"} */ (kind)],
  );
  return new Map(
    chosen.map((model) => [
      kind === "model" ? model.id : (unitNameOf(model.id) ?? model.id),
      model,
    ]),
  );
}
