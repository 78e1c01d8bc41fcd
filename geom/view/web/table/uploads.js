// Files from the player's own machine: meshes, figures, heightmaps, mats and maps.
import { add, middleOfView } from "./adding.js";
import { call } from "./api.js";
import { el } from "./dom.js";
import { notice } from "./shell.js";
import { patch, state } from "./state.js";

const MESHES = ".stl,.obj,.ply,.glb,.gltf,.3mf";
/** @type {Record<string, string>} */
const ENDINGS = { Mesh: MESHES, Heightmap: ".png,.asc", Mat: ".png,.jpg,.jpeg,.webp" };
const HEIGHTMAP_HEIGHT = 3; // Inches, until the player gives another.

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
  /** @type {(string | {message: string})[]} */
  const warnings = reply.warnings;
  const text = warnings.map((each) => (typeof each === "string" ? each : each.message)).join(" ");
  notice("upload", text || null, { Dismiss() {} });
  return reply;
}

/** @param {string} what "Mesh", "Heightmap" or "Mat". */
export async function uploadTerrain(what) {
  const chosen = await chooseFile(ENDINGS[what]);
  if (!chosen) return;
  const { file } = await upload(chosen);
  const name = chosen.name.replace(/\.\w+$/, "");
  const { size } = state.plan;
  if (what === "Mat") await patch({ scene: { mat: file } });
  else if (what === "Mesh") await add("terrain", name, { mesh: { file }, drag: middleOfView() });
  else {
    const heightmap = { file, size, height: HEIGHTMAP_HEIGHT };
    await add("terrain", name, { heightmap, at: size.map((length) => length / 2) });
  }
}

/** @param {(fields: Record<string, unknown>) => Promise<unknown>} use Is given a model's fields. */
export async function uploadFigure(use) {
  const chosen = await chooseFile(MESHES);
  if (chosen) await use({ figure: { file: (await upload(chosen)).file } });
}
