// How a picked model stands, and getting into a transport and out of it.
import { distance, turned } from "../plan/frames.js";
import { state } from "../shell/state.js";
import { deed } from "./deeds.js";
import { arrival, transport } from "./deploy.js";
import { coherencyOf, outOfCoherency } from "./moves.js";
import {
  game,
  hasRuleFor,
  hasTag,
  isFriend,
  modelEnd,
  modelOf,
  models,
  pick,
  putBack,
  squadOf,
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
      ];
      return { words };
    },
  };
}

/** @type {(a: Model, b: Model) => boolean} */
const isBeside = (a, b) => {
  const radius = (/** @type {Model} */ { at, rings }) =>
    Math.max(...rings[0].map((corner) => distance(at, corner)));
  return distance(a.at, b.at) < radius(a) + radius(b) + BESIDE;
};

/** @param {Asker} asker @param {string} id @returns {Promise<Words[]>} */
async function embarking(asker, id) {
  const model = modelOf(id);
  if (!model || !hasRuleFor("deploy") || !game().choices.deploying.includes("embark")) return [];
  const hulls = models().filter(
    (each) =>
      hasTag(each.id, "vehicle") &&
      !squadOf(id).includes(each.id) &&
      isFriend(id, each.id) &&
      isBeside(model, each),
  );
  const groups = [[id], ...(squadOf(id).length > 1 ? [squadOf(id)] : [])];
  const words = [];
  for (const { id: hull } of hasTag(id, "vehicle") ? [] : hulls) {
    const names = groups.map((ids) => (ids.length > 1 && model.unit) || id);
    const answers = await asker.all(
      ...names.map((source) => ({ ask: "deploy", source, manner: "embark", transport: hull })),
    );
    const aboard = (/** @type {string[]} */ ids) => ({
      models: Object.fromEntries(
        ids.map((each) => [each, { aboard: hull, at: null, rests_on: null }]),
      ),
    });
    const buttons = groups.flatMap((ids, i) =>
      answers[i].legal
        ? [
            deed(
              `Embark ${names[i]} in ${hull}`,
              () => aboard(ids),
              () => pick(modelEnd(hull)),
              "primary",
            ),
          ]
        : [],
    );
    words.push(
      buttons.length
        ? say.row(...buttons)
        : say.note(`It may not embark in ${hull}. ${answers[0].reasons[0].text}`),
    );
  }
  return words;
}

/** A button for each unit aboard. It is put round the hull, and Deploy then rules on it.
 * @param {string} id */
function disembarking(id) {
  const passengers = state.scene.models?.filter((each) => each.aboard === id) ?? [];
  return [...new Set(passengers.map((each) => each.unit ?? each.id))].map((name) => {
    const ids = passengers.filter((each) => (each.unit ?? each.id) === name).map((each) => each.id);
    function check() {
      transport.set(id);
      arrival.set("");
      putBack({
        tool: "deploy",
        source: { kind: ids.includes(name) ? "model" : "unit", name },
        target: null,
        isPinned: false,
      });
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
