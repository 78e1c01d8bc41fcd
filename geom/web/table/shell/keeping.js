// Saving, undoing, opening another table, downloads and the link for a phone.
import { ApiError, call, link } from "./api.js";
import { action } from "./controls.js";
import { byId, el, present } from "./dom.js";
import { notice } from "./notices.js";
import { emit, on, scenePath, state, write } from "./state.js";
import { chooseFile, upload } from "../edit/uploads.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("file"));
const button = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (byId(id));
/** @type {unknown} The question whose ruling is on show, which pictures then have too. */
let question = null;

export function startKeeping() {
  /** @type {Record<string, () => Promise<unknown>>} */
  const acts = {
    undo: () => write("POST", "/undo", {}),
    redo: () => write("POST", "/redo", {}),
    save: () => (state.session.can_save ? save() : downloadScene()),
    "show-file": showDialog,
  };
  for (const [id, act] of Object.entries(acts)) {
    button(id).onclick = () => {
      emit("trouble", null);
      act().catch((error) => emit("trouble", error));
    };
  }
  on("question", (asked) => {
    question = asked;
  });
  on("summary", () => {
    const { file, can_save } = state.session;
    const { can_undo, can_redo, is_saved } = state.summary;
    button("undo").disabled = !can_undo;
    button("redo").disabled = !can_redo;
    button("save").classList.toggle("primary", !is_saved);
    button("save").title = can_save
      ? `Save to ${file} (Ctrl+S)`
      : "Download the scene file (Ctrl+S)";
    byId("saved").textContent = file ? `${file} · ${is_saved ? "saved" : "not saved"}` : "";
  });
}

async function save() {
  try {
    await write("POST", "/save", {});
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "changed-on-disk")) throw error;
    notice(
      "disk",
      `${state.session.file} has changed on disk since it was opened, so nothing was saved.`,
      {
        "Overwrite it": () => write("POST", "/save", { overwrite: true }),
        "Load it instead": () => write("POST", "/revert", {}),
        "Download mine": downloadScene,
      },
    );
  }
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

async function downloadScene() {
  const content = await call("GET", scenePath("/file"));
  download(content, content.type.includes("zip") ? "zip" : "yaml");
}

/** @param {string} format */
async function downloadPicture(format) {
  const asked = state.mode === "ask" && question ? { question } : {};
  download(await call("POST", `/${format}`, { scene: state.sceneId, ...asked }), format);
}

async function openScene() {
  const file = await chooseFile(".yaml,.yml,.json,.zip");
  if (file) await replace(() => write("PUT", "/file", file));
}

async function importMap() {
  const file = await chooseFile("");
  if (!file) return;
  const { scene, kind } = await upload(file);
  if (!scene) throw new Error(`${file.name} is a ${kind}, not a map. Add it from the palette.`);
  await replace(() => write("PUT", "", scene));
}

/** @param {() => Promise<unknown>} put */
async function replace(put) {
  await put();
  dialog.close();
}

async function showDialog() {
  /** @type {{bundled: string[]}} */
  const { bundled } = await call("GET", "/scenes");
  const { can_upload, can_save } = state.session;
  const start = (/** @type {unknown} */ scene) => () => replace(() => write("PUT", "", scene));
  const row = (/** @type {(HTMLElement | false)[]} */ ...buttons) =>
    el("div", { class: "row" }, ...buttons);
  const close = el(
    "button",
    { class: "quiet", "aria-label": "Close", onclick: () => dialog.close() },
    "✕",
  );
  dialog.replaceChildren(
    ...present([
      el("div", { class: "heading" }, el("h2", {}, "File"), close),
      el("h3", {}, "Start from"),
      row(
        action("An empty table", start({})),
        action("A scene file…", openScene),
        can_upload && action("A map…", importMap),
        can_save && action("The saved file", () => replace(() => write("POST", "/revert", {}))),
      ),
      el("h3", {}, "Or from a bundled table"),
      row(...bundled.map((name) => action(name, start(name)))),
      el("p", { class: "note" }, "These replace the table. Undo brings it back."),
      el("h3", {}, "Download"),
      row(
        action("Scene file", downloadScene),
        action("Picture", () => downloadPicture("png")),
        action("Diagram", () => downloadPicture("svg")),
        action("One-file page", () => downloadPicture("html")),
      ),
      el("h3", {}, "Share"),
      ...sharing(),
    ]),
  );
  dialog.showModal();
}

function sharing() {
  const address = new URL(state.session.link ?? location.href);
  address.hash = String(link);
  const input = el("input", {
    readOnly: true,
    value: address.href,
    "aria-label": "Link to this table",
    onfocus: () => input.select(),
  });
  const note = state.session.link
    ? ["Anyone on your network who has this link can see and change the table."]
    : [
        "This link works on this computer only. For a phone, start geom with ",
        el("code", {}, "--host 0.0.0.0 --token SECRET"),
        ".",
      ];
  return [el("div", { class: "row" }, input), el("p", { class: "note" }, ...note)];
}
