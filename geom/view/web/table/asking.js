// The "Ask" side of the page: the tools, and the ruling that follows what the player does.
import { call } from "./api.js";
import { deploy } from "./ask-deploy.js";
import { Feed } from "./ask-feed.js";
import { fog } from "./ask-fog.js";
import { GameInput } from "./ask-game.js";
import { EndInput, NAMES } from "./ask-inputs.js";
import { radius, tape } from "./ask-measures.js";
import { charge, move } from "./ask-moves.js";
import { followPointer } from "./ask-pointer.js";
import { rulingJobs, sight } from "./ask-sight.js";
import { standingJobs } from "./ask-standing.js";
import { asking, choose, game, modelId } from "./ask-state.js";
import { survey } from "./ask-survey.js";
import { template } from "./ask-template.js";
import { refusal } from "./ask-words.js";
import { byId, el } from "./dom.js";
import { showPicked } from "./picked.js";
import { startStage3d } from "./stage3d.js";
import { emit, on, state, update } from "./state.js";

/** @import { End, EndChoice, Job, Tool } from "./ask-types.js" */

const TOOLS = [sight, move, tape, fog, template, charge, radius, deploy, survey];
/** The kinds of job, in the order in which they are shown. */
const KINDS = ["main", "odds", "stand", "route", "side", "reach"];

const toolInHand = () => TOOLS.find((tool) => tool.name === asking.tool) ?? sight;

/** @type {(tool: Tool) => boolean} */
const hasRule = (tool) => game().questions.includes(tool.needs);

export async function startAsking() {
  try {
    asking.games = (await call("GET", "/games")).games;
  } catch (error) {
    byId("ask-panel").append(refusal(/** @type {Error} */ (error)));
    return;
  }
  const panel = new Panel(),
    ruling = new Ruling();
  function refresh() {
    panel.update();
    ruling.update();
    showPicked(toolInHand());
    if (state.mode === "ask") update({ selected: modelId(asking.source) }); // For the arrow keys.
  }
  function tableChanged() {
    panel.fill();
    ruling.retry();
    keepWhatSuits(toolInHand());
  }
  followPointer(toolInHand);
  for (const name of ["mode", "floor"]) on(name, refresh);
  on("ask", refresh);
  on("held", () => ruling.follow());
  on("scene", tableChanged);
  tableChanged();
}

/** Takes up a tool, with those of the chosen ends that it accepts and the table still has.
 * @param {Tool} tool */
function keepWhatSuits(tool) {
  /** @type {(end: End | null, choice?: EndChoice) => End | null} */
  const kept = (end, choice) => {
    if (!end || (choice && !choice.kinds.includes(end.kind))) return null;
    return end.xy || NAMES[end.kind]().includes(end.name) ? end : null;
  };
  const [source, target] = [kept(asking.source, tool.source), kept(asking.target, tool.target)];
  choose({ tool: tool.name, source, target, isPinned: asking.isPinned && !!target });
}

const swapEnds = () =>
  choose({ source: asking.target, target: asking.source, isPinned: !!asking.source });

const clearEnds = () => choose({ source: null, target: null, isPinned: false, moved: null });

/** The tools, and the inputs of the one in hand. */
class Panel {
  #buttons = TOOLS.map((tool) => el("button", { type: "button" }, tool.title));
  #inputs = el("div", { className: "inputs" });
  #game = new GameInput();
  #swap = el("button", { onclick: swapEnds }, "Swap ends");
  #clear = el("button", { onclick: clearEnds }, "Clear");
  #row = el("div", { class: "row wide" }, this.#swap, this.#clear);
  /** @type {EndInput[]} */
  #ends = [];
  /** @type {Tool | undefined} */
  #shown;

  constructor() {
    for (const [i, tool] of TOOLS.entries())
      this.#buttons[i].addEventListener("click", () => {
        asking.moved = null;
        if (tool === deploy) asking.source = null;
        keepWhatSuits(tool);
      });
    const tools = el("div", { className: "tools", role: "group", ariaLabel: "Question" });
    tools.append(...this.#buttons);
    byId("ask-panel").append(tools, this.#inputs, this.#game.element);
  }

  fill() {
    for (const end of this.#ends) end.fill();
  }

  update() {
    const tool = toolInHand();
    for (const [i, each] of TOOLS.entries()) {
      this.#buttons[i].ariaPressed = String(each === tool);
      this.#buttons[i].classList.toggle("no-rule", !hasRule(each));
    }
    if (tool !== this.#shown) this.#show(tool);
    this.#inputs.hidden = !hasRule(tool);
    for (const end of this.#ends) end.update();
    this.#row.hidden = !tool.source;
    this.#swap.hidden = !tool.target?.kinds.includes("model");
    this.#swap.disabled = !modelId(asking.target);
    this.#clear.disabled = !asking.source && !asking.target;
    this.#game.update();
  }

  /** @param {Tool} tool */
  #show(tool) {
    this.#shown = tool;
    this.#ends = /** @type {const} */ (["source", "target"]).flatMap((role) =>
      tool[role] ? [new EndInput(role, tool[role])] : [],
    );
    this.fill();
    this.#inputs.replaceChildren(
      ...this.#ends.map((end) => end.element),
      this.#row,
      ...tool.inputs,
    );
  }
}

/** What to do next, and the findings of the tool's jobs. */
class Ruling {
  #hint = el("p", { className: "hint" });
  #mark3d = startStage3d(() => this.#feeds.flatMap((feed) => feed.drawn));
  /** @type {Feed[]} */
  #feeds = KINDS.map((kind) => new Feed(kind, () => this.#marksChanged()));

  constructor() {
    byId("ruling").append(...this.#feeds.map((feed) => feed.element), this.#hint);
  }

  update() {
    const tool = toolInHand(),
      isAsking = state.mode === "ask";
    const hint = hasRule(tool) ? tool.hint() : noRule(tool);
    if (this.#hint.textContent !== hint) emit("hint", hint);
    this.#hint.textContent = hint;
    this.#hint.classList.toggle("no-rule", !hasRule(tool));
    this.follow();
    const isIdle = !Object.keys(jobsOf(tool)).length;
    this.#hint.hidden = !isIdle;
    const element = byId("ruling");
    element.hidden = isIdle && !isAsking;
    element.ariaLive = asking.drag ? "off" : "polite";
    element.classList.toggle("dragging", !!asking.drag);
  }

  /** The page's pictures are of the main question, if it has marks. */
  #marksChanged() {
    this.#mark3d();
    const [main, ...more] = this.#feeds[0].drawn;
    emit("question", (!more.length && main?.question) || null);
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

/** While laying out, a sight ruling stays on show. @param {Tool} tool @returns {Record<string, Job>} */
function jobsOf(tool) {
  if (state.mode !== "ask") return { ...(tool === sight && rulingJobs()), ...standingJobs() };
  return hasRule(tool) ? tool.jobs() : {};
}

/** @type {(tool: Tool) => string} */
const noRule = (tool) =>
  `${game().title} has no rule for the ${tool.title} tool. Choose another tool, or other rules.`;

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
