// What to do next, and the findings of the jobs of the tool in hand.
import { Feed } from "./feed.js";
import { standingJobs } from "./standing.js";
import { asking, game } from "./question.js";
import { hasRule, toolInHand } from "./tools.js";
import { byId, el } from "../shell/dom.js";
import { startStage3d } from "./stage3d.js";
import { emit, state } from "../shell/state.js";

/** @import { Job, Tool } from "./types.js" */

/** The kinds of job, in the order in which they are shown. */
const KINDS = ["main", "odds", "stand", "route", "side", "reach"];

export class Ruling {
  #hint = el("p", { className: "hint" });
  #rules = el("p", { className: "rules" });
  #mark3d = startStage3d(() => this.#feeds.flatMap((feed) => feed.drawn));
  /** @type {Feed[]} */
  #feeds = KINDS.map((kind) => new Feed(kind, () => this.#marksChanged()));

  constructor() {
    byId("ruling").append(this.#rules, ...this.#feeds.map((feed) => feed.element), this.#hint);
  }

  update() {
    const tool = toolInHand(),
      isAsking = state.mode === "ask";
    const hint = hintOf(tool);
    if (this.#hint.textContent !== hint) emit("hint", hint);
    this.#hint.textContent = hint;
    this.#hint.classList.toggle("no-rule", !hasRule(tool));
    this.follow();
    const isIdle = !Object.keys(jobsOf(tool)).length;
    this.#hint.hidden = !isIdle;
    this.#rules.textContent = rulesInUse();
    this.#rules.hidden = isIdle || !this.#rules.textContent;
    const element = byId("ruling");
    element.hidden = isIdle && !isAsking;
    element.ariaLive = asking.drag ? "off" : "polite";
    element.classList.toggle("dragging", !!asking.drag);
  }

  /** The page's pictures are of all that is marked on the plan. */
  #marksChanged() {
    this.#mark3d();
    const drawn = this.#feeds.flatMap((feed) => feed.drawn);
    emit(
      "questions",
      drawn.flatMap((each) => each.question ?? []),
    );
  }

  /** All that needs doing when only the place of the model in hand has changed. */
  follow() {
    const tool = toolInHand();
    const [jobs, topic, spot] = [jobsOf(tool), topicOf(tool), spotOf()];
    for (const [i, kind] of KINDS.entries()) this.#feeds[i].want(jobs[kind], topic, spot);
  }

  retry() {
    for (const feed of this.#feeds) feed.retry();
  }
}

/** @param {Tool} tool @returns {Record<string, Job>} */
function jobsOf(tool) {
  if (state.mode !== "ask") return standingJobs();
  return hasRule(tool) ? tool.jobs() : {};
}

/** @param {Tool} tool */
function hintOf(tool) {
  if (!hasRule(tool))
    return `${game().title} has no rule for the ${tool.title} tool. Choose another, or other rules.`;
  return asking.is3d ? "Tap a model to pick it, or drag to turn the view." : tool.hint();
}

/** Says so if they are not the table's own. */
function rulesInUse() {
  const hasHouseRules = Object.keys(state.options).length > 0;
  if (!state.game && !hasHouseRules) return "";
  return `Under ${game().title}${hasHouseRules ? ", with house rules" : ""}`;
}

/** All that an answer depends on, but for where the pointer is. @param {Tool} tool */
function topicOf(tool) {
  const { session, sceneId, revision, mode, floor, options } = state,
    { source, target, drag, moved, is3d } = asking;
  const inputs = tool.inputs.flatMap((each) => [...each.querySelectorAll("input, select")]);
  const values = /** @type {HTMLInputElement[]} */ (inputs).map((x) => [x.value, x.checked]);
  const aim = target?.xy && !asking.isPinned ? "the pointer" : target;
  const table = [session.started, sceneId, revision, mode, floor, game().name, options, is3d];
  return JSON.stringify([table, tool.name, values, source, aim, drag?.id, moved]);
}

const spotOf = () => JSON.stringify([asking.drag?.at, asking.target?.xy]);
