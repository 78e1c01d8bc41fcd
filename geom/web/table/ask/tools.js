// The tools, and which of them is in hand.
import { deploy } from "./deploy.js";
import { NAMES } from "./ends.js";
import { fog } from "./fog.js";
import { close, place } from "./hostiles.js";
import { radius, tape } from "./measures.js";
import { objectives } from "./objectives.js";
import { play } from "./play.js";
import { asking, choose, hasRuleFor, isOnCards } from "./question.js";
import { survey } from "./survey.js";
import { template } from "./template.js";

/** @import { End, EndChoice, Tool } from "./types.js" */

export const TOOLS = [play, deploy, place, close, objectives, template, tape, radius, fog, survey];

/** @type {(tool: Tool) => boolean} */
export const isOffered = (tool) => hasRuleFor(tool.needs) && !(tool.needsInches && isOnCards());

export const toolInHand = () =>
  TOOLS.find((tool) => tool.name === asking.tool && isOffered(tool)) ?? play;

/** Takes up a tool, with those of the chosen ends that it accepts and the table still has.
 * @param {Tool} tool */
export function takeUp(tool) {
  /** @type {(end: End | null, choice?: EndChoice) => End | null} */
  const kept = (end, choice) => {
    if (!end || (choice && !choice.kinds.includes(end.kind))) return null;
    return end.xy || NAMES[end.kind]().includes(end.name) ? end : null;
  };
  const source = kept(asking.source, tool.source);
  const target = source && kept(asking.target, tool.target);
  choose({
    tool: tool.name,
    hasUnits: !!tool.hasUnits,
    source,
    target,
    isPinned: asking.isPinned && !!target,
  });
}
