// Shows on the plan what has been picked, before any answer comes.
import { asking, modelOf } from "./question.js";
import { svg } from "../shell/dom.js";
import { layers, pathOf } from "../plan/view.js";
import { state } from "../shell/state.js";

/** @import { End, Tool } from "./types.js" */

const halos = svg("g", { class: "picked" });

/** @param {Tool} tool */
export function showPicked(tool) {
  const ends =
    state.mode === "ask" ? [tool.source && asking.source, tool.target && asking.target] : [];
  halos.replaceChildren(...ends.flatMap((end) => (end ? halo(end) : [])));
  if (!halos.isConnected) layers.under.append(halos);
}

/** Where a model that is tried elsewhere stands, it is only a thin ring. @param {End} end */
function halo({ kind, name, xy }) {
  if (xy) return [svg("path", { d: pathOf([[xy]]) })];
  const model = kind === "model" && modelOf(name);
  const look = name === asking.trial?.id ? "left" : null;
  return model ? [svg("path", { class: look, d: pathOf(model.rings) })] : [];
}
