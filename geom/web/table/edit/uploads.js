// Files from the player's own machine: meshes, figures, heightmaps, mats and maps.
import { add, clearPlace, middleOfView } from "./adding.js";
import { call } from "../shell/api.js";
import { el } from "../shell/dom.js";
import { notice } from "../shell/notices.js";
import { patch as patchBy, state } from "../shell/state.js";

const ROOM = 4; // Inches kept clear round a new mesh.
const MESHES = ".stl,.obj,.ply,.glb,.gltf,.3mf";
/** @type {Record<string, string>} */
const ENDINGS = { Mesh: MESHES, Heightmap: ".png,.asc", Mat: ".png,.jpg,.jpeg,.webp" };
/** Inches, for a file that does not say, until the player gives another. */
const HEIGHTS = { heightmap: 3, piece: 4, figure: 1.4 };

/**
 * @param {string} accept
 * @returns {Promise<File | undefined>} Nothing, if the player cancels.
 */
export function chooseFile(accept) {
  return new Promise((resolve) => {
    const done = () => resolve(input.files?.[0]);
    const input = el("input", { type: "file", accept, onchange: done, oncancel: done });
    input.click();
  });
}

/** @param {File} file */
export async function upload(file) {
  const reply = await call("POST", `/uploads?name=${encodeURIComponent(file.name)}`, file);
  const text = reply.warnings.map((/** @type {{text: string}} */ each) => each.text).join(" ");
  notice("upload", text || null, { Dismiss() {} });
  return reply;
}

/** @param {string} what "Mesh", "Heightmap" or "Mat". */
export async function uploadTerrain(what) {
  const chosen = await chooseFile(ENDINGS[what]);
  if (!chosen) return;
  const reply = await upload(chosen);
  const name = chosen.name.replace(/\.\w+$/, "");
  if (what === "Mat") return patch({ scene: { mat: reply.file } });
  if (what === "Mesh") {
    const drag = clearPlace(middleOfView(), ROOM);
    return add("terrain", name, { mesh: meshOf(reply, HEIGHTS.piece), drag });
  }
  const { size } = state.plan;
  const heightmap = { file: reply.file, size, height: HEIGHTS.heightmap };
  return add("terrain", name, { heightmap, at: size.map((length) => length / 2) });
}

/** @param {(fields: Record<string, unknown>) => Promise<unknown>} use Is given a model's fields. */
export async function uploadFigure(use) {
  const chosen = await chooseFile(MESHES);
  if (chosen) await use({ figure: meshOf(await upload(chosen), HEIGHTS.figure) });
}

/**
 * @param {{file: string, warnings: {code: string}[]}} uploaded
 * @param {number} height For a mesh that has no believable size of its own.
 */
function meshOf({ file, warnings }, height) {
  return warnings.some(({ code }) => code === "odd-size") ? { file, fit: { height } } : { file };
}

/** @param {Record<string, unknown>} body */
function patch(body) {
  return patchBy(() => body);
}
