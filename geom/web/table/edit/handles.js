// The selected item's outline, and the handles that turn it, resize it and move its corners.
import { svg } from "../shell/dom.js";
import {
  between,
  distance,
  fromOwn,
  inches,
  rotationOf,
  rounded,
  toOwn,
  turned,
} from "../plan/frames.js";
import { change, handles, preview } from "./moving.js";
import { OPENINGS, onWalls } from "./openings.js";
import { overlays, pathOf, pixelsPerInch, toScreen } from "../plan/view.js";
import { find, on, state } from "../shell/state.js";

/** @import { Drag } from "../plan/pointer.js" */
/** @import { Model, Piece, Point, Region } from "../plan/types.js" */
/** @import { Item } from "../shell/types.js" */

const REACH = matchMedia("(pointer: coarse)").matches ? 15 : 9; // Pixels: a handle's radius.
const STEPS = { degrees: 5, inches: 0.25 };
const MOST_CORNERS = 40; // More are a traced curve, which is resized as a whole.
const STRAIGHT = ["stairs", "ramp", "bridge"]; // Their paths have exactly two points.
const TITLES = {
  turn: "Turn",
  resize: "Resize",
  corner: "Move corner",
  extra: "Add corner",
  opening: "Move opening",
};
const readout = svg("g", { class: "readout" });

export function startHandles() {
  for (const name of ["scene", "select", "mode", "view"]) on(name, draw);
}

function draw() {
  const item = state.mode === "lay-out" ? find(state.selection[0] ?? null)?.item : null;
  const isIt = (/** @type {{id: string}} */ { id }) => id === item?.id;
  const { pieces, models, regions } = state.plan;
  overlays.handles.replaceChildren(
    ...pieces.filter(isIt).flatMap((piece) => ofPiece(piece, /** @type {Item} */ (item))),
    ...models.filter(isIt).flatMap(ofModel),
    ...regions.filter(isIt).flatMap(ofRegion),
    readout,
  );
}

/** @param {Model} model */
function ofModel({ id, at, facing, rings }) {
  const front = Math.max(...rings[0].map((point) => toOwn({ at, rotation: facing }, point)[0]));
  const turn = (/** @type {number} */ degrees) => ({ models: { [id]: { facing: degrees } } });
  const edge = fromOwn({ at, rotation: facing }, [front, 0]);
  return [outline(rings[0]), ...turner(id, at, edge, facing, facing, turn)];
}

/** @param {Region} region */
function ofRegion({ id, rings: [ring] }) {
  const reshape = (/** @type {Point[]} */ points) => ({
    regions: { [id]: { outline: points.map((point) => point.map(rounded)) } },
  });
  return [outline(ring), ...(find(id)?.item.circle ? [] : corners(ring, true, true, reshape))];
}

/**
 * @param {Piece} piece
 * @param {Item} item
 */
function ofPiece(piece, item) {
  const { id, at, box, rotation } = piece;
  const key = piece.solid ?? "area";
  const shape = item[key]?.path ? "path" : "outline";
  /** @type {Point[]} */
  const own = (item[key]?.[shape] ?? []).map((/** @type {Point} */ point) => point.map(inches));
  const reshape = (/** @type {Point[]} */ points) => {
    const moved = points.map((point) => toOwn(piece, point).map(rounded));
    return { terrain: { [id]: { [key]: { ...item[key], [shape]: moved } } } };
  };
  const middle = between(box[0], box[2]);
  const turn = (/** @type {number} */ degrees) => {
    const drag = turned(at, degrees - rotation, middle).map(rounded);
    const shift = distance(drag, at) > 0.01 && { drag };
    return { terrain: { [id]: { rotation: rotationOf(item, degrees), ...shift } } };
  };
  const frame = grown(piece, own.length ? 2 * REACH : REACH / 2);
  const points = own.map((point) => fromOwn(piece, point));
  const isRound = key === "cylinder";
  return [
    outline(shape === "path" ? box : frame),
    ...turner(id, middle, between(frame[2], frame[3]), rotation + 90, rotation, turn),
    ...(shape === "path" ? [] : frame.flatMap((at, index) => resizer(piece, at, index, isRound))),
    ...corners(points, shape === "outline", !STRAIGHT.includes(key), reshape),
    ...Object.keys(OPENINGS).flatMap((list) => openings(piece, key, item[key], list)),
  ];
}

/**
 * A handle on each door, window or hatch of the floor in view. All but a hatch keep to the walls.
 * @param {Piece} piece
 * @param {string} key The solid's.
 * @param {Record<string, any>} solid
 * @param {string} list
 */
