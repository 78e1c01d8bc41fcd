// The list of everything on the table, with models by unit.
import { surface } from "../plan/view.js";
import { oneTabStop } from "../shell/controls.js";
import { byId, el, svg } from "../shell/dom.js";
import { GROUPS, on, select, state } from "../shell/state.js";
import { addsToSelection } from "./moving.js";
import { isSelected, modelOf, pieceOf, regionOf, toggle, unitOf } from "./selection.js";

/** @import { Group, Item } from "../shell/types.js" */

/** @typedef {{name: string, ids: string[], colour: string, note: string, look: string}} Row */

const TITLES = { models: "Models", terrain: "Terrain", regions: "Zones and objectives" };
const panel = byId("items");

export function startItems() {
  const renewTabStop = oneTabStop(panel);
  let shown = "";
  function show() {
    const lists = GROUPS.map(rowsOf);
    const wanted = JSON.stringify([lists, state.selection]);
    if (shown === wanted) return;
    shown = wanted;
    const focused = panel.querySelector(":focus")?.textContent;
    const sections = lists.flatMap((rows, index) =>
      rows.length ? [el("h3", {}, TITLES[GROUPS[index]]), ...rows.map(button)] : [],
    );
    panel.replaceChildren(...sections);
    renewTabStop();
    const again = [...panel.querySelectorAll("button")].find(
      (each) => each.textContent === focused,
    );
    if (focused) (again ?? surface).focus({ preventScroll: true });
  }
  for (const name of ["scene", "select"]) on(name, show);
}

/**
 * A unit is one row, and shows its models while any of them is selected.
 * @param {Group} group
 * @returns {Row[]}
 */
function rowsOf(group) {
  const items = state.scene[group] ?? [];
  return items.flatMap((item) => {
    const ids = unitOf(item.id);
    if (ids.length < 2) return rowOf(item, group);
    if (ids[0] !== item.id) return [];
    const note = [item.side, `${ids.length} models`].filter(Boolean).join(", ");
    const members = ids.some(isSelected) ? items.filter(({ id }) => ids.includes(id)) : [];
    const unit = { ...rowOf(item, "models"), name: item.unit, ids, note };
    return [unit, ...members.map((member) => rowOf(member, "models member"))];
  });
}

/** @type {(item: Item, look: string) => Row} */
function rowOf({ id, side, kind, aboard, tags = [] }, look) {
  const piece = pieceOf(id);
  const own = (modelOf(id) ?? regionOf(id))?.colour;
  const colour = own ?? piece?.shapes.findLast(({ fill }) => fill)?.fill ?? "#a3adb9";
  const marks = ["leader", "casualty"].filter((tag) => tags.includes(tag));
  const notes = [
    piece?.title ?? kind ?? (look === "models" && side),
    ...marks,
    aboard && `aboard ${aboard}`,
  ];
  return { name: id, ids: [id], colour, note: notes.filter(Boolean).join(", "), look };
}

/** @param {Row} row */
function button({ name, ids, colour, note, look }) {
  const rx = look.startsWith("models") ? 5 : 2;
  function onclick(/** @type {MouseEvent} */ { shiftKey, ctrlKey, metaKey }) {
    if (addsToSelection({ isAdding: shiftKey || ctrlKey || metaKey })) return toggle(ids);
    surface.focus({ preventScroll: true }); // So that the arrow keys move it.
    select(ids);
  }
  return el(
    "button",
    { class: `quiet ${look}`, "aria-pressed": ids.every(isSelected), onclick },
    svg("svg", { viewBox: "0 0 10 10" }, svg("rect", { width: 10, height: 10, rx, fill: colour })),
    el("span", { class: "id" }, name),
    el("span", { class: "note" }, note),
  );
}
