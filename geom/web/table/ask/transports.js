// How a picked model stands, and getting into a transport and out of it.
import { between, distance, turned } from "../plan/frames.js";
import { unitOf } from "../edit/selection.js";
import { askerNow } from "./asker.js";
import { emit } from "../shell/state.js";
import { deed, facingOf, passengersOf } from "./deeds.js";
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
const STEP = 0.3; // Inches between the places along a hull at which a passenger is tried.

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

/** A button for each unit that is all aboard, and each other passenger. It is put round the hull,
 * and Deploy then rules on it. @param {string} id */
export function disembarking(id) {
  const passengers = passengersOf(id);
  const nameOf = (/** @type {string} */ each) =>
    (unitOf(each).every((mate) => passengers.includes(mate) || hasTag(mate, "casualty")) &&
      unitNameOf(each)) ||
    each;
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

/** Places at a distance outside a convex base, each facing away from it.
 * @param {Model} hull @param {number} gap */
function placesRound({ at, rings: [ring] }, gap) {
  return ring.flatMap((from, i) => {
    const to = ring[(i + 1) % ring.length];
    const [dx, dy, count] = [
      to[0] - from[0],
      to[1] - from[1],
      Math.ceil(distance(from, to) / STEP),
    ];
    const side = Math.sign(dy * (from[0] - at[0]) - dx * (from[1] - at[1]));
    const { facing } = facingOf((Math.atan2(-side * dx, side * dy) * 180) / Math.PI);
    return Array.from({ length: count }, (_, n) => {
      const [x, y] = between(from, to, (n + 0.5) / count);
      return { at: { xy: turned([x + gap, y], facing, [x, y]), near: at[2] }, facing };
    });
  });
}

/** The patch that puts passengers against a hull, on its level and together, from its rear. Those
 * for whom there is no room go in a second rank. @param {string} id @param {string[]} passengers */
async function roundHull(id, passengers) {
  const hull = /** @type {Model} */ (modelOf(id));
  const { at, facing } = hull;
  const asker = askerNow()();
  const behind = turned([at[0] - 2 * radiusOf(hull) - BESIDE, at[1]], facing, at);
  /** @type {Record<string, {at: {xy: number[], near: number}, facing: number}>} */
  const place = {};
  for (const source of passengers) {
    const [toMiddle, toBase] = await asker.answers(
      { ask: "range", source: behind, target: id },
      { ask: "range", source, target: id, place: { [source]: { at: behind, facing } } },
    );
    const radius = toMiddle.horizontal - toBase.horizontal;
    const goal = Object.values(place)[0]?.at.xy ?? behind;
    const spots = [1, 3].flatMap((ranks) =>
      placesRound(hull, ranks * radius + 0.005).sort(
        (a, b) => distance(a.at.xy, goal) - distance(b.at.xy, goal),
      ),
    );
    const answers = await asker.answers(
      ...spots.map((spot) => ({ ask: "stand", source, place: { ...place, [source]: spot } })),
    );
    const free = spots.find((_, i) => answers[i].legal && answers[i].at[2] < at[2] + 1);
    if (!free) throw new Error(`There is no room beside ${id} for ${source}.`);
    place[source] = free;
  }
  const fields = Object.entries(place).map(([each, { at: spot, facing }]) => [
    each,
    { aboard: null, drag: spot.xy, near: spot.near, facing },
  ]);
  return { models: Object.fromEntries(fields) };
}
