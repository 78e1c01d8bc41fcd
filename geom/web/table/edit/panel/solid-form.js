// The controls of a piece's solid or area, from the scene's JSON Schema.
import { between, distance, inches, rounded } from "../../plan/frames.js";
import { action, explained, fields, folded, row, whole } from "../../shell/controls.js";
import { el, field } from "../../shell/dom.js";
import { find, patch } from "../../shell/state.js";
import { FROM_FILES, proportions } from "../handles.js";
import { addOpening, OPENINGS } from "../openings.js";
import { pieceOf } from "../selection.js";
import { amount, choice, section, tick, words } from "./inputs.js";
import { changed, own, part, patchFor, read } from "./values.js";
import { forms, HELP, plain } from "./vocabulary.js";

/** @import { Point } from "../../plan/types.js" */
/** @import { Item } from "../../shell/types.js" */
/** @import { Subject, Value } from "./values.js" */
/** @import { Schema } from "./vocabulary.js" */

const SIDES = ["Length", "Width", "Height"];
/** @type {Record<string, string[]>} */
const PARTS = {
  box: SIDES,
  size: SIDES.slice(0, 2),
  at: ["x", "y"],
  top: ["Top length", "Top width"],
};
const MOST_FLOORS = 100; // That the service takes.
const OPENING_SIZE = "The largest Size of model that passes. It sets the width, if that is empty.";

export const titled = (/** @type {string} */ key) =>
  key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");

/** A typed length that the page itself has to reckon with. @param {number | string | null} typed */
export function toInches(typed) {
  const length = inches(typed ?? "");
  if (!Number.isFinite(length)) throw new Error("Give a length, such as 12.5 or 300mm.");
  return length;
}

/** @type {(typed: number | string | null, now: number) => number} */
export function factorFor(typed, now) {
  if (toInches(typed) <= 0) throw new Error("Give a length above 0.");
  return toInches(typed) / now;
}

/** The solid and the area, as far as all the pieces have the same. @param {Subject} subject */
export function solidForm(subject) {
  /** @type {(item: Item) => string[]} */
  const keysOf = (item) => [pieceOf(item.id)?.solid ?? "", "area"].filter((key) => item[key]);
  function shared() {
    const all = subject.ids.flatMap((id) => find(id)?.item ?? []).map(keysOf);
    return all[0]?.filter((key) => all.every((keys) => keys.includes(key))) ?? [];
  }
  const layout = () =>
    shared().map((key) => [
      key,
      ...["size", "top"].map((name) => hasList(part(own(subject, key), name))),
    ]);
  return section(layout, () =>
    shared().flatMap((key) => {
      const node = forms.TerrainForm.properties[key];
      const solid = key === "building" ? keptInStep(own(subject, key)) : own(subject, key);
      const controls = FROM_FILES.includes(key)
        ? fileControls(key, node, solid)
        : controlsOf(key, node, solid);
      return [
        el("h3", {}, `${titled(key)}, in inches`),
        fields(...controls),
        ...openingsOf(node, solid),
      ];
    }),
  );
}

/**
 * Each floor that is added has the windows of the old top one, and a parapet goes with the roof.
 * @type {(building: Value) => Value}
 */
const keptInStep = (building) => ({
  ...building,
  set(item, wanted) {
    const { floors = 1, windows = [], walls = [], roof = true } = building.get(item);
    if (roof && wanted.roof === false) return building.set(item, { ...wanted, parapet: 0 });
    if (walls.length) return building.set(item, wanted); // A window may be in an inner wall.
    const top = windows.filter((/** @type {Item} */ { floor = 1 }) => floor === floors);
    const count = Math.min(wanted.floors, MOST_FLOORS) - floors;
    const more = Array.from({ length: count }, (_, index) =>
      top.map((/** @type {Item} */ { id, ...window }) => ({
        ...window,
        floor: floors + index + 1,
      })),
    ).flat();
    return building.set(item, more.length ? { ...wanted, windows: [...windows, ...more] } : wanted);
  },
});

/** Whether every item has a list of numbers there. @param {Value} value */
function hasList(value) {
  const isList = (/** @type {Item} */ item) =>
    ["number", "string"].includes(typeof value.get(item)?.[0]);
  return read({ ...value, get: isList }) === true;
}

/**
 * @param {string} key
 * @param {Schema} node
 * @param {Value} value
 * @returns {HTMLElement[]}
 */
export function controlsOf(key, node, value) {
  const form = plain(node);
  const label = titled(key);
  if (key === "path")
    return [pathLength(value), ...(Array.isArray(read(value)) ? [pointsOf(label, value)] : [])];
  if (key === "outline") return Array.isArray(read(value)) ? [pointsOf(label, value)] : [];
  if (form.type === "array" || key === "top") {
    return hasList(value)
      ? (PARTS[key] ?? []).map((name, index) => amount(name, part(value, index)))
      : [];
  }
  if (form.properties) {
    const order = (/** @type {string} */ name) =>
      Number(name in HELP && name !== "size") + 2 * Number(["outline", "path"].includes(name));
    return Object.keys(form.properties)
      .filter((name) => !["id", "mirrored"].includes(name))
      .sort((a, b) => order(a) - order(b))
      .flatMap((name) => controlsOf(name, form.properties[name], part(value, name)));
  }
  const help = key === "size" ? OPENING_SIZE : HELP[key];
  const control = controlOf(key, node, value);
  return [help ? explained(control, help) : control];
}