function openings(piece, key, solid, list) {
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
    const [grip, knob] = handle("opening", fromOwn(piece, at), () =>
      dragOf("", patchFor, (to, isFree) => {
        const wanted = toOwn(piece, to).map((value) =>
          stepped(value, isFree ? 0.01 : STEPS.inches),
        );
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
 * @param {string} id
 * @param {Point} middle What it turns about.
 * @param {Point} edge Where the handle's stalk starts.
 * @param {number} bearing Of the stalk.
 * @param {number} angle The item's own, now.
 * @param {(degrees: number) => Record<string, unknown>} patchFor
 */
function turner(id, middle, edge, bearing, angle, patchFor) {
  const end = fromOwn({ at: edge, rotation: bearing }, [(REACH + 16) / pixelsPerInch(), 0]);
  const knob = handle("turn", end, () => {
    let degrees = angle;
    return dragOf(
      id,
      () => patchFor(degrees),
      (at, isFree) => {
        const toward = (Math.atan2(at[1] - middle[1], at[0] - middle[0]) * 180) / Math.PI;
        degrees = (stepped(toward - bearing + angle, isFree ? 1 : STEPS.degrees) + 720) % 360;
        preview(id, `rotate(${degrees - angle} ${middle[0]} ${middle[1]})`);
        say(at, `${degrees}°`);
      },
    );
  });
  return [outline([edge, end]), ...knob];
}

/**
 * Dragging a corner of the box keeps the opposite one still.
 * @param {Piece} piece
 * @param {Point} place
 * @param {number} index
 * @param {boolean} isRound
 */
function resizer({ id, at, box, rotation }, place, index, isRound) {
  const still = { at: box[(index + 2) % 4], rotation };
  const size = toOwn(still, box[index]);
  return handle("resize", place, (from) => {
    let factors = [1, 1];
    const patchFor = () => {
      const drag = fromOwn(
        still,
        toOwn(still, at).map((value, axis) => value * factors[axis]),
      );
      return { terrain: { [id]: { resize: [...factors, 1], drag: drag.map(rounded) } } };
    };
    return dragOf(id, patchFor, (to, isFree) => {
      const by = toOwn({ at: from, rotation }, to);
      const lengths = size.map((length, axis) => {
        const wanted = Math.abs(length) + by[axis] * Math.sign(length);
        return Math.max(stepped(wanted, isFree ? 0.01 : STEPS.inches), STEPS.inches);
      });
      if (isRound) lengths.fill(Math.max(...lengths));
      factors = lengths.map((length, axis) => length / Math.abs(size[axis]));
      const [x, y] = still.at;
      const stretch = `rotate(${rotation}) scale(${factors.join(" ")}) rotate(${-rotation})`;
      preview(id, `translate(${x} ${y}) ${stretch} translate(${-x} ${-y})`);
      say(to, `${lengths.map(rounded).join(" × ")} in`);
    });
  });
}

/**
 * A handle on each corner, and one on each edge that makes a new corner. A corner that is dropped
 * on its neighbour is removed.
 * @param {Point[]} points
 * @param {boolean} isRing
 * @param {boolean} canGrow
 * @param {(points: Point[]) => Record<string, unknown>} patchFor
 */
function corners(points, isRing, canGrow, patchFor) {
  if (points.length > MOST_CORNERS) return [];
  /** @type {(all: Point[], held: Point) => () => Drag} */
  const moving = (all, held) => () => {
    let moved = all;
    return dragOf(
      "",
      () => patchFor(moved),
      (to, isFree) => {
        const at = to.map((value) => stepped(value, isFree ? 0.01 : STEPS.inches));
        const isHeld = (/** @type {Point} */ point) => distance(point, held) === 0;
        const index = all.indexOf(held);
        const isMerged = [all.at(index - 1), all[(index + 1) % all.length]].some(
          (next) => next && !isHeld(next) && distance(next, to) * pixelsPerInch() < REACH,
        );
        const canShrink = all.length > (isRing ? 3 : 2) && all.filter(isHeld).length === 1;
        moved =
          isMerged && canShrink ? all.toSpliced(index, 1) : all.map((p) => (isHeld(p) ? at : p));
        overlays.handles.classList.add("away");
        say(to, at.map(rounded).join(", "), outline(moved, isRing));
      },
    );
  };
  const extras = points.slice(0, isRing ? undefined : -1).flatMap((point, index) => {
    const next = points[(index + 1) % points.length];
    if (!canGrow || distance(point, next) * pixelsPerInch() < 8 * REACH) return [];
    const extra = between(point, next, isRing ? 0.5 : 1 / 3); // A wall is picked up by its middle.
    return handle("extra", extra, moving(points.toSpliced(index + 1, 0, extra), extra));
  });
  return [...extras, ...points.flatMap((point) => handle("corner", point, moving(points, point)))];
}

/**
 * @param {string} id Of the item that `move` previews.
 * @param {() => Record<string, unknown>} patchFor
 * @param {Drag["move"]} move
 * @returns {Drag}
 */
function dragOf(id, patchFor, move) {
  const cancel = () => {
    preview(id, "");
    readout.replaceChildren();
  };
  return { move, cancel, drop: () => change(patchFor()).then(cancel) };
}

/**
 * @param {keyof typeof TITLES} kind
 * @param {Point} at
 * @param {(from: Point) => Drag} pickUp
 */
function handle(kind, at, pickUp) {
  const [cx, cy] = toScreen(at);
  const grip = svg(
    "circle",
    { class: `handle ${kind}`, cx, cy, r: REACH },
    svg("title", {}, TITLES[kind]),
  );
  handles.set(grip, pickUp);
  const knob =
    kind === "resize"
      ? svg("rect", { x: cx - 4, y: cy - 4, width: 8, height: 8 })
      : svg("circle", { cx, cy, r: { turn: 6, corner: 4, extra: 3, opening: 3 }[kind] });
  knob.classList.add("knob", kind);
  return [grip, knob];
}

/** @param {Point[]} points */
function outline(points, isRing = true) {
  const d = pathOf([points.map(toScreen)]);
  return svg("path", { class: "selection", d: isRing ? d : d.slice(0, -1) });
}

/**
 * @param {Point} at
 * @param {string} text
 * @param {Element[]} sketch
 */
function say(at, text, ...sketch) {
  const [x, y] = toScreen(at);
  readout.replaceChildren(...sketch, svg("text", { x, y: y - 3 * REACH }, text));
}

/**
 * @param {number} value
 * @param {number} step
 */
function stepped(value, step) {
  return Math.round(value / step) * step;
}
