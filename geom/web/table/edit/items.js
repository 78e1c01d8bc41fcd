// The list of everything on the table, by which the keyboard selects.
import { byId, el, svg } from "../shell/dom.js";
import { find, GROUPS, on, select, state } from "../shell/state.js";

/** @import { Item } from "../shell/types.js" */

const TITLES = { models: "Models", terrain: "Terrain", regions: "Zones and objectives" };
const panel = byId("items");

export function startItems() {
  let shown = "";
  on("scene", () => {
    const lists = GROUPS.map((group) => (state.scene[group] ?? []).map(described));
    if (shown === JSON.stringify(lists)) return;
    shown = JSON.stringify(lists);
    const hadFocus = panel.contains(document.activeElement);
    const sections = lists.flatMap((list, index) =>
      list.length ? [el("h3", {}, TITLES[GROUPS[index]]), ...list.map(entry)] : [],
    );
    panel.replaceChildren(...sections);
    if (hadFocus) panel.querySelector("button")?.focus();
  });
  on("select", () => {
    for (const button of panel.querySelectorAll("button")) {
      button.ariaPressed = String(button.value === (state.selection[0] ?? null));
    }
  });
}

/** @param {Item} item */
function described({ id, side, kind, aboard }) {
  const { pieces, models, regions } = state.plan;
  const piece = pieces.find((each) => each.id === id);
  const colour = [...models, ...regions].find((each) => each.id === id)?.colour;
  return {
    id,
    colour: colour ?? piece?.shapes.findLast(({ fill }) => fill)?.fill ?? "#a3adb9",
    note: aboard ? `aboard ${aboard}` : (piece?.kind ?? kind ?? side ?? ""),
  };
}

/** @param {ReturnType<typeof described>} item */
function entry({ id, colour, note }) {
  const rx = find(id)?.group === "models" ? 5 : 2;
  return el(
    "button",
    {
      class: "quiet",
      value: id,
      "aria-pressed": id === (state.selection[0] ?? null),
      onclick: () => select(id ? [id] : []),
    },
    svg("svg", { viewBox: "0 0 10 10" }, svg("rect", { width: 10, height: 10, rx, fill: colour })),
    el("span", { class: "id" }, id),
    el("span", { class: "note" }, note),
  );
}
