// Labelled controls that each show one value of the scene, and write it back when it is changed.
import { attempt, el, field, showError } from "./dom.js";

/**
 * @typedef {object} Value
 * @property {() => any} read
 * @property {(value: any) => Promise<unknown>} write Null takes it back to its default.
 */

/** @type {WeakMap<Element, () => void>} */
const readers = new WeakMap();
/** Each write starts from the scene as the last one left it. */
let written = Promise.resolve();

/** Shows the scene's values afresh, but for any that is being typed or was refused. @param {Element} panel */
export function reread(panel) {
  for (const control of panel.querySelectorAll("input, select")) readers.get(control)?.();
}

/**
 * One part of a mapping or a list.
 * @param {Value} whole
 * @param {string | number} key
 * @returns {Value}
 */
export function part(whole, key) {
  return {
    read: () => whole.read()?.[key],
    write(value) {
      if (typeof key === "number")
        return whole.write((whole.read() ?? []).toSpliced(key, 1, value));
      const { [key]: _old, ...rest } = whole.read() ?? {};
      return whole.write(value === null ? rest : { ...rest, [key]: value });
    },
  };
}

/**
 * A number, or a length such as "30mm". The service reads it, and says what is wrong with it.
 * @param {string} label
 * @param {Value} value
 * @param {unknown} [usual] What it is when left empty.
 */
export function amount(label, value, usual) {
  const read = () => (typeof value.read() === "number" ? +value.read().toFixed(3) : value.read());
  const write = (/** @type {string | null} */ typed) =>
    value.write(typed !== null && Number.isFinite(Number(typed)) ? Number(typed) : typed);
  return words(label, { read, write }, usual);
}

/**
 * @param {string} label
 * @param {Value} value
 * @param {unknown} [usual]
 */
export function words(label, value, usual) {
  const input = el("input", { placeholder: usual, autocomplete: "off", autocapitalize: "off" });
  const show = () => {
    input.value = value.read() ?? "";
  };
  return bound(label, input, show, () => value.write(input.value.trim() || null));
}

/**
 * @param {string} label
 * @param {Value} value
 * @param {string[]} names "" is none.
 */
export function choice(label, value, names) {
  const select = el(
    "select",
    {},
    ...names.map((name) => el("option", { value: name }, name || "–")),
  );
  const show = () => {
    select.value = value.read() ?? names[0];
  };
  return bound(label, select, show, () => value.write(select.value || null));
}

/**
 * @param {string} label
 * @param {Value} value
 * @param {boolean} [usual]
 */
export function tick(label, value, usual = false) {
  const input = el("input", { type: "checkbox" });
  const show = () => {
    input.checked = value.read() ?? usual;
  };
  return bound(label, input, show, () => value.write(input.checked));
}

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

/** @param {HTMLElement} control Takes half of its row, and not a third. */
export function half(control) {
  control.classList.add("half");
  return control;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {() => void} show
 * @param {() => Promise<unknown>} write
 */
function bound(label, control, show, write) {
  const labelled = field(label, control);
  let isEdited = false;
  control.oninput = () => {
    isEdited = true;
  };
  control.onchange = () => {
    written = written.then(async () => {
      const error = await write().then(
        () => null,
        (/** @type {Error} */ refusal) => refusal,
      );
      const isKept = error !== null && control.matches("input:not([type])");
      control.ariaInvalid = String(isKept);
      showError(labelled.parentElement ?? labelled, error);
      isEdited = isKept;
      if (!isKept) show();
    });
  };
  readers.set(control, () => isEdited || show());
  show();
  return labelled;
}
