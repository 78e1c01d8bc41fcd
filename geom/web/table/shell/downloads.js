// Downloads of the table, and of pictures of the ruling on show.
import { ApiError, call } from "./api.js";
import { lastCopy, wholeFile } from "./copies.js";
import { el } from "./dom.js";
import { notice } from "./notices.js";
import { inWords } from "./refusals.js";
import { on, scenePath, state, write } from "./state.js";

/** The `questions` whose rulings are on show, which pictures then have too, and any `heading`. */
let onShow = {};
on("questions", (shown) => (onShow = shown));

/** @param {string} format */
export async function downloadPicture(format) {
  const body = { scene: state.sceneId, format, ...(state.mode === "ask" && onShow) };
  download(await call("POST", "/picture", body), format);
}

export async function downloadSheet() {
  download(await call("POST", "/pdf", { scene: state.sceneId }), "pdf");
}

export async function downloadScene() {
  try {
    await write("GET", "/summary").catch(() => {}); // After any change that is still on its way.
    const { file, revision } = await wholeFile();
    await downloadFile(file);
    await write("POST", "/downloaded", { revision }).catch(() => {}); // It has changed again.
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const copy = lastCopy();
    if (copy && (error.isServerGone || error.code === "no-token")) return downloadCopy(copy);
    await downloadFile(await call("GET", scenePath("/file")));
    const text = `The download lacks the files that the table uses. ${inWords(error)}`;
    notice("download", text, { Dismiss() {} });
  }
}

/** @param {Pick<import("./copies.js").Copy, "scene" | "file" | "isWhole">} copy */
export async function downloadCopy({ scene, file, isWhole }) {
  if (file && isWhole) return downloadFile(file);
  download(new Blob([JSON.stringify(scene, null, 1)]), "json");
  const text = "The download has every change, but no comments, meshes or pictures.";
  const earlier = file && { "Download an earlier copy with those": () => downloadFile(file) };
  notice("download", text, { ...earlier, Dismiss() {} });
}

/** @param {Blob} file */
async function downloadFile(file) {
  const isJson = /^\s*\{\s*"/.test(await file.slice(0, 100).text());
  download(file, file.type.includes("zip") ? "zip" : isJson ? "json" : "yaml");
}

/**
 * @param {Blob} content
 * @param {string} ending
 */
function download(content, ending) {
  const stem = state.session.file?.replace(/\.\w+$/, "") ?? state.scene.name ?? "table";
  const href = URL.createObjectURL(content);
  el("a", { href, download: `${stem}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
