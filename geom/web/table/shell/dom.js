// Builds elements. A string among the children is always text, never markup.
import { ApiError } from "./api.js";
import { inWords } from "./refusals.js";

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, any>} [properties] Such as `className` and `onclick`. A name that is no
 *   property, such as `class` or `aria-label`, is set as an attribute.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...present(children)); // First, so that a select can take its value.
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    const isProperty = name in element && name !== "list";
    if (isProperty) Reflect.set(element, name, value);
    else element.setAttribute(name, value);
  }
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, unknown>} [attributes]
 * @param {Child[]} children
 * @returns {SVGElementTagNameMap[T]}
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
export function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/** @param {string} id Of an element in index.html. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  const isTick = control instanceof HTMLInputElement && control.type === "checkbox";
  return el("label", { class: isTick ? "tick" : "field" }, el("span", {}, label), control);
}

/**
 * Shows an error just after an element, in place of the last one there. With null, clears it.
 * @param {Element} beside
 * @param {unknown} error
 */
export function showError(beside, error) {
  if (beside.nextElementSibling?.matches(".error")) beside.nextElementSibling.remove();
  if (!error) return;
  const text = inWords(error);
  const note = el("p", { class: "error", role: "alert" }, text);
  note.classList.toggle("offline", error instanceof ApiError && error.isServerGone);
  beside.after(note);
  note.scrollIntoView({ block: "nearest" });
}

/**
 * Does some work, and shows any failure beside an element.
 * @param {Element} beside
 * @param {() => unknown} work
 */
export async function attempt(beside, work) {
  showError(beside, null);
  try {
    await work();
  } catch (error) {
    showError(beside, error);
  }
}
