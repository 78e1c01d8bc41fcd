// The labelled inputs of the tools. Each is remembered, and a change to any of them asks again.
import { el, field } from "../shell/dom.js";
import { recall, remember } from "./memory.js";
import { choose } from "./question.js";

/** @typedef {{least?: number, most?: number, isWhole?: boolean, isPositive?: boolean}} Bounds */

/** A field for a number, which a phone gives its keypad. */
export const numberField = () => el("input", { inputMode: "decimal", autocomplete: "off" });

/**
 * The number that was typed, or undefined for none. A bad one is refused in a player's words.
 * @param {string} label @param {string} text @param {Bounds} [bounds]
 */
export function readNumber(label, text, { least = 0, most = 120, isWhole, isPositive } = {}) {
  if (!text.trim()) return undefined;
  const unit = label.endsWith(", mm") ? /(?<=\d)\s*mm\s*$/ : /(?<=\d)\s*(in|"|%)\s*$/;
  const number = Number(text.replace(",", ".").replace(unit, ""));
  const isInRange = (isPositive ? number > 0 : number >= least) && number <= most;
  if (isInRange && (!isWhole || Number.isInteger(number))) return number;
  const range = isPositive ? `over 0 and up to ${most}` : `from ${least} to ${most}`;
  const name = label.replace(/,.*/, "");
  throw new Error(
    `${name} cannot be ${text.trim()}. Give a ${isWhole ? "whole " : ""}number ${range}.`,
  );
}

/** @param {string} label @param {HTMLInputElement | HTMLSelectElement} control */
function remembered(label, control) {
  const key = control.type === "checkbox" ? "checked" : "value";
  if (recall(label) !== undefined) Reflect.set(control, key, recall(label));
  control.addEventListener("input", () => {
    remember(label, Reflect.get(control, key));
    choose();
  });
  return field(label, control);
}

/** One that is left blank has its usual value, which it shows faintly.
 * @param {string} label @param {number | string} usual Or words for having none.
 * @param {Bounds} [bounds] @param {() => boolean} [isNeeded] */
export function numberInput(label, usual, bounds = {}, isNeeded = () => true) {
  const input = Object.assign(numberField(), { placeholder: String(usual) });
  const element = remembered(label, input);
  return {
    element,
    value: () =>
      (isNeeded() ? readNumber(label, input.value, bounds) : undefined) ??
      (typeof usual === "number" ? usual : undefined),
    update: () => (element.hidden = !isNeeded()),
  };
}

/** @param {string} label @param {() => boolean} [isNeeded] */
export function tickInput(label, isNeeded = () => true) {
  const input = el("input", { type: "checkbox" });
  const element = remembered(label, input);
  return { element, value: () => input.checked, update: () => (element.hidden = !isNeeded()) };
}

/** It is hidden while there is nothing to choose between.
 * @param {string} label @param {() => [value: string, name: string][]} choices
 * @param {() => unknown} [owner] What it is chosen for. For another, it goes back to the first. */
export function listInput(label, choices, owner = () => "") {
  const list = el("select", {});
  const element = remembered(label, list);
  element.classList.add("wide");
  let listed = "";
  function update() {
    if (recall(`${label} for`) !== owner()) set("");
    const now = choices();
    if (listed === JSON.stringify(now)) return;
    listed = JSON.stringify(now);
    list.replaceChildren(...now.map(([value, name]) => new Option(name, value)));
    if (now.some(([value]) => value === recall(label))) list.value = recall(label);
    element.hidden = now.length < 2;
  }
  /** @param {string} value */
  function set(value) {
    remember(label, value);
    remember(`${label} for`, owner());
    listed = "";
  }
  function value() {
    update();
    return list.value || undefined;
  }
  return { element, value, update, set };
}
