// The selection's outlines, and the handles that turn it, resize it and move its openings.
import { distance, fromOwn, inches, rounded, toOwn } from "../plan/frames.js";
import { overlays, pixelsPerInch, surface, toScreen } from "../plan/view.js";
import { svg } from "../shell/dom.js";
import { existing, on, state } from "../shell/state.js";
import { moved } from "./changes.js";
import { corners } from "./corners.js";
import { handle, handleDrag, outline, REACH, readout, STEP, say, stepped } from "./grips.js";
import { preview } from "./moving.js";
import { OPENINGS, onWalls } from "./openings.js";
import { cornersOf, isSelected, middleOf, modelOf, pieceOf, regionOf } from "./selection.js";

/** @import { Piece, Point, Region } from "../plan/types.js" */

const DEGREES = 5; // The step of a turn.
const STRAIGHT = ["stairs", "ramp", "bridge"]; // Their paths have exactly two points.
export const FROM_FILES = ["mesh", "heightmap"];
/** Of such a piece, when it is resized. */
export const proportions = { areKept: true };
const CORNERS = ["south-west", "south-east", "north-east", "north-west"]; // Before it is turned.

export function startHandles() {
  for (const name of ["scene", "select", "mode", "view"]) on(name, draw);
}

/** A handle that has the focus keeps it. */
function draw() {
  const focused = overlays.handles.querySelector(":focus")?.textContent;
  const ids = state.mode === "lay-out" ? state.selection.filter((id) => cornersOf(id).length) : [];
  overlays.handles.replaceChildren(...handlesOf(ids), readout);
  if (!focused) return;
  const grips = [...overlays.handles.querySelectorAll("circle")];
  (grips.find((each) => each.textContent === focused) ?? surface).focus({ preventScroll: true });
}

/** @param {string[]} ids */
function handlesOf(ids) {
  if (!ids.length) return [];
  const [piece, region] = ids.length > 1 ? [] : [pieceOf(ids[0]), regionOf(ids[0])];
  if (piece) return ofPiece(piece);
  if (region) return ofRegion(region);
  const facing = ids.map(modelOf).find(Boolean)?.facing ?? 90;
  const outlines = ids.map((id) => outline(cornersOf(id)));
  for (const each of outlines) each.classList.toggle("one-of-many", ids.length > 1);
  return [...outlines, ...turner(ids, ids.flatMap(cornersOf), facing, facing)];
}

/** @param {Region} region */
function ofRegion({ id, rings: [ring] }) {
  const reshape = (/** @type {Point[]} */ points) => ({
    regions: { [id]: { outline: points.map((point) => point.map(rounded)) } },
  });
  return [outline(ring), ...(existing(id).item.circle ? [] : corners(ring, true, true, reshape))];
}

/** @param {Piece} piece */
function ofPiece(piece) {
  const { id, box, rotation } = piece;
  const { item } = existing(id);
  const key = piece.solid ?? "area";
  const shape = item[key]?.path ? "path" : "outline";
  /** @type {Point[]} */
  const own = (item[key]?.[shape] ?? []).map((/** @type {Point} */ point) => point.map(inches));
  const reshape = (/** @type {Point[]} */ points) => {
    const moved = points.map((point) => toOwn(piece, point).map(rounded));
    return { terrain: { [id]: { [key]: { ...item[key], [shape]: moved } } } };
  };
  const span = Math.max(distance(box[0], box[1]), distance(box[1], box[2])) * pixelsPerInch();
  // The handles leave room to take hold of a small piece.
  const frame = grown(piece, own.length ? 2 * REACH : Math.max(REACH / 2, 2 * REACH - span / 2));
  const points = own.map((point) => fromOwn(piece, point));
  return [
    outline(shape === "path" ? box : frame),
    ...turner([id], frame, rotation + 90, rotation),
    ...(shape === "path" ? [] : frame.flatMap((at, index) => resizer(piece, at, index))),
    ...corners(points, shape === "outline", !STRAIGHT.includes(key), reshape),
    ...Object.keys(OPENINGS).flatMap((list) => openings(piece, key, item[key], list)),
  ];
}

/**
 * A handle on each door, window or hatch of the floor in view. All but a hatch keep to the walls.
 * @param {Piece} piece
 * @param {string} key The solid's.
 * @param {Record<string, any> | undefined} solid
 * @param {string} list
 */
