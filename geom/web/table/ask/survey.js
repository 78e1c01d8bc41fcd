// How fair the table is, how good a game it makes, and what a base cannot get through or to.
import { numberInput } from "./inputs.js";
import * as say from "./words.js";
import { el } from "../shell/dom.js";
import { state } from "../shell/state.js";

/** @import { Answer, Asker, Drawn, Finding, Tool } from "./types.js" */

const LANE = { colour: "#8df3ff", dashed: false, weight: 1 };
const GOOD = 0.6; // As tournament layouts score.
const STOPPED = "#ff6a3d";

const base = numberInput("Base, mm", 30, { least: 10, most: 400 }),
  move = numberInput("First move, in", "usual", { most: 60 }),
  range = numberInput("First shot, in", "usual");

/** @type {Tool} */
export const survey = {
  name: "survey",
  title: "Survey",
  needs: "viewshed",
  needsInches: true,
  inputs: [base, move, range],
  hint: () => "Does the terrain make a good, fair game? Troopers stand in for the models.",
  jobs() {
    const trooper = { base: `${base.value()}mm`, move: move.value(), range: range.value() };
    return { main: { run: (asker) => run(asker, trooper), isStill: true } };
  },
};

/** @param {Asker} asker @param {object} trooper @returns {Promise<Finding>} */
async function run(asker, trooper) {
  const row = await asker.survey(trooper);
  const lengths = row.lanes.map((/** @type {Answer} */ lane) => `${Math.round(lane.length)} in`);
  const words = [
    say.heading("Survey"),
    say.figures(
      [row.score.toFixed(2), "score, out of 1"],
      [row.balance.toFixed(2), "balance"],
      [say.percent(row.coverage), "is terrain"],
    ),
    say.verdict(!row.favours && row.score >= GOOD, `Worst: ${row.worst}`),
    row.worst !== row.tilt && el("p", {}, row.tilt),
    row.advice && advice(row),
    ...zones(row),
    objectives(row),
    ...outOfReach(row),
    lengths.length > 0 && say.note(`The longest clear shots are drawn: ${lengths.join(", ")}.`),
    Object.keys(state.options).length > 0 && say.note("The survey uses no house rules."),
    say.reasons(row),
  ];
  const question = { ask: "survey", game: row.game, ...trooper };
  return { words, drawn: [{ ...marksOf(row), question }] };
}

/** @param {Answer} row @returns {Drawn} */
function marksOf({ lanes, gaps, cut_off: cutOff }) {
  const lines = /** @type {Answer[]} */ (lanes).map(({ start, end }) => [start, end]);
  const stops = [...(gaps ?? []), ...(cutOff ?? [])].map(({ at }) => ({ at }));
  return {
    plan: {
      strokes: lines.map((points) => ({ points, ...LANE })),
      stops: stops.map((stop) => ({ ...stop, colour: STOPPED, cross: true })),
    },
    "3d": {
      strokes: lines.map((points) => ({ points, role: "clear" })),
      stops: stops.map((stop) => ({ ...stop, role: "blocked" })),
    },
  };
}

/** @param {Answer} row */
function advice({ advice: [least, most], follows_advice: follows, obstructing }) {
  const range = `${say.percent(least)} to ${say.percent(most)}`;
  return el(
    "p",
    {},
    `Of the table, ${say.percent(obstructing)} obstructs, which is ${follows ? "within" : "outside"} the advised ${range}.`,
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

/** @param {Answer} row */
function outOfReach({ gaps, cut_off: cutOff }) {
  if (!gaps || !cutOff) return [];
  if (!gaps.length && !cutOff.length)
    return [say.note("No gap stops this base, and no place is cut off.")];
  const place = (/** @type {number[]} */ [x, y, z]) =>
    `${x.toFixed(1)}, ${y.toFixed(1)}${z >= 0.05 ? `, ${z.toFixed(1)} up` : ""}`;
  return [
    say.table(
      ["Too narrow", "Width", "At"],
      /** @type {Answer[]} */ (gaps).map((gap) => [
        gap.between.join(" and "),
        say.inches(gap.width),
        place(gap.at),
      ]),
    ),
    say.table(
      ["No way found to", "At"],
      /** @type {Answer[]} */ (cutOff).map(({ piece, at }) => [piece ?? "open ground", place(at)]),
    ),
  ];
}
