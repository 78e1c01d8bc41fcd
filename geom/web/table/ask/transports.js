// How a picked model stands, and getting into a transport and out of it.
import { distance, turned } from "../plan/frames.js";
import { emit } from "../shell/state.js";
import { deed, passengersOf } from "./deeds.js";
import { coherencyOf, orderOf, outOfCoherency } from "./moves.js";
import { tryAt } from "./trials.js";
import {
  game,
  hasTag,
  isFriend,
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
const STEP_OUT = 0.7; // Inches from the hull to where a passenger is let go, to settle against it.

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

/** @param {Model} model */
const radiusOf = ({ at, rings }) => Math.max(...rings[0].map((corner) => distance(at, corner)));

/** The friends that might carry a model: vehicles, and those on much larger bases. @param {string} id */
export function hullsFor(id) {
  const model = modelOf(id);
  if (!model || hasTag(id, "vehicle") || !game().choices.deploying.includes("embark")) return [];
  return models()
    .filter((each) => hasTag(each.id, "vehicle") || radiusOf(each) > 2 * radiusOf(model))
    .flatMap((each) => (isFriend(id, each.id) && !squadOf(id).includes(each.id) ? [each.id] : []));
}

/** Tries the nearest place against a hull. @param {Asker} asker @param {string} id @param {string} hull */
export async function boardingButton(asker, id, hull) {
  const [{ path }] = await asker.answers({
    ask: "route",
    ...orderOf([id]),
    target: hull,
    fields: ["path"],
  });
  const [x, y, near] = path?.at(-1) ?? [];
  return path?.length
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
    words.push(say.row(...(buttons.length ? buttons : [await boardingButton(asker, id, hull)])));
  }
  return words;
}

/** A button for each unit aboard. It is put round the hull, and Deploy then rules on it.
 * @param {string} id */
function disembarking(id) {
  const passengers = passengersOf(id);
  const nameOf = (/** @type {string} */ each) => unitNameOf(each) ?? each;
  return [...new Set(passengers.map(nameOf))].map((name) => {
    const ids = passengers.filter((each) => nameOf(each) === name);
    function check() {
      putBack({
        tool: "deploy",
        source: { kind: ids.includes(name) ? "model" : "unit", name },
        target: null,
        isPinned: false,
      });
      emit("disembarked", id);
    }
    return deed(
      `Disembark ${name}`,
      () => ({ models: Object.fromEntries(roundHull(id, ids)) }),
      check,
    );
  });
}

/** From its rear, to either side. @param {string} id @param {string[]} passengers */
function roundHull(id, passengers) {
  const { at, facing, rings } = /** @type {Model} */ (modelOf(id));
  const own = rings[0].map((corner) => turned(corner, -facing, at));
  const [length, width] = [0, 1].map(
    (axis) => Math.max(...own.map((corner) => corner[axis] - at[axis])) + STEP_OUT,
  );
  const apart = Math.min(
    (2.2 * STEP_OUT) / Math.min(length, width),
    (2 * Math.PI) / passengers.length,
  );
  return passengers.map((each, i) => {
    const angle = Math.PI + (i - (passengers.length - 1) / 2) * apart;
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    const far = Math.min(length / Math.abs(x), width / Math.abs(y));
    const drag = turned([at[0] + far * x, at[1] + far * y], facing, at);
    return [each, { aboard: null, drag, near: at[2], snap: 1.5, facing }];
  });
}
