// Labelled controls that each show one value of the scene, and write it back when it is changed.
import { el, field, present, showError } from "../../shell/dom.js";
import { inWords } from "../../shell/refusals.js";
import { emit, patch } from "../../shell/state.js";
import { MIXED, patchFor, read } from "./values.js";

/** @import { Child } from "../../shell/dom.js" */
/** @import { Value } from "./values.js" */

/** @type {WeakMap<Element, () => void>} */
const readers = new WeakMap();

/** Shows the scene's values afresh, but for any that is being typed. @param {Element} panel */
export function reread(panel) {
  for (const each of panel.querySelectorAll(".section, input, select")) readers.get(each)?.();
}

/**
 * A part of the panel that is built afresh whenever its layout changes. The others are left alone.
 * @param {() => unknown} layout
 * @param {() => Child[]} build
 */
export function section(layout, build) {
  const box = el("div", { class: "section" }, ...build());
  let shown = JSON.stringify(layout());
  readers.set(box, () => {
    if (shown === (shown = JSON.stringify(layout()))) return;
    // What is half typed there may now belong to something else, such as the next door in a list.
    box.querySelector(":focus")?.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
    rebuild(box, build);
  });
  return box;
}

/**
 * What was unfolded stays so, and a control of the same name keeps the focus.
 * @param {HTMLElement} box
 * @param {() => Child[]} build
 */
export function rebuild(box, build) {
  const titles = () => [...box.querySelectorAll("summary")];
  const controls = () =>
    /** @type {HTMLElement[]} */ ([...box.querySelectorAll("input, select, button, summary")]);
  const nameOf = (/** @type {Element} */ control) =>
    [control.closest("details"), control.closest("label")]
      .map((each) => each?.firstChild?.textContent)
      .join() + (control.matches("select") ? "" : control.textContent);
  const open = titles()
    .filter((each) => each.closest("details")?.open)
    .map(nameOf);
  const focused = controls().find((each) => each === document.activeElement);
  const name = focused && nameOf(focused);
  focused?.blur(); // Which writes what was typed.
  box.replaceChildren(...present(build()));
  for (const title of titles())
    title.parentElement?.toggleAttribute("open", open.includes(nameOf(title)));
  const again = controls().find((each) => nameOf(each) === name);
  if (focused) (again ?? box.closest("section"))?.focus({ preventScroll: true });
}

/**
 * A number, or a length such as "30mm". The service reads it, and says what is wrong with it.
 * @param {string} label
 * @param {Value} value
 * @param {unknown} [usual] What it is when left empty.
 */
export function amount(label, value, usual) {
  /** @type {Value} */
  const typed = {
    ...value,
    get: (item) =>
      typeof value.get(item) === "number" ? +value.get(item).toFixed(3) : value.get(item),
    set: (item, text) => value.set(item, text !== null && Number.isFinite(+text) ? +text : text),
  };
  return words(label, typed, usual);
}

/**
 * @param {string} label
 * @param {Value} value
 * @param {unknown} [usual] Or a function that gives it.
 */
export function words(label, value, usual) {
  const input = el("input", { autocomplete: "off", autocapitalize: "off" });
  const show = (/** @type {any} */ now) => {
    const text = now === MIXED ? "" : String(now ?? "");
    if (input.value !== text) input.value = text; // Otherwise the caret would jump.
    input.placeholder =
      now === MIXED ? "mixed" : ((usual instanceof Function ? usual() : usual) ?? "");
  };
  return bound(label, input, value, show, () => input.value.trim() || null);
}

/**
 * @param {string} label
 * @param {Value} value
 * @param {string[] | Record<string, string>} names Or the title of each. "" is none.
 */
export function choice(label, value, names) {
  const titles = Array.isArray(names) ? names.map((name) => [name, name]) : Object.entries(names);
  const options = titles.map(([name, title]) => el("option", { value: name }, title));
  const select = el("select", {}, ...options);
  const other = el("option", { disabled: true, hidden: true });
  select.append(other);
  const show = (/** @type {any} */ now) => {
    other.text = now === MIXED ? "mixed" : String(now);
    (options.find((each) => each.value === (now ?? options[0].value)) ?? other).selected = true;
  };
  return bound(label, select, value, show, () => select.value || null);
}

/**
 * @param {string} label
 * @param {Value} value
 * @param {boolean} [usual]
 */
export function tick(label, value, usual = false) {
  const input = el("input", { type: "checkbox" });
  const show = (/** @type {any} */ now) => {
    input.indeterminate = now === MIXED;
    input.checked = now !== MIXED && (now ?? usual);
  };
  return bound(label, input, value, show, () => input.checked);
}

/**
 * A value that is refused gives way to the true one, with the reason under it.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Value} value
 * @param {(now: any) => void} show
 * @param {() => unknown} given
 */
function bound(label, control, value, show, given) {
  const labelled = field(label, control);
  let [isTyped, writes] = [false, 0];
  const renew = () => !isTyped && !writes && show(read(value));
  async function write() {
    const wanted = given();
    [isTyped, writes] = [false, writes + 1];
    const verdict = typeof wanted === "string" ? `cannot be ${wanted}` : "is unchanged";
    const refusal = await patch(() => patchFor(value, wanted)).then(
      () => null,
      (error) =>
        error.isServerGone ? error : `${label.split(/[:,]/)[0]} ${verdict}. ${inWords(error)}`,
    );
    writes--;
    renew();
    if (control.isConnected) showError(labelled.closest(".fields, .ticks") ?? labelled, refusal);
    else emit("trouble", refusal);
  }
  control.oninput = () => (isTyped = true);
  // A browser says nothing of a change that puts back what the field held when it got the focus.
  control.onchange = control.onblur = () => isTyped && write();
  control.onkeydown = ({ key }) => {
    if (key === "Enter" && isTyped) write();
    if (key !== "Escape") return;
    isTyped = false;
    renew();
  };
  readers.set(control, renew);
  renew();
  return labelled;
}
