// Puts another table in place of this one, asking first if that would lose work.
import { ApiError } from "./api.js";
import { action } from "./controls.js";
import { byId, el } from "./dom.js";
import { downloadScene } from "./downloads.js";
import { inWords } from "./refusals.js";
import { state, write } from "./state.js";
import { chooseFile, upload, warnOf } from "../edit/uploads.js";

/** @returns {Promise<boolean>} Whether there is nothing to lose, or the player does not mind. */
export async function mayReplace() {
  await write("GET", "/summary").catch(() => {}); // After any change that is still on its way.
  if (state.summary.is_safe) return true;
  const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
  const how = state.session.can_save ? "saved" : "downloaded";
  dialog.replaceChildren(
    el("h2", {}, "Replace this table?"),
    el("p", {}, `It has changes that are not ${how}. It is replaced for everyone who is at it.`),
    el(
      "div",
      { class: "row" },
      action("Keep it", () => dialog.close("")),
      action("Download it first", () => downloadScene().then(() => dialog.close("yes"))),
      action("Replace it", () => dialog.close("yes")),
    ),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => (dialog.onclose = () => answer(dialog.returnValue === "yes")));
}

/** @param {unknown} scene A bundled table's name, or a scene. */
export const openTable = async (scene) => (await mayReplace()) && write("PUT", "", scene);

export const openSaved = async () => (await mayReplace()) && write("POST", "/revert", {});

export async function openScene() {
  const file = await chooseFile(".yaml,.yml,.json,.zip");
  if (!(file && (await mayReplace()))) return false;
  return write("PUT", "/file", file).catch((error) => {
    if (!(error instanceof ApiError) || error.code === "offline") throw error;
    const lacksAFile = error.code === "bad-mesh" || error.message.includes("--assets");
    if (lacksAFile && !/\.zip$/i.test(file.name)) {
      const remedy = "Where it was made, choose File, Download, Scene file, and open that zip here";
      throw new Error(`${file.name} needs meshes or pictures that are not here. ${remedy}.`);
    }
    const line = error.line && error.path.length ? ` at line ${error.line}` : "";
    throw new Error(`${file.name} cannot be opened${line}. ${inWords(error)}`);
  });
}

export async function openMap() {
  const file = await chooseFile("");
  if (!file) return false;
  const { scene, kind, warnings } = await upload(file);
  if (!scene) throw new Error(`${file.name} is a ${kind}, not a map. Add it from the palette.`);
  if (!(await openTable(scene))) return false;
  warnOf(warnings);
  return true;
}
