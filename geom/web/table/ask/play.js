// The tool that a turn is played with: pick a model, and then a place or an enemy.
import { rounded } from "../plan/frames.js";
import { el, field } from "../shell/dom.js";
import { find } from "../shell/state.js";
import { attackJobs } from "./attacks.js";
import { cardsJob } from "./cards.js";
import { changeActors, doorButtons, facingOf, removal } from "./deeds.js";
import { manner, reachJob } from "./moves.js";
import { altitude, trialJobs } from "./routes.js";
import { objectivesJob } from "./objectives.js";
import { closeCombatJob, shotsJob } from "./prospects.js";
import { profile } from "./profile-input.js";
import {
  actorsOf,
  asking,
  choose,
  isFriend,
  isOnCards,
  modelEnd,
  modelId,
  modelOf,
  hasTag,
  outcome,
  pick,
  putBack,
  supposedOf,
} from "./question.js";
import { shadingJob } from "./shading.js";
import { disembarking, transportJob } from "./transports.js";
import { tryAt } from "./trials.js";
import * as say from "./words.js";

/** @import { End, Job, Pointed, Tool } from "./types.js" */

const TURN = 15; // Degrees.
const POSES = ["standing", "crouched", "prone"];

const picked = () => modelId(asking.source) ?? "";

/** @param {End} end */
const isTarget = (end) => !isFriend(picked(), end.name);

/** An enemy becomes the target, and at a second tap, the one to play. @param {Pointed} pointed */
function tap({ at, id, door = null }) {
  if (id && modelOf(id)) {
    const isAgain = asking.isPinned && modelId(asking.target) === id;
    if (!picked() || isAgain || !isTarget(modelEnd(id))) return pick(modelEnd(id));
    return choose({ target: modelEnd(id), isPinned: true, aspect: null, door: null });
  }
  if (!at || !modelOf(picked())) return choose({ door });
  if (asking.trial?.id !== picked()) putBack();
  choose({ door, target: null, isPinned: false });
  tryAt({ id: picked(), at: at.map(rounded) });
}

/** These stay the same elements, so that one can be pressed again and again. */
const stance = (() => {
  const turn = (/** @type {string} */ label, /** @type {number} */ degrees) => {
    const turned = (/** @type {string} */ id) => facingOf((modelOf(id)?.facing ?? 0) + degrees);
    return el("button", { onclick: () => changeActors(picked(), turned) }, label);
  };
  const pose = el("select", {}, ...POSES.map((each) => new Option(say.capital(each), each)));
  pose.onchange = () => changeActors(picked(), () => ({ pose: pose.value }));
  const row = say.row(turn("Turn left", TURN), turn("Turn right", -TURN), field("Pose", pose));
  return () => {
    pose.value = find(picked())?.item.pose ?? "standing";
    pose.hidden = hasTag(picked(), "vehicle") && pose.value === "standing";
    return row;
  };
})();

/** @returns {Record<string, Job>} */
function jobs() {
  const [source, target, { trial }] = [picked(), modelId(asking.target), asking];
  if (!source) {
    const doors = say.row(...doorButtons(null));
    return { door: say.fixed(doors), main: isOnCards() ? cardsJob() : objectivesJob() };
  }
  const attack = target && target !== source && attackJobs(source, target);
  if (trial && modelOf(trial.id)?.casualty) return trialJobs();
  if (trial) {
    const isUnit = actorsOf(trial.id).length > 1;
    const ownEnd = supposedOf(trial.id) ?? trial;
    const shading = !isOnCards() && { shading: shadingJob(asking.isHeld ? trial : ownEnd) };
    const isKnown = outcome() || (asking.isHeld && !isUnit);
    const fromThere = isKnown && (attack || (modelOf(source) && { main: shotsJob(source) }));
    return { ...fromThere, ...trialJobs(), ...shading, reach: reachJob(trial.id) };
  }
  if (attack) return attack;
  if (!modelOf(source)) {
    const note = say.note(
      `It is aboard ${find(source)?.item.aboard}. Tap an enemy to rule on its shot.`,
    );
    return { main: say.fixed(note, say.row(removal(source))) };
  }
  const deeds = say.row(...(isOnCards() ? [] : doorButtons(source)), removal(source));
  if (modelOf(source)?.casualty)
    return {
      main: say.fixed(say.note("It is a casualty."), say.row(...disembarking(source)), deeds),
    };
  return {
    main: shotsJob(source),
    odds: closeCombatJob(source),
    stand: transportJob(source),
    deeds: say.fixed(!isOnCards() && stance(), deeds),
    reach: reachJob(source),
  };
}

function hint() {
  if (!picked())
    return `Tap a model to see what it can do. ${isOnCards() ? "Hostiles go by Place and Close" : "Set the armies up with Deploy"}.`;
  if (asking.trial)
    return "Nothing has moved yet. Press the button to make the move, or try another place.";
  if (!modelOf(picked())) return "Tap an enemy for its shot, or its transport to let it out.";
  if (asking.isPinned)
    return `Tap ${asking.target?.name} again to play it, or tap another model or a place.`;
  return `Drag it or tap ${isOnCards() ? "a card" : "a place"} to try a move. Tap an enemy to attack.`;
}

/** @type {Tool} */
export const play = {
  name: "play",
  title: "Play",
  needs: "sight",
  source: { label: "Model", kinds: ["model"] },
  target: { label: "Target", kinds: ["model"] },
  inputs: [manner, altitude, profile],
  hasUnits: true,
  tap,
  isTarget,
  hint,
  jobs,
};
