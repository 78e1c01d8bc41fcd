// The controls of a piece's solid or area, from the scene's JSON Schema.
import { action, amount, choice, part, tick, words } from "./controls.js";
import { el } from "./dom.js";
import { between, inches, rectangle, rounded } from "./frames.js";

/** @import { Value } from "./controls.js" */
/** @import { Point } from "./types.js" */

/** @typedef {Record<string, any>} Schema */

/** @type {Record<string, string>} */
const OPENINGS = { doors: "door", windows: "window", hatches: "hatch" };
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
      return el(
        "details",
        { class: "opening", "data-name": name },
        el("summary", {}, titled(name)),
        ...body,
      );
    });
  });
  const adders = keys.map((key) => action(`Add ${OPENINGS[key]}`, () => addOpening(solid, key)));
  return keys.length
    ? [el("h3", {}, "Openings"), ...forms, el("div", { class: "row" }, ...adders)]
    : [];
}

/**
 * Offers places along the walls, or for a hatch inside them, until the service accepts one.
 * @param {Value} solid
 * @param {string} key
 */
async function addOpening(solid, key) {
  const { size, outline, path } = solid.read();
  /** @type {Point[]} */
  const corners = size
    ? rectangle(inches(size[0]), inches(size[1]))
    : (outline ?? path).map((/** @type {Point} */ at) => at.map(inches));
  const walls = (path ? corners.slice(0, -1) : corners).map((at, index) => [
    at,
    corners[(index + (key === "hatches" ? 2 : 1)) % corners.length],
  ]);
  const places = [0.5, 0.25, 0.75].flatMap((share) => walls.map(([a, b]) => between(a, b, share)));
  const list = part(solid, key);
  let refusal;
  for (const place of places) {
    try {
      return await list.write([...(list.read() ?? []), { at: place.map(rounded) }]);
    } catch (error) {
      refusal = error;
    }
  }
  throw refusal;
}
