// The straight distance of a drag, which is shown beside the pointer.
import { svg } from "../shell/dom.js";
import { distance } from "./frames.js";
import { overlays, toScreen } from "./view.js";

/** @import { Point } from "./types.js" */

const ABOVE = matchMedia("(pointer: coarse)").matches ? 48 : 28; // Pixels: clear of a finger.
const [line, words] = [svg("path"), svg("text")];
const tape = svg("g", { class: "readout tape" }, line, words);

/** @param {Point[] | null} ends With null, it is put away. */
export function showDistance(ends) {
  if (!ends) return tape.remove();
  const [from, to] = ends.map(toScreen);
  line.setAttribute("d", `M${from}L${to}`);
  words.setAttribute("transform", `translate(${to[0]} ${Math.max(to[1] - ABOVE, 14)})`);
  words.textContent = `${distance(ends[0], ends[1]).toFixed(1)} in`;
  if (!tape.isConnected) overlays.names.after(tape);
}
