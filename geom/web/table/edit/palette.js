// The palette: one click on a drawing adds that thing to the table.
import { add, clearPlace, middleOfView } from "./adding.js";
import { OBJECTIVE, TERRAIN, TROOPER, VEHICLE, ZONE } from "./catalogue.js";
import { action } from "../shell/controls.js";
import { attempt, byId, el, svg } from "../shell/dom.js";
import { rectangle } from "../plan/frames.js";
import { nearFloor } from "./moving.js";
import { on, state } from "../shell/state.js";
import { uploadFigure, uploadTerrain } from "./uploads.js";

/** @import { Entry } from "./catalogue.js" */

/** @typedef {{side: string, colour: string}} Side */

const USUAL_SIDES = [
  { side: "blue", colour: "#3f86e8" },
  { side: "red", colour: "#c9344f" },
];
const ROOM = { piece: 4, trooper: 1.5, vehicle: 3 }; // Inches kept clear round a new one.
const ZONE_DEPTH = 6;
/** Adding waits its turn, so that quick clicks get different ids and places. */
let added = Promise.resolve();

export function startPalette() {
  const forces = el("div", { class: "tiles" });
  const sections = Object.entries(TERRAIN).flatMap(([title, entries]) => [
    el("h3", {}, title),
    el("div", { class: "tiles" }, ...entries.map((entry) => tile(entry, () => addPiece(entry)))),
  ]);
  const addFigure = (/** @type {Record<string, unknown>} */ fields) =>
    addModel(sides()[0].side, 0, "figure", fields);
  const files = [
    el("h3", {}, "From a file"),
    el(
      "div",
      { class: "row" },
      action("Mesh…", () => uploadTerrain("Mesh")),
      action("Figure…", () => uploadFigure(addFigure)),
      action("Heightmap…", () => uploadTerrain("Heightmap")),
      action("Mat…", () => uploadTerrain("Mat")),
    ),
  ];
  byId("palette").append(el("h3", {}, "Models and zones"), forces, ...sections);
  if (state.session.can_upload) byId("palette").append(...files);

  let shown = "";
  const showForces = () => {
    if (shown !== JSON.stringify(sides())) forces.replaceChildren(...forceTiles());
    shown = JSON.stringify(sides());
  };
  on("scene", showForces);
  showForces();
}

/** The table's sides, made up to two. In an order that adding a model does not change. */
function sides() {
  const named = [...state.plan.regions, ...state.plan.models].filter(({ side }) => side);
  const colours = new Map(named.map(({ side, colour }) => [String(side), colour]));
  for (const { side, colour } of USUAL_SIDES) {
    const isTaken = [...colours].some(
      ([name, own]) => name.toLowerCase() === side || own === colour,
    );
    if (colours.size < 2 && !isTaken) colours.set(side, colour);
  }
  return [...colours]
    .map(([side, colour]) => ({ side, colour }))
    .sort((a, b) => a.side.localeCompare(b.side));
}

function forceTiles() {
  /** @type {(make: (side: Side, index: number) => HTMLElement) => HTMLElement[]} */
  const each = (make) => sides().map(make);
  const titled = (/** @type {string} */ side) => side[0].toUpperCase() + side.slice(1);
  return [
    ...each(({ side, colour }, index) =>
      tile({ ...TROOPER, colour, name: `${titled(side)} model` }, () =>
        addModel(side, index, side, TROOPER.fields),
      ),
    ),
    ...each(({ side, colour }, index) =>
      tile({ ...VEHICLE, colour, name: `${titled(side)} vehicle` }, () =>
        addModel(side, index, `${side}-vehicle`, VEHICLE.fields),
      ),
    ),
    ...each(({ side, colour }, index) =>
      tile({ ...ZONE, colour, name: `${titled(side)} zone` }, () => addZone(side, index)),
    ),
    tile({ ...OBJECTIVE, colour: "#f0c05a", name: "Objective" }, addObjective),
  ];
}

/**
 * @param {Omit<Entry, "fields">} entry
 * @param {() => Promise<unknown>} act
 */
function tile({ name, colour, shape, lines }, act) {
  const drawing = svg(
    "svg",
    { viewBox: "0 0 32 32", "aria-hidden": true },
    svg("path", { d: shape, fill: colour }),
    lines && svg("path", { d: lines, fill: "none", stroke: "#1c222b", "stroke-width": 1.2 }),
  );
  const button = el(
    "button",
    { "aria-label": `Add ${name.toLowerCase()}` },
    drawing,
    el("span", { title: name }, name),
  );
  button.onclick = () => {
    added = added.then(() => attempt(byId("palette"), act));
  };
  return button;
}

/** @param {Entry} entry */
function addPiece({ name, fields }) {
  const drag = clearPlace(middleOfView(), ROOM.piece);
  return add("terrain", name.toLowerCase(), { ...fields, drag });
}

/**
 * Alternate sides start south and north of the middle, facing each other.
 * @param {string} side
 * @param {number} index
 * @param {string} name
 * @param {Record<string, unknown>} fields
 */
function addModel(side, index, name, fields) {
  const [x, y] = middleOfView();
  const isSouth = index % 2 === 0;
  const friend = state.plan.models.findLast((model) => model.side === side);
  const start = friend?.at ?? [x, y + (state.plan.size[1] / 5) * (isSouth ? -1 : 1)];
  const drag = clearPlace(start, fields.base ? ROOM.vehicle : ROOM.trooper);
  const facing = friend?.facing ?? (isSouth ? 90 : 270);
  return add("models", name, { ...fields, side, facing, drag, ...nearFloor() });
}

/**
 * @param {string} side
 * @param {number} index
 */
function addZone(side, index) {
  const [width, depth] = state.plan.size;
  const middle = index % 2 === 0 ? ZONE_DEPTH / 2 : depth - ZONE_DEPTH / 2;
  const outline = rectangle(width, ZONE_DEPTH).map(([x, y]) => [x + width / 2, y + middle]);
  return add("regions", `${side}-zone`, { kind: "deployment", side, outline });
}

function addObjective() {
  const at = clearPlace(middleOfView(), ROOM.trooper);
  const outline = OBJECTIVE.outline.map(([x, y]) => [x + at[0], y + at[1]]);
  return add("regions", "objective", { kind: "objective", outline });
}
