// Unsaved work, kept in this browser so that it outlives the server.
import { call } from "./api.js";
import { notice } from "./notices.js";
import { scenePath, state, update, write } from "./state.js";

/** @import { Scene } from "./types.js" */

/**
 * @typedef {object} Draft
 * @property {Scene} scene
 * @property {string | null} base The scene as JSON before the unsaved changes, if this page saw it.
 * @property {string} started Which run of the server it was made in.
 * @property {number} time
 */

const key = () => `geom draft ${state.session.file ?? state.sceneId}`;
/** Drafts of earlier runs wait here for the player's word, so that new work does not replace them. */
const heldKey = () => `${key()} held`;
const read = (/** @type {string} */ name) => JSON.parse(localStorage.getItem(name) ?? "null");

/** Whether the stored scene is as the server opened it, or as it was last saved. */
function isUntouched() {
  const { is_saved, can_undo, can_redo } = state.summary;
  const wasOpened = state.sceneId === state.session.scene; // Any other is only ever in memory.
  return wasOpened && (is_saved || !(can_undo || can_redo));
}

/** Call it only while the scene and its summary are of one revision. */
export function keepDraft() {
  const {
    scene,
    session: { started },
  } = state;
  /** @type {Draft | null} */
  const last = read(key());
  if (last && last.started !== started) return; // Another tab has met a newer server.
  const base = isUntouched() ? JSON.stringify(scene) : (last?.base ?? null);
  try {
    localStorage.setItem(key(), JSON.stringify({ scene, base, started, time: Date.now() }));
  } catch {
    notice("storage", "This browser has no room for a draft. Save or download your work.", {
      Dismiss() {},
    });
  }
}

/** Under plain `geom serve` there is no scene until a page stores one: its draft, or an empty table. */
export async function storeScene() {
  update({ summary: await call("PUT", scenePath(), read(key())?.scene ?? {}) });
}

/**
 * Brings back the draft of an earlier run, if the server has just what that was made from.
 * Otherwise someone has changed the table or its file since, and the player chooses.
 */
export async function recoverDraft() {
  /** @type {Draft | null} */
  const draft = read(key());
  const now = JSON.stringify(state.scene);
  if (draft && draft.started !== state.session.started) {
    const isNeeded = ![draft.base, now].includes(JSON.stringify(draft.scene));
    const isSafe = isNeeded && isUntouched() && draft.base === now;
    const isRestored =
      isSafe &&
      (await write("PUT", "", draft.scene).then(
        () => true,
        () => false,
      ));
    if (isRestored) notice("restored", "Your unsaved work is back.", { Dismiss() {} });
    else if (isNeeded) hold([...held(), draft]);
    localStorage.setItem(
      key(),
      JSON.stringify({ ...draft, base: isSafe ? now : null, started: state.session.started }),
    );
  }
  offer();
}

/** @returns {Draft[]} */
const held = () => read(heldKey()) ?? [];
const hold = (/** @type {Draft[]} */ drafts) =>
  localStorage.setItem(heldKey(), JSON.stringify(drafts));

function offer() {
  const draft = held().at(-1);
  if (!draft) return;
  const when = new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const discard = () => {
    hold(held().filter(({ time }) => time !== draft.time));
    offer();
  };
  notice(
    "draft",
    `This browser has unsaved work on "${draft.scene.name ?? "Untitled table"}" from ${when}, but the table has changed since.`,
    {
      "Restore my work": () => write("PUT", "", draft.scene).then(discard),
      "Discard it": discard,
    },
  );
}