/** @type {(key: string, node: Schema, value: Value) => HTMLElement} */
function controlOf(key, node, value) {
  const [form, label] = [plain(node), titled(key)];
  const none = ["up", "front"].includes(key) ? "as usual" : "none";
  const names =
    form.enum && Object.fromEntries(form.enum.map((/** @type {string} */ name) => [name, name]));
  if (names) return choice(label, value, node.default ? names : { "": none, ...names });
  if (form.type === "boolean") return tick(label, value, node.default);
  return form.type === "string" ? words(label, value) : amount(label, value, node.default);
}

/**
 * A mesh or a heightmap is given by its size on the table, however its file was scaled to that.
 * @param {string} key
 * @param {Schema} node
 * @param {Value} solid
 */
function fileControls(key, node, solid) {
  const inProportion = el("input", { type: "checkbox", checked: proportions.areKept });
  inProportion.onchange = () => (proportions.areKept = inProportion.checked);
  const sizes = SIDES.map((label, axis) => {
    const get = (/** @type {Item} */ { id }) => pieceOf(id)?.size[axis] ?? 0;
    /** @type {Value["set"]} */
    function set(item, length) {
      const factor = factorFor(length, get(item));
      const isScaled = (/** @type {number} */ other) => inProportion.checked || other === axis;
      return changed(item, { resize: [0, 1, 2].map((other) => (isScaled(other) ? factor : 1)) });
    }
    return amount(label, { ...solid, get: (item) => rounded(get(item)), set });
  });
  const up = key === "mesh" ? controlsOf("up", plain(node).properties.up, part(solid, "up")) : [];
  return [...sizes, whole(field("Keep its proportions", inProportion)), ...up];
}

/** It grows from its last point, where stairs meet their floor. @param {Value} path */
function pathLength(path) {
  /** @type {(item: Item) => Point[]} */
  const points = (item) => path.get(item).map((/** @type {Point} */ at) => at.map(inches));
  const length = (/** @type {Item} */ item) =>
    points(item).reduce((sum, at, index, all) => sum + distance(at, all[index - 1] ?? at), 0);
  return amount("Length", {
    ...path,
    get: (item) => rounded(length(item)),
    set(item, wanted) {
      const [factor, all] = [factorFor(wanted, length(item)), points(item)];
      const scaled = all.map((at) => between(all[all.length - 1], at, factor));
      return path.set(
        item,
        scaled.map((at) => at.map((value) => +value.toFixed(4))),
      );
    },
  });
}

/**
 * Corners as one line of text: "0 0, 8 0, 6 5".
 * @param {string} label
 * @param {Value} value
 */
export function pointsOf(label, value) {
  const written = (/** @type {Point} */ at) => at.map(inches).map(rounded).join(" ");
  return whole(
    words(`${label}: x y, x y, …`, {
      ...value,
      get: (item) => value.get(item)?.map(written).join(", "),
      set(item, /** @type {string | null} */ text) {
        const points = (text ?? "").split(",").map((at) => at.trim().split(/\s+/));
        if (points.length > 1 && points.every((at) => at.length === 2))
          return value.set(item, points);
        throw new Error("Give each corner as two numbers, with a comma before the next: 0 0, 8 0.");
      },
    }),
  );
}

/**
 * The doors, windows and hatches that one piece has, and buttons for more.
 * @param {Schema} node
 * @param {Value} solid
 */
function openingsOf(node, solid) {
  const { properties = {} } = plain(node);
  const keys = Object.keys(OPENINGS).filter((key) => key in properties);
  if (!keys.length || solid.subject.ids.length > 1) return [];
  const counts = () => keys.map((key) => read(part(solid, key))?.length ?? 0);

  /** @type {(key: string, index: number) => HTMLElement} */
  function opening(key, index) {
    const [name, list] = [`${OPENINGS[key]} ${index + 1}`, part(solid, key)];
    const remove = () => patch(() => patchFor(list, read(list)?.toSpliced(index, 1)));
    const controls = controlsOf(name, properties[key].items, part(list, index));
    const box = folded(titled(name), fields(...controls), row(action(`Remove ${name}`, remove)));
    box.className = "opening";
    const floor = () => read(part(part(list, index), "floor")) ?? 1;
    box.firstChild?.appendChild(
      section(floor, () => [floor() > 1 && el("span", { class: "note" }, ` on floor ${floor()}`)]),
    );
    return box;
  }

  const all = () =>
    keys.flatMap((key, n) =>
      Array.from({ length: counts()[n] }, (_, index) => opening(key, index)),
    );
  return [
    row(...keys.map((key) => action(`Add ${OPENINGS[key]}`, () => addOpening(solid, key)))),
    section(counts, () => [counts().some(Boolean) && folded("Openings", ...all())]),
  ];
}
