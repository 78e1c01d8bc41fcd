// The panel of exact numbers, kinds and traits: of the selection, or else of the table.
import { action, row } from "../../shell/controls.js";
import { byId, el } from "../../shell/dom.js";
import { find, on, patch, select, state } from "../../shell/state.js";
import { surface } from "../../plan/view.js";
import { duplicateSelection, removeSelection } from "../adding.js";
import { formedUp } from "../placing.js";
import { modelOf, unitOf } from "../selection.js";
import { rebuild, reread, section } from "./inputs.js";
import { modelForm, pieceForm, regionForm } from "./item-forms.js";
import { fetchVocabulary } from "./vocabulary.js";
import { tableForm } from "./table-form.js";

/** @import { Subject } from "./values.js" */

const FORMS = { terrain: pieceForm, models: modelForm, regions: regionForm };
const NOUNS = { terrain: "piece", models: "model", regions: "zone" };
const panel = byId("inspector");

export async function startInspector() {
  await fetchVocabulary();
  panel.tabIndex = -1;
  /** @type {Subject} */
  let subject = { ids: [] };
  const build = () =>
    rebuild(panel, () => (subject.ids.length ? selectionForm(subject) : tableForm(subject)));
  on("select", (/** @type {string[]} */ ids) => {
    subject = { ids };
    build();
    for (const id of ["details", "sheet"]) byId(id).scrollTo(0, 0);
  });
  on("written", () => {
    for (const error of panel.querySelectorAll(".error")) error.remove();
  });
  on("renamed", (ids) => (subject.ids = ids));
  on("scene", () => reread(panel));
  subject.ids = state.selection;
  build();
}

/** @param {Subject} subject */
function selectionForm(subject) {
  const [group, ...others] = new Set(subject.ids.flatMap((id) => find(id)?.group ?? []));
  const count = subject.ids.length;
  const areObjectives = subject.ids.every((id) => find(id)?.item.kind === "objective");
  const noun = others.length ? "thing" : areObjectives ? "objective" : NOUNS[group];
  const title = count > 1 ? `${count} ${noun}s` : noun[0].toUpperCase() + noun.slice(1);
  /** The panel is about to change, so the focus goes to the plan. @param {() => unknown} act */
  const fromPlan = (act) => () => {
    surface.focus({ preventScroll: true });
    act();
  };
  const heading = el(
    "div",
    { class: "heading" },
    el("h2", {}, title),
    el("button", { onclick: duplicateSelection }, "Duplicate"),
    el("button", { onclick: fromPlan(removeSelection) }, "Delete"),
    el(
      "button",
      { class: "quiet", ariaLabel: "Deselect", onclick: fromPlan(() => select([])) },
      "✕",
    ),
  );
  if (others.length) return [heading, narrowing(subject)];
  return [
    heading,
    support(subject),
    group === "models" && unitButtons(subject),
    ...FORMS[group](subject),
  ];
}

/** @param {Subject} subject */
function narrowing({ ids }) {
  const buttons = Object.entries(NOUNS).map(([group, noun]) => {
    const some = ids.filter((id) => find(id)?.group === group);
    return some.length > 0 && action(`Only the ${noun}s`, () => select(some));
  });
  return row(...buttons);
}

/** @param {Subject} subject */
function support(subject) {
  const name = () => subject.ids.length === 1 && find(subject.ids[0])?.item.rests_on;
  return section(name, () => [
    name() && el("p", { class: "resting" }, `It rests on ${name()}, and moves with it.`),
  ]);
}

/** @param {Subject} subject */
function unitButtons(subject) {
  const mates = () => [...new Set(subject.ids.flatMap(unitOf))];
  const hasMore = () => mates().length > subject.ids.length;
  const standing = () => subject.ids.filter((id) => modelOf(id)?.casualty === false);
  const formUp = () => patch(() => formedUp({}, standing(), {}));
  const canFormUp = () => standing().length > 1;
  return section(
    () => [hasMore(), canFormUp()],
    () => [
      row(
        hasMore() && action("Select its unit", () => select(mates())),
        canFormUp() && action("Form up", formUp),
      ),
    ],
  );
}
