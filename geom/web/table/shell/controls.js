// A button that shows its own failure, and the boxes that controls are laid out in.
import { attempt, el } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * A button whose failure is shown under its row.
 * @param {string} label
 * @param {() => unknown} act
 */
export function action(label, act) {
  const button = el("button", {}, label);
  button.onclick = async () => {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    await attempt(button.parentElement ?? button, act);
    button.ariaBusy = "false";
  };
  return button;
}

export const row = (/** @type {Child[]} */ ...buttons) => el("div", { class: "row" }, ...buttons);

/** A grid, in which each takes a third of a row. @param {Child[]} controls */
export const fields = (...controls) => el("div", { class: "fields" }, ...controls);

/** @type {(title: string, ...body: Child[]) => HTMLElement} */
export const folded = (title, ...body) => el("details", {}, el("summary", {}, title), ...body);

/** @param {HTMLElement} control Takes half of its row. */
export function half(control) {
  control.classList.add("half");
  return control;
}

/** @param {HTMLElement} control Takes all of its row. */
export function whole(control) {
  control.classList.add("whole");
  return control;
}

/**
 * A row of its own, with a line of help beside it.
 * @param {HTMLElement} control
 * @param {string} help
 */
export function explained(control, help) {
  control.querySelector("input, select")?.setAttribute("aria-description", help);
  return el("div", { class: "explained whole" }, control, el("span", { class: "note" }, help));
}

/**
 * Makes all the buttons in a box one stop of the Tab key, between which the arrow keys move.
 * @param {HTMLElement} box
 * @returns {() => void} Call it when the buttons have been replaced.
 */
export function oneTabStop(box) {
  const buttons = () => [...box.querySelectorAll("button")];
  /** @type {string | null} */
  let current = null;
  const renew = () => {
    const stop = buttons().find((each) => each.textContent === current) ?? buttons()[0];
    for (const each of buttons()) each.tabIndex = each === stop ? 0 : -1;
  };
  box.addEventListener("focusin", ({ target }) => {
    current = /** @type {Element} */ (target).textContent;
    renew();
  });
  box.addEventListener("keydown", (event) => {
    const all = buttons();
    const at = all.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const [last, next] = [at - 1, (at + 1) % all.length];
    const to = {
      ArrowLeft: last,
      ArrowUp: last,
      ArrowRight: next,
      ArrowDown: next,
      Home: 0,
      End: -1,
    };
    if (!(event.key in to)) return;
    event.preventDefault();
    event.stopPropagation();
    all.at(to[/** @type {keyof typeof to} */ (event.key)])?.focus();
  });
  return renew;
}
