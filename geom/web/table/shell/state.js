// What the page knows of its table, and the events by which its parts hear of each other.
import { ApiError, call, latest, request } from "./api.js";
/** @import { Plan } from "../plan/types.js" */
/** @import { Group, Item, Patch, Scene, Session, Summary } from "./types.js" */

/** @type {Plan} */
const BARE = {
  size: [36, 36],
  mat: null,
  floors: [],
  pieces: [],
  openings: [],
  regions: [],
  units: [],
  models: [],
  key: [],
};

export const state = {
  sceneId: "",
  /** @type {Scene} */
  scene: {},
  plan: BARE,
  revision: 0,
  /** The writes that the server has yet to answer. */
  unsent: 0,
  /** @type {"lay-out" | "ask"} */
  mode: "lay-out",
  /** @type {string[]} The ids of what is selected. Change it with `select`. */
  selection: [],
  /** @type {number | null} */
  floor: null,
  /** The floor that is shown while none is chosen. In Ask, it is the picked model's. */
  pickedFloor: 0,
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
const EVENTS = {
  selection: "select",
  mode: "mode",
  floor: "floor",
  summary: "summary",
  unsent: "unsent",
};
const MOST_TRIES = 3;
/** Writes go in turn, so that a save includes the change made just before it. */
let lastWrite = Promise.resolve();
/** @type {string[] | null} What to select as soon as the table has it all. */
let awaited = null;
/** How often the table has been replaced from elsewhere. */
let replacements = 0;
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

export const floorShown = () => state.floor ?? state.pickedFloor;

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  const keys = /** @type {(keyof typeof state)[]} */ (Object.keys(changes));
  const changed = keys.filter((key) => changes[key] !== state[key]);
  const floor = floorShown();
  Object.assign(state, changes);
  for (const key of changed) if (key in EVENTS) emit(EVENTS[key], state[key]);
  if (floor !== floorShown() || changed.some((key) => ["floor", "game", "options"].includes(key))) {
    refresh().catch((error) => emit("trouble", error));
  }
}

/** @param {string[]} wanted Any that another player has just removed is left out. */
export function select(wanted) {
  const ids = wanted.filter(find);
  awaited = null;
  if (JSON.stringify(ids) !== JSON.stringify(state.selection)) update({ selection: ids });
}

/** The address of the stored scene, or of a route under it. */
export function scenePath(route = "") {
  return `/scenes/${encodeURIComponent(state.sceneId)}${route}`;
}

/**
 * Fetches the scene and its plan, and emits "scene". A table that cannot be drawn still opens, so
 * that it can be mended or downloaded.
 */
export const refresh = latest(async () => {
  let fetched = await fetchTable();
  for (let tries = 1; tries < MOST_TRIES && !isOneTable(fetched); tries++)
    fetched = await fetchTable();
  const { scene } = fetched;
  const names = renamings(scene);
  const selection = state.selection.map((id) => names.get(id) ?? id);
  Object.assign(state, fetched);
  if (state.selection.some((id) => names.has(id))) emit("renamed", (state.selection = selection));
  if (awaited?.every(find)) select(awaited);
  else if (!state.selection.every(find)) update({ selection: state.selection.filter(find) });
  emit("scene");
});

/**
 * False if someone added to the scene after it was fetched, and before its plan was.
 * @param {{scene: Scene, plan: Plan}} table
 */
function isOneTable({ scene, plan }) {
  const ids = idsOf(scene);
  return [...plan.pieces, ...plan.models, ...plan.regions].every(({ id }) => ids.has(id));
}

/** @param {Scene} scene */
const idsOf = (scene) => new Set(GROUPS.flatMap((group) => scene[group] ?? []).map(({ id }) => id));

/** @returns {Promise<{scene: Scene, plan: Plan, revision: number}>} */
async function fetchTable() {
  const [{ sceneId, game, options }, floor] = [state, floorShown()];
  const response = await request("GET", scenePath());
  const scene = await response.json();
  const plan = await call("POST", "/plan", {
    scene: sceneId,
    ...(game && { game }),
    ...(Object.keys(options).length && { options }),
    floor,
  }).then(
    (drawn) => {
      emit("undrawn", null);
      return drawn;
    },
    (error) => {
      if (error.isServerGone) throw error;
      emit("undrawn", error);
      return { ...BARE, size: state.plan.size };
    },
  );
  return { scene, plan, revision: Number(response.headers.get("Scene-Revision")) };
}

/**
 * The new id of each item that has changed in nothing else, in a newer scene.
 * @param {Scene} after
 */
function renamings(after) {
  const rest = (/** @type {Item | undefined} */ item) => JSON.stringify({ ...item, id: "" });
  const kept = idsOf(after);
  const pairs = GROUPS.flatMap((group) =>
    (state.scene[group] ?? []).map((item, index) => [item, after[group]?.[index]]),
  );
  return new Map(
    pairs.flatMap(([old, now]) =>
      old && now && !find(now.id) && !kept.has(old.id) && rest(old) === rest(now)
        ? [[old.id, now.id]]
        : [],
    ),
  );
}

/**
 * Changes the stored scene, and resolves once the page shows the result.
 * @param {string} method
 * @param {string} route
 * @param {unknown} [body]
 * @returns {Promise<Summary>}
 */
export function write(method, route, body) {
  return inTurn(() => send(method, route, body));
}

/**
 * Patches the scene. The patch is made when its turn comes, from the table as the page then has it,
 * and is made again if another player got in first. So it never undoes a change that it has not seen.
 * @param {() => Patch | Promise<Patch>} make
 */
export function patch(make) {
  const seen = replacements;
  return inTurn(async () => {
    for (;;) {
      if (replacements !== seen) throw new Error("That was not done: the table has been replaced.");
      const [{ revision }, { table }] = [state, state.summary];
      const { select: ids = null, ...changes } = await make();
      awaited = ids;
      try {
        return await send("PATCH", "", { ...changes, carry: true, revision });
      } catch (error) {
        awaited = null;
        if (!(error instanceof ApiError && error.code === "stale")) throw error;
        const summary = await call("GET", scenePath("/summary"));
        catchUp(summary, summary.table !== table);
        await refresh();
      }
    }
  });
}

/**
 * Takes in a summary that tells of others' changes.
 * @param {Summary} summary
 * @param {boolean} isReplaced Whether it is of another table, which this page did not open.
 */
export function catchUp(summary, isReplaced) {
  if (JSON.stringify(summary) !== JSON.stringify(state.summary)) update({ summary });
  if (!isReplaced) return;
  replacements++;
  select([]);
  emit("replaced");
}

/**
 * @template T
 * @param {() => Promise<T>} work
 */
export function inTurn(work) {
  const done = lastWrite.then(work);
  const count = (/** @type {number} */ more) => update({ unsent: state.unsent + more });
  count(1);
  lastWrite = done.then(
    () => count(-1),
    () => count(-1), // Its caller is told.
  );
  return done;
}

/** @type {typeof write} */
async function send(method, route, body) {
  const summary = await call(method, scenePath(route), body);
  if (summary.revision >= state.summary.revision) update({ summary });
  await refresh();
  emit("written", summary);
  return summary;
}

export const everything = () => GROUPS.flatMap((group) => state.scene[group] ?? []);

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

/**
 * The same, for an item that is to be changed. A patch of one that has gone would add it again.
 * @param {string} id
 */
export function existing(id) {
  const found = find(id);
  if (!found)
    throw new Error(`${id} is no longer on the table. Another player has removed or renamed it.`);
  return found;
}
