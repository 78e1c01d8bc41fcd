// Keeps the page in step with the server: others' changes, its warming up, and its restarts.
// It asks again and again, since a browser has only six connections for all its tabs to hold.
import { ApiError, call, caller, link, request } from "./api.js";
import { isOnlyInMemory, keepCopy } from "./copies.js";
import { recoverCopy, startDrafts } from "./drafts.js";
import { endNotices, sentence, standingNotice } from "./notices.js";
import { emit, on, patch, refresh, scenePath, state, update } from "./state.js";

const [IN_VIEW, HIDDEN, RETRY] = [250, 2000, 500]; // Milliseconds between looks.
let isJoined = false;

/** Runs for as long as the page is open. Emits "joined" each time that it has the table. */
export async function follow() {
  startDrafts();
  let [kept, said] = ["", ""];
  function keep() {
    const now = `${caller.started} ${state.revision}`;
    if (!isJoined || now === kept) return;
    kept = now;
    keepCopy();
  }
  for (const name of ["scene", "joined"]) on(name, keep);
  on("scene", () => standingNotice("plan", null));
  on("joined", () => (said = ""));
  for (;;) {
    try {
      await join();
      while (await look()) await pause(document.hidden ? HIDDEN : IN_VIEW);
    } catch (error) {
      if (said !== explained(error)) standingNotice("server", (said = explained(error)));
    }
    isJoined = false;
    await pause(RETRY);
  }
}

/** Coming back to the tab cuts it short. @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((wake) => {
    document.onvisibilitychange = wake;
    setTimeout(wake, milliseconds);
  });
}

/** @param {unknown} error */
function explained(error) {
  if (isGone(error)) {
    const how = isOnlyInMemory() ? "Your work is kept in this browser" : "Your work is kept";
    return `The server has gone. ${how}: start geom again to go on, or download it under File.`;
  }
  if (!(error instanceof ApiError && error.code === "no-token")) return sentence(error);
  return "This link has no token, or an old one. Open the whole link that geom printed.";
}

/** @param {unknown} error */
const isGone = (error) =>
  !(error instanceof ApiError) || ["offline", "stopping"].includes(error.code);

async function join() {
  const session = await call("GET", "/session");
  if (session.started !== caller.started) endNotices();
  update({ session, sceneId: link.get("scene") ?? session.scene ?? newSceneId() });
  watchWarming().catch(() => {}); // The next look tells when the server has gone.
  await recoverCopy();
  const summary = await call("GET", scenePath("/summary"));
  await catchUp();
  caller.started = session.started; // Only now is the page's revision one of this run's.
  update({ summary });
  standingNotice("server", null);
  isJoined = true;
  emit("joined");
}

/** False if the server has been started again, or has lost the scene. */
async function look() {
  const before = state.summary;
  const summary = await call("GET", scenePath("/summary")).catch((error) => {
    if (error.code !== "unknown-scene") throw error;
  });
  if (summary?.started !== caller.started) return false;
  if (before !== state.summary) return true; // This page's own write has brought later news.
  if (JSON.stringify(summary) !== JSON.stringify(before)) update({ summary });
  if (summary.revision !== state.revision) await catchUp();
  return true;
}

/** A table that cannot be drawn still opens, so that it can be mended or downloaded. */
async function catchUp() {
  try {
    await refresh();
  } catch (error) {
    if (isGone(error)) throw error;
    const response = await request("GET", scenePath());
    const [scene, revision] = [await response.json(), response.headers.get("Scene-Revision")];
    const plan = { ...state.plan, mat: null, pieces: [], openings: [], regions: [], models: [] };
    update({ scene, plan, revision: Number(revision) });
    emit("scene");
    const cure = { "Take the mat off": () => patch(() => ({ scene: { mat: null } })) };
    standingNotice("plan", `The table cannot be drawn. ${sentence(error)}`, scene.mat ? cure : {});
  }
}

function newSceneId() {
  const [number] = crypto.getRandomValues(new Uint32Array(1));
  link.set("scene", `table-${number.toString(36)}`);
  history.replaceState(null, "", `#${link}`);
  return /** @type {string} */ (link.get("scene"));
}

async function watchWarming() {
  while (!(await call("GET", "/health")).warm) {
    emit("warming", true);
    await new Promise((wake) => setTimeout(wake, 1000));
  }
  emit("warming", false);
}
