// The frame round the plan: its switches, the choice of floor, the hint and the notices.
import { byId, el, showError } from "./dom.js";
import { SAME_FLOOR } from "../plan/frames.js";
import { fit, moveView } from "../plan/view.js";
import { emit, find, on, state, update } from "./state.js";

const ZOOM = 1.4;
const KEYS = "Arrows move, R turns, N picks the next, U its unit, Enter edits, Tab goes on.";
let askingHint = "Pick a model, then another, to see the ruling.";

export function startShell() {
  const press = wireSwitch("modes", (mode) => update({ mode }));
  on("mode", (mode) => {
    document.body.dataset.mode = mode;
    press(mode);
    byId("sheet").scrollTo(0, 0);
  });
  const pressStage = wireSwitch("stages", (name) => emit("stage", { name }));
  on("stage", ({ name }) => {
    pressStage(name);
    byId("plan").hidden = byId("zoom").hidden = name !== "plan";
    byId("view-3d").hidden = name === "plan";
  });
  byId("zoom-in").onclick = () => moveView(ZOOM);
  byId("zoom-out").onclick = () => moveView(1 / ZOOM);
  byId("fit").onclick = fit;
  on("scene", showFloors);
  on("scene", () => {
    byId("name").textContent = state.scene.name ?? "Untitled table";
    document.title = `${byId("name").textContent} · geom`;
  });
  for (const name of ["joined", "scene"]) {
    on(name, () => {
      for (const stale of document.querySelectorAll(".error.offline")) stale.remove();
    });
  }
  on("warming", (isWarming) => {
    byId("warming").hidden = !isWarming;
  });
  on("hint", (text) => (askingHint = text));
  for (const name of ["scene", "select", "mode", "hint"]) on(name, showHint);
  byId("plan").onfocus = byId("plan").onblur = showHint;
  on("trouble", (error) => showError(byId("hint"), error));
  for (const name of ["select", "mode", "tap"]) on(name, () => emit("trouble", null));
}

/**
 * @param {string} id
 * @param {(value: any) => void} choose
 * @returns {(value: string) => void} Shows one of its buttons as pressed.
 */
function wireSwitch(id, choose) {
  const buttons = [...byId(id).querySelectorAll("button")];
  for (const button of buttons) button.onclick = () => choose(button.value);
  return (value) => {
    for (const button of buttons) button.ariaPressed = String(button.value === value);
  };
}

function showFloors() {
  const select = /** @type {HTMLSelectElement} */ (byId("floor"));
  const heights = [...new Set([0, ...state.plan.floors, state.floor ?? 0])].sort((a, b) => a - b);
  select.replaceChildren(
    el("option", { value: "" }, "Any floor"),
    ...heights.map((z) => el("option", { value: z }, z ? floorName(z) : "Ground")),
  );
  select.value = String(state.floor ?? "");
  select.hidden = heights.length < 2 && state.floor === null;
  select.onchange = () => update({ floor: select.value ? Number(select.value) : null });
}

/** With the first piece that has it. @param {number} height */
function floorName(height) {
  const [first, second] = state.plan.pieces.filter(({ floors }) =>
    floors.some((z) => Math.abs(z - height) < SAME_FLOOR),
  );
  const of = first ? `: ${first.id}${second ? " and more" : ""}` : "";
  return `Floor at ${+height.toFixed(2)} in${of}`;
}

function showHint() {
  const text = state.mode === "ask" ? askingHint : layingOutHint();
  if (byId("hint").textContent !== text) byId("hint").textContent = text;
}

function layingOutHint() {
  const { pieces, models } = state.plan;
  const [first = null, second] = state.selection;
  const { group, item } = find(first) ?? {};
  if (byId("plan").matches(":focus-visible")) return KEYS;
  if (second) return "Drag any of them to move them all. The round handle turns them.";
  if (group === "terrain") return "Drag it into place. Its handles turn it and change its shape.";
  if (item?.circle) return "Drag it into place.";
  if (group === "regions") return "Drag its edge to move it, or a corner to reshape it.";
  if (group && state.floor !== null) return "Drag it, and it goes to the floor in view.";
  if (item?.unit) return "Drag it, or its unit's outline. Pick it again for the whole unit.";
  if (group && models.length > 1) return "Drag it into place, then choose Ask for a ruling.";
  if (group) return "Drag it into place, then add a model of the other side.";
  if (!pieces.length && !models.length)
    return "Add a piece from the palette, or open a table under File.";
  if (models.length < 2) return "Add a squad for each side from the palette.";
  return "Drag anything to move it, or choose Ask for a ruling.";
}
