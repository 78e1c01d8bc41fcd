// The header: undoing, saving, and whether the table is saved.
import { ApiError } from "./api.js";
import { byId } from "./dom.js";
import { downloadScene } from "./downloads.js";
import { showFileMenu } from "./file-menu.js";
import { notice } from "./notices.js";
import { inWords } from "./refusals.js";
import { on, state, write } from "./state.js";

const PROMPT = 200; // Milliseconds in which an answer comes too soon to speak of waiting.
const button = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (byId(id));

export function startKeeping() {
  /** @type {Record<string, () => Promise<unknown>>} */
  const acts = {
    undo: () => write("POST", "/undo", {}),
    redo: () => write("POST", "/redo", {}),
    save: () => (state.session.can_save ? save() : downloadScene()),
  };
  for (const [id, act] of Object.entries(acts)) {
    const name = id === "save" ? id : "history";
    button(id).onclick = () => {
      notice(name, null);
      act().catch((error) => notice(name, inWords(error), { Dismiss() {} }));
    };
  }
  button("show-file").onclick = showFileMenu;
  on("joined", () => notice("history", null));
  addEventListener("beforeunload", (event) => state.unsent && event.preventDefault());
  on("unsent", (count) => (count ? setTimeout(sayHowSafe, PROMPT) : sayHowSafe()));
  let lastOnDisk = state.summary.on_disk;
  on("summary", () => {
    const { file, can_save } = state.session;
    const { can_undo, can_redo, is_saved, is_safe, on_disk } = state.summary;
    if (is_saved || (on_disk === "same" && lastOnDisk !== on_disk)) notice("save", null);
    if (is_saved) notice("restored", null);
    lastOnDisk = on_disk;
    button("save").disabled = button("show-file").disabled = false;
    button("undo").disabled = !can_undo;
    button("redo").disabled = !can_redo;
    button("save").classList.toggle("primary", !(can_save ? is_saved : is_safe));
    button("save").title = `${can_save ? `Save to ${file}` : "Download the table"} (Ctrl+S)`;
    sayHowSafe();
  });
}

function sayHowSafe() {
  const { file } = state.session;
  const words = state.unsent ? "sending…" : file ? ofFile() : ofDownload();
  byId("saved").textContent = file ? `${file} · ${words}` : words;
}

function ofFile() {
  const { is_saved, on_disk } = state.summary;
  if (on_disk === "changed") return "changed on disk";
  if (on_disk === "missing") return "deleted from disk";
  return is_saved ? "saved" : "not saved";
}

function ofDownload() {
  const { is_downloaded, is_safe } = state.summary;
  if (is_downloaded) return "downloaded";
  return is_safe ? "no changes" : "not downloaded";
}

async function save() {
  try {
    await write("POST", "/save", {});
  } catch (error) {
    const isGone = error instanceof ApiError && error.code === "offline";
    if (isGone) return notice("save", "Nothing was saved.", { "Download mine": downloadScene });
    if (!(error instanceof ApiError && error.code === "changed-on-disk")) throw error;
    notice("save", error.message, {
      "Overwrite it": () => write("POST", "/save", { overwrite: true }),
      "Load it instead": () => write("POST", "/revert", {}),
      "Download mine": downloadScene,
    });
  }
}
