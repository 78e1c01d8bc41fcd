// The palette: a click on a drawing adds that thing to the table, and a drag puts it where it is dropped.
import { distance, rounded } from "../plan/frames.js";
import { pixelOf, surface, toTable } from "../plan/view.js";
import { oneTabStop, row } from "../shell/controls.js";
import { byId, el, svg } from "../shell/dom.js";
import { emit, on, state } from "../shell/state.js";
import { added, addPiece } from "./adding.js";
import { addModel, addSquad, addZone, sides } from "./armies.js";
import { OBJECTIVE, SQUAD, TERRAIN, TROOPER, VEHICLE, ZONE } from "./catalogue.js";
import { change, floorInView } from "./changes.js";
import { PIECE_SNAP } from "./moving.js";
import { clearPlace, middleOfView } from "./placing.js";
import { titled } from "./panel/solid-form.js";
import { chooseFigure, uploadHeightmap, uploadMat, uploadMesh } from "./uploads.js";

/** @import { Point } from "../plan/types.js" */
/** @import { Entry, Tile } from "./catalogue.js" */

const SLOP = 8; // Pixels that a click may wander.

export function startPalette() {
  const palette = byId("palette");
  const forces = el("div", { class: "tiles" });
  const terrain = Object.entries(TERRAIN).flatMap(([title, entries]) => [
    el("h3", {}, title),
    el("div", { class: "tiles" }, ...entries.map(pieceTile)),
  ]);
  palette.role = "toolbar";
  palette.append(el("h3", {}, "Models and zones"), forces, ...terrain);
  if (state.session.can_upload) palette.append(el("h3", {}, "From a file"), fileButtons());

  const renewTabStop = oneTabStop(palette);
  let shown = "";
  const showForces = () => {
    if (shown === JSON.stringify(sides())) return;
    shown = JSON.stringify(sides());
    forces.replaceChildren(...forceTiles());
    renewTabStop();
  };
  on("scene", showForces);
  showForces();
}

function fileButtons() {
  async function uploadFigure() {
    const figure = await chooseFigure();
    if (figure) await addModel(sides()[0].side, "figure", { figure });
  }
  const acts = {
    Mesh: uploadMesh,
    Figure: uploadFigure,
    Heightmap: uploadHeightmap,
    Mat: uploadMat,
  };
  const buttons = Object.entries(acts).map(([name, act]) => {
    const button = el("button", {}, `${name}…`);
    button.onclick = async () => {
      emit("trouble", null);
      button.ariaBusy = "true";
      await act().catch((error) => emit("trouble", error));
      button.ariaBusy = "false";
    };
    return button;
  });
  return row(...buttons);
}

/** @param {Entry} entry */
function pieceTile(entry) {
  const { name, fields, size } = entry;
  return tile(entry, (at) =>
    addPiece(name.toLowerCase(), fields, size, at && { at, snap: PIECE_SNAP }),
  );
}

function forceTiles() {
  /** @type {(drawing: Omit<Tile, "colour">, add: (side: string, at?: Point) => unknown) => HTMLElement[]} */
  const forEachSide = (drawing, add) =>
    sides().map(({ side, colour }) =>
      tile({ ...drawing, colour, name: `${titled(side)} ${drawing.name}` }, (at) => add(side, at)),
    );
  return [
    ...forEachSide(SQUAD, addSquad),
    ...forEachSide(TROOPER, (side, at) => addModel(side, side, {}, at)),
    ...forEachSide(VEHICLE, (side, at) => addModel(side, `${side}-vehicle`, VEHICLE.fields, at)),
    ...forEachSide(ZONE, addZone),
    tile(OBJECTIVE, addObjective),
  ];
}

/** @param {Point} [dropped] */
function addObjective(dropped) {
  return change(() => {
    const xy = dropped ?? clearPlace(middleOfView(), OBJECTIVE.size, state.floor ?? 0);
    return added("regions", "objective", { ...OBJECTIVE.fields, drag: xy, ...floorInView(xy) });
  });
}

/**
 * @param {Tile} drawn
 * @param {(at?: Point) => unknown} add
 */
function tile({ name, colour, shape, lines }, add) {
  const drawing = () =>
    svg(
      "svg",
      { viewBox: "0 0 32 32", "aria-hidden": true },
      svg("path", { d: shape, fill: colour }),
      lines && svg("path", { d: lines, fill: "none", stroke: "#1c222b", "stroke-width": 1.2 }),
    );
  const label = el("span", { title: name }, name);
  const button = el("button", { "aria-label": `Add ${name.toLowerCase()}` }, drawing(), label);
  clickOrDrag(button, el("div", { class: "in-hand" }, drawing()), (at) => {
    surface.focus({ preventScroll: true }); // So that the arrow keys move what is added.
    add(at);
  });
  return button;
}

/**
 * @param {HTMLElement} button
 * @param {HTMLElement} inHand Follows the pointer.
 * @param {(at?: Point) => void} add Is given the point of the table, after a drag.
 */
function clickOrDrag(button, inHand, add) {
  /** @type {Point | null} */
  let pressed = null;
  let wasDragged = false;
  button.onpointerdown = (event) => {
    [pressed, wasDragged] = [event.button ? null : pixelOf(event), false];
    button.setPointerCapture(event.pointerId);
  };
  button.onpointermove = (event) => {
    if (!pressed || (!wasDragged && distance(pressed, pixelOf(event)) < SLOP)) return;
    wasDragged = true;
    inHand.style.translate = `${event.clientX}px ${event.clientY}px`;
    document.body.append(inHand);
  };
  button.onpointercancel = () => {
    pressed = null;
    inHand.remove();
  };
  button.onpointerup = (event) => {
    const isOnPlan = surface.contains(document.elementFromPoint(event.clientX, event.clientY));
    if (pressed && wasDragged && isOnPlan) add(toTable(pixelOf(event)).map(rounded));
    else if (pressed && button.contains(document.elementFromPoint(event.clientX, event.clientY)))
      wasDragged = false;
    pressed = null;
    inHand.remove();
  };
  button.onclick = ({ detail: clicks }) => (!clicks || !wasDragged) && add();
}
