// Files from the player's own machine: meshes, figures, heightmaps, mats and maps.
import { rounded } from "../plan/frames.js";
import { call } from "../shell/api.js";
import { el } from "../shell/dom.js";
import { notice } from "../shell/notices.js";
import { patch, state } from "../shell/state.js";
import { added, addPiece } from "./adding.js";
import { sentence } from "../shell/refusals.js";

const MESHES = ".stl,.obj,.ply,.glb,.gltf,.3mf";
/** Inches, for a file that does not say, until the player gives another. */
const HEIGHTS = { heightmap: 3, piece: 4, figure: 1.4 };

/** @typedef {{file: string, kind: string, size: number[], name: string, warnings: {code: string}[]}} Uploaded */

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
export const upload = (file) =>
  call("POST", `/uploads?name=${encodeURIComponent(file.name)}`, file);

/** @param {{text: string, scale?: number}[]} warnings An upload's. */
export function warnOf(warnings) {
  const { scale } = warnings.find((each) => each.scale) ?? {};
  const cure = scale && { "Scale the map": () => patch(() => ({ scale })) };
  notice("upload", warnings.map(({ text }) => sentence(text)).join(" ") || null, {
    ...cure,
    Dismiss() {},
  });
}

/**
 * @param {string} accept
 * @param {string[]} kinds Those that will do.
 * @returns {Promise<Uploaded | undefined>}
 */
async function chooseAndUpload(accept, ...kinds) {
  const file = await chooseFile(accept);
  if (!file) return;
  const reply = await upload(file);
  warnOf(reply.warnings);
  if (kinds.includes(reply.kind)) return { ...reply, name: file.name.replace(/\.\w+$/, "") };
  throw new Error(`${file.name} is a ${reply.kind}, not a ${kinds[0]}. Choose another file.`);
}

export async function uploadMesh() {
  const chosen = await chooseAndUpload(MESHES, "mesh");
  if (!chosen) return;
  const mesh = meshOf(chosen, HEIGHTS.piece);
  const scale = mesh.fit ? HEIGHTS.piece / chosen.size[2] : 1;
  await addPiece(
    chosen.name,
    { mesh },
    chosen.size.map((length) => length * scale),
  );
}

/** It is as large as the table allows, in its own proportions. */
export async function uploadHeightmap() {
  const chosen = await chooseAndUpload(".png,.asc", "heightmap");
  if (!chosen) return;
  await patch(() => {
    const table = state.plan.size;
    const scale = Math.min(...table.map((length, axis) => length / chosen.size[axis]));
    const size = table.map((_, axis) => rounded(chosen.size[axis] * scale));
    const heightmap = { file: chosen.file, size, height: HEIGHTS.heightmap };
    return added("terrain", chosen.name, { heightmap, at: table.map((length) => length / 2) });
  });
}

export async function uploadMat() {
  const chosen = await chooseAndUpload(".png,.jpg,.jpeg,.webp", "picture", "heightmap");
  if (chosen) await patch(() => ({ scene: { mat: chosen.file } }));
}

/** A model's `figure`, unless the player cancels. */
export async function chooseFigure() {
  const chosen = await chooseAndUpload(MESHES, "mesh");
  return chosen && meshOf(chosen, HEIGHTS.figure);
}

/**
 * @param {Uploaded} uploaded
 * @param {number} height For a mesh that has no believable size of its own.
 */
function meshOf({ file, warnings }, height) {
  return warnings.some(({ code }) => code === "odd-size") ? { file, fit: { height } } : { file };
}
