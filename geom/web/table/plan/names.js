// The names on the plan. Each goes where it has room, or is left out.
import { svg } from "../shell/dom.js";
import { emit, state } from "../shell/state.js";
import { around, boxOf, overlap, widthOf } from "./boxes.js";
import { overlays, pixelsPerInch, surface } from "./view.js";

/** @import { Box } from "./boxes.js" */
/** @import { Region } from "./types.js" */

const FONT = 11; // Pixels.
const HALF_HEIGHT = 6;
const AXIS = 20; // Kept clear at the left, for its numbers.
const HALO = 3; // Of the dark edge round the letters.
const FEW = 12; // Models. On a table with more, those of a unit go by its name,
const CLOSE = 45; // unless there are this many pixels to an inch.
const CARD_WORDS = "entrance 10 "; // Which fit across any card, so that most have one size.

/** @type {{of: string, places: Box[], element: Element}[]} Each is at the first of its places. */
let placed = [];
/** @type {Box[]} All that names keep clear of, with their own first places. */
let taken = [];

/**
 * Moves the names off a ruling's marks. One that has no other place is hidden.
 * @param {(box: Box) => boolean} isCovered
 * @param {Set<string | null>} labelled The ids that the ruling names for itself.
 */
export function moveNamesOff(isCovered, labelled) {
  const busy = [...taken];
  for (const { of, places, element } of placed) {
    const isFree = (/** @type {Box} */ box) =>
      !isCovered({ ...box, across: box.across + HALO, down: box.down + HALO }) &&
      (box === places[0] || busy.every((other) => other === places[0] || !overlap(box, other)));
    const box = labelled.has(of) ? undefined : places.find(isFree);
    const shift =
      box && box !== places[0] ? `translate(${box.x - places[0].x} ${box.y - places[0].y})` : "";
    if (box && shift) busy.push(box);
    if (shift !== (element.getAttribute("transform") ?? ""))
      element.setAttribute("transform", shift);
    element.classList.toggle("covering", !box);
  }
}

/** @param {{has: (id: string) => boolean}} carried The models that are in hand have no names. */
export function drawNames(carried) {
  const { units, regions } = state.plan;
  const models = state.plan.models.filter(({ id }) => !carried.has(id));
  const bases = new Map(models.map(({ id, rings }) => [id, boxOf(rings)]));
  taken = [
    ...bases.values(),
    ...[...state.plan.openings, ...regions.filter(({ z }) => z !== null)].map(({ rings }) =>
      boxOf(rings),
    ),
  ];
  const [width, height] = [surface.clientWidth, surface.clientHeight];
  const cards = regions.filter(({ card }) => card);
  const cardBoxes = cards.map(({ rings }) => boxOf(rings));
  const printed = cards.map((card) => cardText(card, cardBoxes));
  placed = [];

  /**
   * @param {string} text
   * @param {Box | undefined} box
   * @param {Record<string, string>} attributes
   */
  function name(text, box, attributes, places = around) {
    if (!box) return;
    const size = {
      across: widthOf(text, FONT) * (attributes.class ? 0.53 : 0.47),
      down: HALF_HEIGHT,
    };
    const free = [...places(box, size, 2), ...around(box, size, attributes.class ? 16 : 7)]
      .map(([x, y]) => ({ x: withinPlan(x, size.across, box), y, ...size }))
      .filter((a) => a.y > 6 && a.y < height - 22 && taken.every((b) => !overlap(a, b)));
    const [place] = free;
    if (!place) return;
    taken.push(place);
    const element = svg("text", { x: place.x, y: place.y + 4, ...attributes }, text);
    placed.push({ of: attributes["data-of"] ?? text, places: free, element });
  }

  /** @type {(x: number, across: number, box: Box) => number} Unless its thing is out of view. */
  const withinPlan = (x, across, box) =>
    box.x > 0 && box.x < width ? Math.min(Math.max(x, across + AXIS), width - across) : x;

  const chosen = state.selection.length === 1 ? state.selection : [];
  for (const id of chosen) name(id, bases.get(id), { "data-of": id });
  const nameRegions = (/** @type {Region[]} */ some, places = around) => {
    for (const { id, z, kind, rings } of some) {
      const look = { class: kind === "objective" ? "of-objective" : "of-region", "data-of": id };
      name(z ? `${id}, ${+z.toFixed(1)} in up` : id, boxOf(rings), look, places);
    }
  };
  nameRegions(regions.filter(({ kind }) => kind === "objective"));
  const isRoomy = state.plan.models.length <= FEW || pixelsPerInch() >= CLOSE;
  const inUnits = new Set(units.flatMap((unit) => unit.models));
  const nameUnits = () => {
    for (const unit of units.filter((each) => each.models.every((id) => bases.has(id)))) {
      const [huddle] = unit.shapes[0].rings.toSorted((a, b) => b.length - a.length);
      name(unit.name, boxOf([huddle]), { class: "of-unit", color: unit.colour });
    }
  };
  if (!isRoomy) nameUnits();
  for (const { id, casualty } of models.filter(({ id }) => !chosen.includes(id))) {
    if (isRoomy || !(casualty || inUnits.has(id))) name(id, bases.get(id), { "data-of": id });
  }
  if (isRoomy) nameUnits();
  nameRegions(
    regions.filter(({ kind, card }) => kind !== "objective" && !card),
    within,
  );
  overlays.names.replaceChildren(...printed, ...placed.map(({ element }) => element));
  emit("names");
}

/** @type {typeof around} Inside its top and bottom edges, or failing that, outside it. */
function within(box, size, gap) {
  const [dx, dy] = [box.across - size.across - 3 * gap, box.down - size.down - 2 * gap];
  const inside = [0, -dx, dx].flatMap((x) => [-dy, dy].map((y) => [box.x + x, box.y + y]));
  return [...(dx > 0 && dy > 0 ? inside : []), ...around(box, size, gap)];
}

/** A card's name and what is printed on it: over its top edge, unless another card is there.
 * @param {Region} region @param {Box[]} cards */
function cardText({ id, card, rings }, cards) {
  const { x, y, across, down } = boxOf(rings);
  const lines = [...(card?.lines ?? []), `card ${card?.location}`, id];
  const size = Math.min(
    14,
    (2 * across) / Math.max(...[CARD_WORDS, ...lines].map((line) => widthOf(line, 1))),
  );
  const half = 0.625 * size * lines.length + 3;
  const [over, inside] = [-1, 1].map((way) => ({
    x,
    y: y - down + way * (half + 1),
    across,
    down: half,
  }));
  const box = over.y > half && !cards.some((other) => overlap(over, other)) ? over : inside;
  const rows = lines.map((line) => svg("tspan", { x, dy: 1.25 * size }, line));
  taken.push(box);
  return svg("text", { class: "of-card", y: box.y - half, "font-size": size }, ...rows);
}
