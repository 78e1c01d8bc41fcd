// The "Ask" side of the page: the tools, and the ruling that follows what the player does.
import { call } from "./api.js";
import { Panel } from "./ask-panel.js";
import { followPointer } from "./ask-pointer.js";
import { Ruling } from "./ask-ruling.js";
import { asking, modelId } from "./ask-state.js";
import { takeUp, toolInHand } from "./ask-tools.js";
import { refusal } from "./ask-words.js";
import { byId } from "./dom.js";
import { showPicked } from "./picked.js";
import { on, state, update } from "./state.js";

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
    takeUp(toolInHand());
  }
  followPointer();
  for (const name of ["mode", "floor"]) on(name, refresh);
  on("ask", refresh);
  on("held", () => ruling.follow());
  on("scene", tableChanged);
  tableChanged();
}
