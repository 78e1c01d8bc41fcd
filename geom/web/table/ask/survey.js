// How fair the table is, and what tilts it.
import * as say from "./words.js";
import { el } from "../shell/dom.js";
import { state } from "../shell/state.js";

/** @import { Answer, Asker, Drawn, Finding, Tool } from "./types.js" */

const LANE = { colour: "#8df3ff", dashed: false, weight: 1 };

/** @type {Tool} */
export const survey = {
  name: "survey",
  title: "Survey",
  needs: "viewshed",
  needsInches: true,
  inputs: [],
  hint: () => "How fair is the terrain? The survey uses ordinary troopers in place of the models.",
  jobs: () => ({ main: { run, isStill: true } }),
};

/** @param {Asker} asker @returns {Promise<Finding>} */
async function run(asker) {
  const row = await asker.survey();
  const lengths = row.lanes.map((/** @type {Answer} */ lane) => `${Math.round(lane.length)} in`);
  const words = [
    say.heading("Survey"),
    say.figures(
      [row.balance.toFixed(2), "balance, out of 1"],
      [say.percent(row.coverage), "is terrain"],
      [say.percent(row.obstructing), "obstructs"],
    ),
    row.tilt && say.verdict(!row.favours, row.tilt),
    row.advice && advice(row),
    ...zones(row),
    objectives(row),
    lengths.length > 0 && say.note(`The longest clear shots are drawn: ${lengths.join(", ")}.`),
    Object.keys(state.options).length > 0 && say.note("The survey uses no house rules."),
    say.reasons(row),
  ];
  return { words, drawn: [{ ...linesOf(row.lanes), question: { ask: "survey", game: row.game } }] };
}

/** @param {Answer[]} lanes @returns {Drawn} */
function linesOf(lanes) {
  const lines = lanes.map(({ start, end }) => [start, end]);
  return {
    plan: { strokes: lines.map((points) => ({ points, ...LANE })) },
    "3d": { strokes: lines.map((points) => ({ points, role: "clear" })) },
  };
}

/** @param {Answer} row */
function advice({ advice: [least, most], follows_advice: follows }) {
  const range = `${say.percent(least)} to ${say.percent(most)}`;
  return el(
    "p",
    {},
    `The game advises that ${range} obstructs: this is ${follows ? "within" : "outside"} that.`,
  );
}

/** @param {Answer} row */
function zones({ zones, first_turn: firstTurn }) {
  const columns = Object.entries({
    safe: "Safe",
    exposure: "Exposed",
    hidden: "Hidden",
    sees_on_average: "A trooper sees",
  });
  const rows = /** @type {Answer[]} */ (zones).map((zone) => [
    zone.side && zone.side !== zone.id ? `${zone.id} (${zone.side})` : zone.id,
    ...columns.map(([key]) => say.percent(zone[key])),
  ]);
  return [
    say.table(["Zone", ...columns.map(([, name]) => name)], rows),
    firstTurn &&
      say.note(
        `Safe is from a first-turn move of ${firstTurn.move} in and shot of ${firstTurn.range} in.`,
      ),
  ];
}

/** @param {Answer} row */
function objectives({ objectives = [] }) {
  const rows = /** @type {Answer[]} */ (objectives).flatMap(({ id, approaches = [] }) =>
    /** @type {Answer[]} */ (approaches).map(({ zone, cost, exposure }, i) => [
      i ? "" : id,
      zone,
      cost === null ? "none found" : `${cost.toFixed(1)} in`,
      exposure === null ? "no room" : say.percent(exposure),
    ]),
  );
  return say.table(["Objective", "From", "Route", "Exposed"], rows);
}
