// What to do next, and the findings of the jobs of the tool in hand.
import { byId, el } from "../shell/dom.js";
import { emit, state } from "../shell/state.js";
import { Feed } from "./feed.js";
import {
  asking,
  choose,
  game,
  isOnCards,
  modelId,
  modelOf,
  pick,
  squadOf,
  supposed,
  tableNow,
} from "./question.js";
import { startStage3d } from "./stage3d.js";
import { standingJobs } from "./standing.js";
import { toolInHand } from "./tools.js";
import * as say from "./words.js";

/** @import { Job, Tool } from "./types.js" */

/** The kinds of job, in the order in which they are shown. */
const KINDS = [
  "route",
  "door",
  "choices",
  "main",
  "odds",
  "stand",
  "deeds",
  "side",
  "shading",
  "reach",
];

export class Ruling {
  #hint = el("p", { className: "hint" });
  #rules = el("p", { className: "rules" });
  #actors = [false, true].map((isUnit) => el("button", { onclick: () => choose({ isUnit }) }));
  #switch = el(
    "div",
    { className: "switch", role: "group", ariaLabel: "Who acts" },
    ...this.#actors,
  );
  #done = el("button", { onclick: () => pick(null) }, "Done");
  #bar = el("div", { className: "row actors" }, this.#switch, this.#done);
  #mark3d = startStage3d(() => this.#feeds.flatMap((feed) => feed.drawn));
  /** @type {Feed[]} */
  #feeds = KINDS.map((kind) => new Feed(kind, () => this.#marksChanged()));

  constructor() {
    const findings = this.#feeds.map((feed) => feed.element);
    byId("ruling").append(this.#rules, this.#bar, ...findings, this.#hint);
  }

  update() {
    const tool = toolInHand(),
      isAsking = state.mode === "ask";
    const hint = asking.is3d ? "Tap a model to pick it, or drag to turn the view." : tool.hint();
    if (this.#hint.textContent !== hint) emit("hint", hint);
    this.#hint.textContent = hint;
    this.#showActors(tool);
    const isIdle = !this.follow();
    this.#hint.hidden = !isAsking || !(isIdle || (tool.tap && !asking.source));
    this.#rules.textContent = rulesInUse();
    this.#rules.hidden = isIdle || !this.#rules.textContent;
    const element = byId("ruling");
    element.hidden = isIdle && !isAsking;
    element.ariaLive = asking.isHeld ? "off" : "polite";
    element.classList.toggle("dragging", asking.isHeld);
    emit("holding", asking.isHeld);
  }

  /** The choice between a model and its whole unit. @param {Tool} tool */
  #showActors(tool) {
    const id = tool.places ? null : modelId(asking.source);
    const names = id ? [id, `All of ${modelOf(id)?.unit}`] : ["Drag one model", "Drag whole units"];
    const hasUnit = !isOnCards() && (!id || squadOf(id).length > 1);
    for (const [i, button] of this.#actors.entries()) {
      button.textContent = names[i];
      button.ariaPressed = String(!!i === (asking.isUnit && hasUnit));
    }
    this.#actors[1].hidden = !hasUnit;
    this.#done.hidden = !id;
    this.#bar.hidden = state.mode !== "ask" || !tool.hasUnits || !(id || (tool.places && hasUnit));
  }

  /** The page's pictures are of all that is marked on the plan. */
  #marksChanged() {
    this.#mark3d();
    const drawn = this.#feeds.flatMap((feed) => feed.drawn);
    const questions = drawn.flatMap((each) => each.question ?? []);
    emit("questions", { questions, heading: drawn.find((each) => each.title)?.title });
  }

  /** All that needs doing when only the place of the model in hand has changed.
   * Gives whether there is any job. */
  follow() {
    const tool = toolInHand();
    const [jobs, topic] = [jobsOf(tool), topicOf(tool)];
    for (const [i, kind] of KINDS.entries()) this.#feeds[i].want(jobs[kind], topic, spotOf(kind));
    return Object.keys(jobs).length > 0;
  }

  retry() {
    for (const feed of this.#feeds) feed.retry();
  }
}

/** An input that cannot be read is all that is shown. @param {Tool} tool @returns {Record<string, Job>} */
function jobsOf(tool) {
  try {
    return state.mode === "ask" ? tool.jobs() : standingJobs();
  } catch (error) {
    return { main: say.fixed(say.refusal(/** @type {Error} */ (error))) };
  }
}

/** Says so if they are not the table's own. */
function rulesInUse() {
  const hasHouseRules = Object.keys(state.options).length > 0;
  if (!state.game && !hasHouseRules) return "";
  return `Under ${game().title}${hasHouseRules ? ", with house rules" : ""}, in this browser only`;
}

/** All that an answer depends on, but for where the pointer is. @param {Tool} tool */
function topicOf(tool) {
  const { source, target, trial, moved, aspect, isUnit, door, is3d } = asking;
  const inputs = tool.inputs.flatMap(({ element }) => [
    ...element.querySelectorAll(":scope > :is(input, select)"),
  ]);
  const values = /** @type {HTMLInputElement[]} */ (inputs).map((x) => [x.value, x.checked]);
  const aim = target?.xy && !asking.isPinned ? "the pointer" : target;
  const table = [tableNow(), state.mode, is3d];
  return JSON.stringify([
    table,
    tool.name,
    values,
    source,
    aim,
    trial?.id,
    moved,
    aspect,
    isUnit,
    door,
  ]);
}

/** The ruling on a move gives its outcome, and the rest depend on that. @param {string} kind */
function spotOf(kind) {
  const isOfMove = kind === "route" || kind === "door";
  return JSON.stringify(
    isOfMove ? asking.trial?.at : [supposed(), asking.isHeld, asking.target?.xy],
  );
}
