// The tools, and which of them is in hand.
import { deploy } from "./ask-deploy.js";
import { fog } from "./ask-fog.js";
import { NAMES } from "./ask-inputs.js";
import { radius, tape } from "./ask-measures.js";
import { charge, move } from "./ask-moves.js";
import { sight } from "./ask-sight.js";
import { asking, choose, game } from "./ask-state.js";
import { survey } from "./ask-survey.js";
import { template } from "./ask-template.js";

/** @import { End, EndChoice, Tool } from "./ask-types.js" */

export const TOOLS = [sight, move, tape, fog, template, charge, radius, deploy, survey];

export const toolInHand = () => TOOLS.find((tool) => tool.name === asking.tool) ?? sight;

/** @type {(tool: Tool) => boolean} */
export const hasRule = (tool) => game().questions.includes(tool.needs);

/** Takes up a tool, with those of the chosen ends that it accepts and the table still has.
 * @param {Tool} tool */
export function takeUp(tool) {
  /** @type {(end: End | null, choice?: EndChoice) => End | null} */
  const kept = (end, choice) => {
    if (!end || (choice && !choice.kinds.includes(end.kind))) return null;
    return end.xy || NAMES[end.kind]().includes(end.name) ? end : null;
  };
  const [source, target] = [kept(asking.source, tool.source), kept(asking.target, tool.target)];
  choose({ tool: tool.name, source, target, isPinned: asking.isPinned && !!target });
}
