// The controls of a piece's solid or area, from the scene's JSON Schema.
import { action, amount, choice, part, tick, words } from "../shell/controls.js";
import { el } from "../shell/dom.js";
import { inches, rounded } from "../plan/frames.js";
import { addOpening, OPENINGS } from "./openings.js";

/** @import { Value } from "../shell/controls.js" */
/** @import { Point } from "../plan/types.js" */

/** @typedef {Record<string, any>} Schema */

/** @type {Record<string, string[]>} */
const PARTS = { box: ["Length", "Width", "Height"], size: ["Length", "Width"], at: ["x", "y"] };

/** The scene's schema, once it has been fetched. */
export const schema = { $defs: /** @type {Record<string, Schema>} */ ({}) };

/**
 * What a value is, if it is not null.
 * @param {Schema} node
 * @returns {Schema}
 */
export function plain(node) {
  if (node.anyOf) return plain(node.anyOf[0]);
  return node.$ref ? schema.$defs[node.$ref.split("/").at(-1)] : node;
}

export const titled = (/** @type {string} */ key) =>
  key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");

/**
 * @param {string} key
 * @param {Schema} node
 * @param {Value} value
 * @returns {HTMLElement[]}
 */
export function controlsOf(key, node, value) {
  const form = plain(node);
  const label = titled(key);
  if (form.enum) return [choice(label, value, node.default ? form.enum : ["", ...form.enum])];
  if (form.type === "boolean") return [tick(label, value, node.default)];
  if (key === "outline" || key === "path") return value.read() ? [pointsOf(label, value)] : [];
  if (form.type === "array") {
    const names = value.read() ? (PARTS[key] ?? []) : [];
    return names.map((name, index) => amount(name, part(value, index)));
  }
  if (key === "fit") return [amount("Fit to height", fitted(value))];
  if (form.properties) {
    const names = Object.keys(form.properties).filter((name) => !["id", "top"].includes(name));
    const order = (/** @type {string} */ name) => Number(["outline", "path"].includes(name));
    return names
      .sort((a, b) => order(a) - order(b))
      .flatMap((name) => controlsOf(name, form.properties[name], part(value, name)));
  }
  return [form.type === "string" ? words(label, value) : amount(label, value, node.default)];
}

/** @type {(fit: Value) => Value} */
const fitted = (fit) => ({
  read: () => fit.read()?.height,
  write: (height) => fit.write(height === null ? null : { height }),
});

/**
 * Corners as one line of text: "0 0, 8 0, 6 5".
 * @param {string} label
 * @param {Value} value
 */
export function pointsOf(label, value) {
  const control = words(`${label}: x y, x y, …`, {
    read: () =>
      value
        .read()
        ?.map((/** @type {Point} */ at) => at.map(inches).map(rounded).join(" "))
        .join(", "),
    write: (text) =>
      value.write(
        (text ?? "").split(",").map((/** @type {string} */ at) => at.trim().split(/\s+/)),
      ),
  });
  control.classList.add("whole");
  return control;
}

/** What decides which controls a solid has. @param {any} solid */
export function layoutOf(solid) {
  return [Boolean(solid?.size), ...Object.keys(OPENINGS).map((key) => solid?.[key]?.length)];
}

/**
 * The doors, windows and hatches that a solid has, and buttons for more.
 * @param {Schema} node
 * @param {Value} solid
 */
export function openingsOf(node, solid) {
  const { properties = {} } = plain(node);
  const keys = Object.keys(OPENINGS).filter((key) => key in properties);
  const forms = keys.flatMap((key) => {
    const list = part(solid, key);
    return [...(list.read() ?? []).keys()].flatMap((index) => {
      const name = `${OPENINGS[key]} ${index + 1}`;
      const controls = controlsOf(name, properties[key].items, part(list, index));
      const remove = action(`Remove ${name}`, () => list.write(list.read().toSpliced(index, 1)));
      const body = [
        el("div", { class: "fields" }, ...controls),
        el("div", { class: "row" }, remove),
      ];
      return el("details", { class: "opening" }, el("summary", {}, titled(name)), ...body);
    });
  });
  const adders = keys.map((key) => action(`Add ${OPENINGS[key]}`, () => addOpening(solid, key)));
  const all = el("details", {}, el("summary", {}, "Openings"), ...forms);
  return [
    ...(keys.length ? [el("div", { class: "row" }, ...adders)] : []),
    ...(forms.length ? [all] : []),
  ];
}
