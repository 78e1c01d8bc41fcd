// The panel for the table itself.
import { action, explained, fields, half, row, whole } from "../../shell/controls.js";
import { byId, el, field } from "../../shell/dom.js";
import { notice } from "../../shell/notices.js";
import { everything, find, patch, state } from "../../shell/state.js";
import { merged } from "../changes.js";
import { amount, choice, section, words } from "./inputs.js";
import { factorFor, titled } from "./solid-form.js";
import { changed, own } from "./values.js";
import { games } from "./vocabulary.js";

/** @import { Subject } from "./values.js" */

const MOST_NAMED = 5;
const HALVES = ["south", "north", "west", "east"];

/** @param {Subject} subject */
export function tableForm(subject) {
  const titles = Object.fromEntries(games.map(({ name, title }) => [name, title]));
  const isMap = () =>
    Boolean(state.scene.mat || state.scene.terrain?.some((each) => each.heightmap));
  const removeMat = () => patch(() => ({ scene: { mat: null } }));
  return [
    el("div", { class: "heading" }, el("h2", {}, "Table")),
    fields(
      whole(words("Name", own(subject, "name"), "Untitled table")),
      whole(choice("Game", own(subject, "game"), titles)),
      section(isMap, () => sizeControls(subject, isMap())),
      section(
        () => sides().length,
        () => sides().map((_, index) => half(sideName(subject, index))),
      ),
    ),
    section(
      () => state.scene.mat,
      () => [state.scene.mat && row(action("Remove the mat", removeMat))],
    ),
    el("h3", {}, "Copy one half onto the other"),
    ...mirroring(),
  ];
}

/**
 * @param {Subject} subject
 * @param {boolean} isMap Its picture or ground has to stay in line with its walls.
 */
function sizeControls(subject, isMap) {
  const scales = el("input", { type: "checkbox", checked: isMap });
  const lengths = ["Width, in", "Depth, in"].map((label, axis) =>
    amount(label, {
      subject,
      get: () => state.plan.size[axis],
      set(_, length) {
        if (length === null) throw new Error("Give a length, such as 48 or 4ft.");
        if (scales.checked) return { scale: factorFor(length, state.plan.size[axis]) };
        return { scene: { table: state.plan.size.toSpliced(axis, 1, length) }, fit_regions: true };
      },
    }),
  );
  const why = isMap ? " It is ticked so that the pieces stay in line with the mat or ground." : "";
  const help = `A new width or depth then scales the whole table, with all that is on it.${why}`;
  return [...lengths.map(half), explained(field("Scale it all", scales), help)];
}

const sided = () => everything().filter(({ side }) => side);
const sides = () => [...new Set(sided().map(({ side }) => side))];

/**
 * Renames a side, on all its models and zones.
 * @param {Subject} subject
 * @param {number} index
 */
function sideName(subject, index) {
  return words(`Side ${index + 1}`, {
    subject,
    get: () => sides()[index],
    set(_, name) {
      const side = sides()[index];
      if (name === side) return {};
      if (!name || sides().includes(name)) throw new Error("Each side needs a name of its own.");
      const items = sided().filter((item) => item.side === side);
      return merged(items.map((item) => changed(item, { side: name })));
    },
  });
}

function mirroring() {
  const halves = HALVES.map((value) => el("option", { value }, `${titled(value)} half`));
  const from = el("select", { ariaLabel: "The half to copy" }, ...halves);
  const models = el("input", { type: "checkbox" });
  const copy = (/** @type {string} */ by) => async () => {
    const before = everything();
    await patch(() => ({ mirror: { half: from.value, by, models: models.checked } }));
    const gone = before.map(({ id }) => id).filter((id) => !find(id));
    const more = gone.length > MOST_NAMED ? `, and ${gone.length - MOST_NAMED} more` : "";
    const text = `That removed ${gone.slice(0, MOST_NAMED).join(", ")}${more}.`;
    notice("mirror", gone.length ? text : null, {
      "Undo it": () => byId("undo").click(),
      Dismiss() {},
    });
  };
  return [
    row(from, action("Mirror", copy("reflection")), action("Turn", copy("rotation"))),
    field("With its models", models),
    el(
      "p",
      { class: "note" },
      "Mirror reflects the half, and Turn swings it round the middle. Either replaces the other half's terrain and zones, and its models only if that is ticked.",
    ),
  ];
}
