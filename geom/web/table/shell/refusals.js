// Puts the service's refusals into a player's words.
import { ApiError } from "./api.js";
import { GROUPS } from "./state.js";

/** @type {Record<string, string>} What the page calls one of each list. */
const ONE_OF = { doors: "door", windows: "window", hatches: "hatch", walls: "inner wall" };

/**
 * The problem, after the name of the thing that has it.
 * @param {unknown} error
 */
export function inWords(error) {
  if (!(error instanceof ApiError)) return error instanceof Error ? error.message : String(error);
  const [group, id, ...keys] = error.path;
  const isOfItem = GROUPS.some((each) => each === group) && typeof id === "string";
  const list = keys.findIndex((key, at) => key in ONE_OF && typeof keys[at + 1] === "number");
  const part = list < 0 ? "" : `, ${ONE_OF[keys[list]]} ${Number(keys[list + 1]) + 1}`;
  return isOfItem ? `${id}${part}: ${error.message}` : sentence(error.message);
}

/** With a capital, unless it starts with a name such as geom or wall-1. @param {string} text */
export const sentence = (text) =>
  text.replace(/^(?!geom\b)[a-z]+\b(?![-.\d])/, (word) => word[0].toUpperCase() + word.slice(1));
