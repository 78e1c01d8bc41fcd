// The buttons of the tools, the inputs of the one in hand, and the choice of rules.
import { GameInput } from "./game.js";
import { EndInput } from "./ends.js";
import { asking, modelId, pick, putBack } from "./question.js";
import { isOffered, TOOLS, takeUp, toolInHand } from "./tools.js";
import { byId, el } from "../shell/dom.js";

/** @import { Tool } from "./types.js" */

const swapEnds = () =>
  putBack({ source: asking.target, target: asking.source, isPinned: !!asking.source });

export class Panel {
  #buttons = TOOLS.map((tool) => el("button", { type: "button" }, tool.title));
  #inputs = el("div", { className: "inputs" });
  #game = new GameInput();
  #swap = el("button", { onclick: swapEnds }, "Swap ends");
  #clear = el("button", { onclick: () => pick(null) }, "Clear");
  #row = el("div", { class: "row wide" }, this.#swap, this.#clear);
  /** @type {EndInput[]} */
  #ends = [];
  /** @type {Tool | undefined} */
  #shown;

  constructor() {
    for (const [i, tool] of TOOLS.entries())
      this.#buttons[i].addEventListener("click", () => {
        if (tool.source?.none) pick(null);
        else if (!tool.source || tool.places) putBack();
        takeUp(tool);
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
      this.#buttons[i].hidden = !isOffered(each);
    }
    if (tool !== this.#shown) this.#show(tool);
    for (const each of [...this.#ends, ...tool.inputs]) each.update();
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
      ...tool.inputs.map((input) => input.element),
    );
  }
}
