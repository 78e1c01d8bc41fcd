// This browser's copy of the table, which can be downloaded when the server has gone.
// `geom table` keeps its own drafts. Under `geom serve` only this copy outlives the server.
import { call, latest, request } from "./api.js";
import { emit, scenePath, state } from "./state.js";

/** @import { Scene } from "./types.js" */

/**
 * @typedef {object} Copy
 * @property {Scene} scene As it was last shown.
 * @property {Blob | null} file With its comments and other files. It may be of an earlier change.
 * @property {boolean} isWhole Whether `file` is of `scene`.
 * @property {string} started Which run of the server it was made in.
 * @property {number} time
 */

const REST = 4; // Times as long as the file took to make, so that a large zip slows nothing.

/** @type {Copy | null} */
let copy = null;

export const lastCopy = () => copy;
export const isOnlyInMemory = () => state.sceneId !== state.session.scene;

/** Whether the server keeps no draft, so that this copy is all that would outlive it. */
export const isTheOnlyDraft = () => isOnlyInMemory() || Boolean(state.summary.draft_trouble);

export function keepCopy() {
  const { scene, session } = state;
  const file = copy?.started === session.started ? copy.file : null;
  keep({ scene, file, isWhole: false, started: session.started, time: Date.now() });
  fetchFile().catch(() => {}); // The scene alone has been kept, and a download says so.
}

const fetchFile = latest(async () => {
  const since = performance.now();
  const { file, revision } = await wholeFile();
  if (copy && revision === state.revision) keep({ ...copy, file, isWhole: true });
  await new Promise((wake) => setTimeout(wake, REST * (performance.now() - since)));
});

export async function wholeFile() {
  const response = await request("GET", scenePath("/download"));
  return { file: await response.blob(), revision: Number(response.headers.get("Scene-Revision")) };
}

/** @param {Copy} newer */
function keep(newer) {
  copy = newer;
  if (isOnlyInMemory()) shelve("last", newer).catch((error) => emit("no-draft", error));
}

/**
 * Stores a copy as the scene. It is nobody's change to undo.
 * @param {Pick<Copy, "scene" | "file" | "isWhole">} kept
 * @param {boolean} [isOnlyNew] Whether to be refused if another browser has stored its own.
 */
export async function restoreCopy({ scene, file, isWhole }, isOnlyNew = false) {
  const options = { isAnonymous: true, isOnlyNew };
  if (file) await call("PUT", scenePath("/file"), file, options);
  if (!isWhole)
    await call("PUT", scenePath(), scene, { ...options, isOnlyNew: isOnlyNew && !file });
}

/**
 * @param {"last" | "waiting"} shelf The last copy, or earlier runs' that wait for the player's word.
 * @returns {Promise<any>} Nothing, if the browser stores nothing.
 */
export function shelved(shelf) {
  return inStore((store) => store.get(keyOf(shelf))).catch(() => undefined);
}

/** @param {"last" | "waiting"} shelf @param {Copy | Copy[]} value */
export function shelve(shelf, value) {
  return inStore((store) => store.put(value, keyOf(shelf)));
}

const keyOf = (/** @type {string} */ shelf) => [state.session.file ?? state.sceneId, shelf];

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {(store: IDBObjectStore) => IDBRequest} act */
async function inStore(act) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("geom");
    opening.onupgradeneeded = () => opening.result.createObjectStore("copies");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction("copies", "readwrite");
  const asked = act(transaction.objectStore("copies"));
  transaction.commit(); // At once, since the page may be about to close.
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(asked.result);
    transaction.onabort = () => reject(transaction.error);
  });
}
