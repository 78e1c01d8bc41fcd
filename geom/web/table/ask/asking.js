// The "Ask" side of the page: the tools, and the ruling that follows what the player does.
import { call } from "../shell/api.js";
import { byId } from "../shell/dom.js";
import { on, select, state, update } from "../shell/state.js";
import { recall, remember } from "./memory.js";
import { Panel } from "./panel.js";
import { showPicked } from "./picked.js";
import { followPointer } from "./pointer.js";
import { asking, isOnCards, pick, putBack } from "./question.js";
import { Ruling } from "./ruling.js";
import { takeUp, toolInHand } from "./tools.js";
import { followTrials, showFloorOfPicked } from "./trials.js";
import { refusal } from "./words.js";

export async function startAsking() {
  try {
    asking.games = (await call("GET", "/games")).games;
  } catch (error) {
    byId("ask-panel").append(refusal(/** @type {Error} */ (error)));
    return;
  }
  resume();
  const panel = new Panel(),
    ruling = new Ruling();
  function refresh() {
    document.body.classList.toggle("on-cards", isOnCards());
    showFloorOfPicked();
    panel.update();
    ruling.update();
    showPicked(toolInHand());
    if (state.mode === "ask") select([]);
    keepChoices();
  }
  function tableChanged() {
    panel.fill();
    ruling.retry();
    takeUp(toolInHand());
  }
  followTrials();
  followPointer();
  on("mode", () => putBack());
  on("replaced", () => pick(null));
  for (const name of ["ask", "floor"]) on(name, refresh);
  on("select", () => state.mode !== "ask" && ruling.update());
  on("unsent", () => panel.update());
  on("held", () => ruling.follow());
  on("scene", tableChanged);
  tableChanged();
}

function keepChoices() {
  const { mode, game, options } = state,
    { tool, source, target, isPinned, aspect, isUnit } = asking;
  const picked = { tool, source, target: isPinned ? target : null, isPinned, aspect, isUnit };
  remember("choices", { table: state.scene.name, page: { mode, game, options }, picked });
}

/** Takes up the choices that were made on this table before a reload. */
function resume() {
  const choices = recall("choices");
  if (!choices || choices.table !== state.scene.name) return;
  Object.assign(asking, choices.picked);
  update(choices.page);
}
