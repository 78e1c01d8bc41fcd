// What the page knows of its table, and the events by which its parts hear of each other.
import { call, latest, request } from "./api.js";
/** @import { Group, Item, Plan, Scene, Session, Summary } from "./types.js" */

export const state = {
  sceneId: "",
  /** @type {Scene} */
  scene: {},
  /** @type {Plan} */
  plan: {
    size: [36, 36],
    mat: null,
    floors: [],
    pieces: [],
    openings: [],
    regions: [],
    models: [],
  },
  revision: 0,
  /** @type {"lay-out" | "ask"} */
  mode: "lay-out",
  /** @type {string | null} */
  selected: null,
  /** @type {number | null} */
  floor: null,
  /** @type {string | null} The game that questions are ruled under. With null, the scene's own. */
  game: null,
  /** @type {Record<string, unknown>} */
  options: {},
  /** @type {Session} */
  session: { scene: null, file: null, can_save: false, can_upload: false, started: "", link: null },
  /** @type {Summary} */
  summary: { revision: 0 },
};

/** @type {Group[]} */
export const GROUPS = ["models", "terrain", "regions"];

/** @type {Record<string, string>} The event that a change of each key emits. */
const EVENTS = { selected: "select", mode: "mode", floor: "floor", summary: "summary" };
/** Writes go in turn, so that a save includes the change made just before it. */
let lastWrite = Promise.resolve();
const events = new EventTarget();

/**
 * @param {string} name
 * @param {(detail: any) => unknown} listener
 */
export function on(name, listener) {
  events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/**
 * @param {string} name
 * @param {unknown} [detail]
 */
export function emit(name, detail) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  const keys = /** @type {(keyof typeof state)[]} */ (Object.keys(changes));
  const changed = keys.filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const key of changed) if (key in EVENTS) emit(EVENTS[key], state[key]);
  if (changed.some((key) => ["floor", "game", "options"].includes(key))) {
    refresh().catch((error) => emit("trouble", error));
  }
}

/** The address of the stored scene, or of a route under it. */
export function scenePath(route = "") {
  return `/scenes/${encodeURIComponent(state.sceneId)}${route}`;
}

/** Fetches the scene and its plan, and emits "scene". */
export const refresh = latest(async () => {
  const { sceneId, game, options, floor } = state;
  const response = await request("GET", scenePath());
  const scene = await response.json();
  const plan = await call("POST", "/plan", {
    scene: sceneId,
    ...(game && { game }),
    ...(Object.keys(options).length && { options }),
    ...(floor !== null && { floor }),
  });
  Object.assign(state, { scene, plan, revision: Number(response.headers.get("Scene-Revision")) });
  if (!find(state.selected)) update({ selected: null });
  emit("scene");
});

/**
 * Changes the stored scene, and resolves once the page shows the result.
 * @param {string} method
 * @param {string} route
 * @param {unknown} [body]
 */
export async function write(method, route, body) {
  const sent = lastWrite.then(() => call(method, scenePath(route), body));
  lastWrite = sent.catch(() => {}); // Its caller is told.
  const summary = await sent;
  if (summary.revision >= state.summary.revision) update({ summary });
  await refresh();
  emit("written", summary);
  return summary;
}

/** @param {Record<string, unknown>} body */
export function patch(body) {
  return write("PATCH", "", body);
}

/**
 * @param {string | null} id
 * @returns {{group: Group, item: Item} | null}
 */
export function find(id) {
  for (const group of GROUPS) {
    const item = state.scene[group]?.find((each) => each.id === id);
    if (item) return { group, item };
  }
  return null;
}
