// The "Ask" side of the page: the tools, and the ruling that follows what the player does.
import { call } from "../shell/api.js";
import { Panel } from "./panel.js";
import { followPointer } from "./pointer.js";
import { Ruling } from "./ruling.js";
import { asking, modelId } from "./question.js";
import { takeUp, toolInHand } from "./tools.js";
import { refusal } from "./words.js";
import { byId } from "../shell/dom.js";
import { showPicked } from "./picked.js";
import { on, select, state } from "../shell/state.js";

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
    if (state.mode === "ask") select([modelId(asking.source) ?? []].flat()); // For the arrow keys.
  }
  function tableChanged() {
    panel.fill();
    ruling.retry();
    takeUp(toolInHand());
  }
  followPointer();
  for (const name of ["mode", "floor"]) on(name, refresh);
  on("ask", refresh);
  on("select", () => state.mode !== "ask" && ruling.update());
  on("held", () => ruling.follow());
  on("scene", tableChanged);
  tableChanged();
}
