// The tools, and which of them is in hand.
import { deploy } from "./deploy.js";
import { fog } from "./fog.js";
import { NAMES } from "./inputs.js";
import { radius, tape } from "./measures.js";
import { charge, move } from "./moves.js";
import { sight } from "./sight.js";
import { asking, choose, game } from "./question.js";
import { survey } from "./survey.js";
import { template } from "./template.js";

/** @import { End, EndChoice, Tool } from "./types.js" */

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
