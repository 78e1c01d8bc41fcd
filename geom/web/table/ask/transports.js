// How a picked model stands, and getting into a transport and out of it.
import { distance, turned } from "../plan/frames.js";
import { call } from "../shell/api.js";
import { emit, state } from "../shell/state.js";
import { deed, passengersOf } from "./deeds.js";
import { coherencyOf, orderOf, outOfCoherency } from "./moves.js";
import { tryAt } from "./trials.js";
import {
  asking,
  game,
  hasTag,
  isFriend,
  isOnCards,
  modelEnd,
  modelOf,
  models,
  pick,
  putBack,
  squadOf,
  unitNameOf,
} from "./question.js";
import * as say from "./words.js";

/** @import { Model } from "../plan/types.js" */
/** @import { Asker, Job, Words } from "./types.js" */

const BESIDE = 2; // Inches between bases, within which a transport is offered.
const STEPS_OUT = [0.7, 1.1, 1.6]; // Inches from the hull at which bases of each size are tried.
const BEARINGS = 36;

/** Says nothing of a model that stands as it may, with no transport at hand.
 * @param {string} source @returns {Job} */
export function transportJob(source) {
  return {
    async run(asker) {
      const [stand, together] = await asker.answers(
        { ask: "stand", source },
        ...coherencyOf(source, undefined),
      );
      const words = [
        stand.legal === false && say.caution(`It may not stand there. ${stand.reasons[0].text}`),
        hasTag(source, "airborne") &&
          !isOnCards() &&
          stand.at &&
          say.note(`It is ${say.inches(stand.at[2])} above the table.`),
        ...outOfCoherency(together),
        ...(await embarking(asker, source)),
        say.row(...disembarking(source)),
        say.row(
          ...passengersOf(source).map((id) =>
            say.button(`Play ${id}`, "link", () => pick(modelEnd(id))),
          ),
        ),
      ];
      return { words };
    },
  };
}

const hasTransports = () => game().choices.deploying.includes("embark");

/** @param {Model} model */
const radiusOf = ({ at, rings }) => Math.max(...rings[0].map((corner) => distance(at, corner)));

/** The friends that might carry a model: vehicles, and those on much larger bases. @param {string} id */
export function hullsFor(id) {
  const model = modelOf(id);
  if (!model || hasTag(id, "vehicle") || !hasTransports()) return [];
  return models()
    .filter((each) => hasTag(each.id, "vehicle") || radiusOf(each) > 2 * radiusOf(model))
    .flatMap((each) => (isFriend(id, each.id) && !squadOf(id).includes(each.id) ? [each.id] : []));
}

/** Tries the nearest place against a hull. @param {Asker} asker @param {string} id @param {string} hull */
export async function boardingButton(asker, id, hull) {
  const [{ path, cost }] = await asker.answers({
    ask: "route",
    ...orderOf([id]),
    target: hull,
    fields: ["path", "cost"],
  });
  const [x, y, near] = path?.at(-1) ?? [];
  return cost > 0.01
    ? say.button(`Go to ${hull}, to embark`, "", () => tryAt({ id, at: [x, y], near }))
    : null;
}

/** @param {Asker} asker @param {string} id @returns {Promise<Words[]>} */
async function embarking(asker, id) {
  const [model, unit] = [/** @type {Model} */ (modelOf(id)), unitNameOf(id)];
  const groups = new Map([[id, [id]]]);
  if (unit && squadOf(id).length > 1) groups.set(unit, squadOf(id));
  const words = [];
  for (const hull of hullsFor(id)) {
    const other = /** @type {Model} */ (modelOf(hull));
    if (other.casualty) continue;
    if (distance(model.at, other.at) > radiusOf(model) + radiusOf(other) + BESIDE) continue;
    const answers = await asker.all(
      ...[...groups.keys()].map((source) => ({
        ask: "deploy",
        source,
        manner: "embark",
        transport: hull,
      })),
    );
    const buttons = [...groups]
      .filter((_, i) => answers[i].legal)
      .map(([name, ids]) => {
        const aboard = ids.map((each) => [each, { aboard: hull, at: null, rests_on: null }]);
        return deed(
          `Embark ${name} in ${hull}`,
          () => ({ models: Object.fromEntries(aboard) }),
          () => pick(modelEnd(hull)),
          "primary",
        );
      });
    if (!buttons.length)
      words.push(say.note(`It may not embark in ${hull}. ${answers[0].reasons[0].text}`));
    if (asking.isUnit) buttons.reverse();
    words.push(say.row(...(buttons.length ? buttons : [await boardingButton(asker, id, hull)])));
  }
  return words;
}

/** A button for each unit aboard. It is put round the hull, and Deploy then rules on it.
 * @param {string} id */
export function disembarking(id) {
  const passengers = passengersOf(id);
  const nameOf = (/** @type {string} */ each) => unitNameOf(each) ?? each;
  return [...new Set(passengers.map(nameOf))].map((name) => {
    const ids = passengers.filter((each) => nameOf(each) === name);
    function check() {
      if (!hasTransports()) return pick(modelEnd(ids[0]));
      putBack({
        tool: "deploy",
        source: { kind: ids.includes(name) ? "model" : "unit", name },
        target: null,
        isPinned: false,
      });
      emit("disembarked", id);
    }
    return deed(`Disembark ${name}`, () => roundHull(id, ids), check);
  });
}

/** The patch that puts passengers against a hull, on its level, and as near its rear as they may stand.
 * @param {string} id @param {string[]} passengers */
async function roundHull(id, passengers) {
  const { at, facing, rings } = /** @type {Model} */ (modelOf(id));
  const own = rings[0].map((corner) => turned(corner, -facing, at));
  const halves = [0, 1].map((axis) => Math.max(...own.map((corner) => corner[axis] - at[axis])));
  const spots = STEPS_OUT.flatMap((step) =>
    Array.from({ length: BEARINGS }, (_, i) => {
      const angle = Math.PI * (1 + (2 * Math.ceil(i / 2) * (-1) ** i) / BEARINGS);
      const way = [Math.cos(angle), Math.sin(angle)];
      const far = Math.min(...way.map((each, axis) => (halves[axis] + step) / Math.abs(each)));
      return turned([at[0] + far * way[0], at[1] + far * way[1]], facing, at);
    }),
  );
  /** @type {Record<string, {xy: number[], near: number}>} */
  const place = {};
  for (const source of passengers) {
    const [first] = Object.values(place); // The rest keep together round it.
    if (first) spots.sort((a, b) => distance(a, first.xy) - distance(b, first.xy));
    const tried = spots.map((xy) => ({ xy, near: at[2] }));
    const questions = tried.map((spot) => ({
      ask: "stand",
      source,
      place: { ...place, [source]: spot },
      fields: ["legal", "at"],
    }));
    const { answers } = await call("POST", "/ask", { scene: state.sceneId, questions });
    const free = tried.find((_, i) => answers[i].legal && answers[i].at[2] < at[2] + 1);
    if (!free) throw new Error(`There is no room beside ${id} for ${source}.`);
    place[source] = free;
  }
  const fields = Object.entries(place).map(([each, { xy, near }]) => [
    each,
    { aboard: null, drag: xy, near, snap: 1, facing },
  ]);
  return { models: Object.fromEntries(fields) };
}