function openings(piece, key, solid = {}, list) {
  /** @type {{id?: string, at: Point}[]} */
  const all = solid[list] ?? [];
  return all.flatMap((opening, index) => {
    const id = opening.id ?? `${piece.id}.${OPENINGS[list]}${index + 1}`;
    if (!state.plan.openings.some((each) => each.id === id)) return [];
    let at = opening.at.map(inches);
    const patchFor = () => {
      const moved = all.toSpliced(index, 1, { ...opening, at: at.map(rounded) });
      return { terrain: { [piece.id]: { [key]: { ...solid, [list]: moved } } } };
    };
    const title = `Move ${OPENINGS[list]} ${index + 1}`;
    const [grip, knob] = handle("opening", title, fromOwn(piece, at), () =>
      handleDrag(patchFor, (to, isFree) => {
        const wanted = toOwn(piece, to).map((value) => stepped(value, isFree));
        at = list === "hatches" ? wanted : onWalls(solid, wanted);
        const [cx, cy] = toScreen(fromOwn(piece, at));
        say(to, OPENINGS[list], svg("circle", { class: "knob corner", cx, cy, r: 5 }));
      }),
    );
    if (list !== "windows") grip.setAttribute("data-door", id);
    return [grip, knob];
  });
}

/**
 * A piece's box, some pixels larger all round.
 * @param {Piece} piece
 * @param {number} pixels
 */
function grown({ box, rotation }, pixels) {
  const reach = (pixels * Math.SQRT2) / pixelsPerInch();
  return box.map((at, index) => fromOwn({ at, rotation: rotation + 225 + 90 * index }, [reach, 0]));
}

/**
 * Its stalk points ahead, unless the handle would then lie on another model.
 * @param {string[]} ids
 * @param {Point[]} points It stands clear of them.
 * @param {number} ahead
 * @param {number} angle The selection's own, now.
 */
function turner(ids, points, ahead, angle) {
  const about = middleOf(ids);
  const stalks = [0, 90, 270, 180].map((aside) => {
    const frame = { at: about, rotation: ahead + aside };
    const out = Math.max(...points.map((point) => toOwn(frame, point)[0]));
    const lengths = [out, out + (REACH + 16) / pixelsPerInch()];
    return { bearing: frame.rotation, line: lengths.map((length) => fromOwn(frame, [length, 0])) };
  });
  const isFree = (/** @type {Point} */ end) =>
    state.plan.models.every(
      ({ id, at, rings }) =>
        isSelected(id) || distance(at, end) > distance(at, rings[0][0]) + REACH / pixelsPerInch(),
    );
  const { bearing, line } = stalks.find(({ line }) => isFree(line[1])) ?? stalks[0];
  const knob = handle("turn", "Turn", line[1], () => {
    let degrees = 0;
    return handleDrag(
      () => moved(ids, { degrees, about }),
      (at, isFree) => {
        const toward = (Math.atan2(at[1] - about[1], at[0] - about[0]) * 180) / Math.PI;
        const step = isFree ? 1 : DEGREES;
        const wanted = Math.round((toward - bearing + angle) / step) * step;
        degrees = wanted - angle;
        preview(ids, `rotate(${degrees} ${about.join(" ")})`);
        say(at, `${(wanted + 1080) % 360}°`);
      },
    );
  });
  return [outline(line), ...knob];
}

/**
 * Dragging a corner of the box keeps the opposite one still.
 * @param {Piece} piece
 * @param {Point} place
 * @param {number} index
 */
function resizer({ id, at, box, rotation, solid }, place, index) {
  const isWhole = () => FROM_FILES.includes(solid ?? "") && proportions.areKept;
  const still = { at: box[(index + 2) % 4], rotation };
  const size = toOwn(still, box[index]);
  return handle("resize", `Resize by the ${CORNERS[index]} corner`, place, (from) => {
    let factors = [1, 1];
    const patchFor = () => {
      const drag = fromOwn(
        still,
        toOwn(still, at).map((value, axis) => value * factors[axis]),
      );
      return {
        terrain: {
          [id]: { resize: [...factors, isWhole() ? factors[0] : 1], drag: drag.map(rounded) },
        },
      };
    };
    return handleDrag(patchFor, (to, isFree) => {
      const by = toOwn({ at: from, rotation }, to);
      const lengths = size.map((length, axis) =>
        Math.max(stepped(Math.abs(length) + by[axis] * Math.sign(length), isFree), STEP),
      );
      factors = lengths.map((length, axis) => length / Math.abs(size[axis]));
      const leading = Number(Math.abs(by[1]) > Math.abs(by[0]));
      if (solid === "cylinder" || isWhole()) factors.fill(factors[leading]);
      const [x, y] = still.at;
      const stretch = `rotate(${rotation}) scale(${factors.join(" ")}) rotate(${-rotation})`;
      preview([id], `translate(${x} ${y}) ${stretch} translate(${-x} ${-y})`);
      say(
        to,
        `${size.map((length, axis) => rounded(Math.abs(length) * factors[axis])).join(" × ")} in`,
      );
    });
  });
}
