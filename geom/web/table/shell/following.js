// Keeps the page in step with the server: others' changes, its warming up, and its restarts.
// It asks again and again, since a browser has only six connections for all its tabs to hold.
import { ApiError, call, caller, link } from "./api.js";
import { isTheOnlyDraft, keepCopy } from "./copies.js";
import { recoverCopy, startDrafts } from "./drafts.js";
import { endNotices, notice, standingNotice } from "./notices.js";
import { inWords } from "./refusals.js";
import { catchUp, emit, on, refresh, scenePath, state, update } from "./state.js";

const [IN_VIEW, HIDDEN, RETRY] = [250, 2000, 500]; // Milliseconds between looks.
const REPLACED = "The table has been replaced by this one, in another tab or browser.";
let isJoined = false;
/** A drag needs the time, so the page looks less often during one. */
let isHeld = false;
on("holding", (is) => (isHeld = is));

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
  on("undrawn", (error) =>
    standingNotice("plan", error && `The table cannot be drawn. ${inWords(error)}`),
  );
  on("replaced", () => {
    endNotices();
    notice("table", REPLACED, { Dismiss() {} });
  });
  on("joined", () => (said = ""));
  for (;;) {
    try {
      await join();
      while (await look()) await pause(document.hidden ? HIDDEN : isHeld ? RETRY : IN_VIEW);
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
  if (!(error instanceof ApiError) || error.isServerGone) {
    const how = isTheOnlyDraft() ? "Your work is kept in this browser" : "Your work is kept";
    return `The server has gone. ${how}: start geom again to go on, or download it under File.`;
  }
  if (error.code !== "no-token") return inWords(error);
  return "This link has no token, or an old one. Open the whole link that geom printed.";
}

async function join() {
  const served = await call("GET", "/session");
  const sceneId = link.get("scene") ?? served.scene ?? ownSceneId();
  const session = sceneId === served.scene ? served : { ...served, file: null, can_save: false };
  if (caller.started && session.file !== state.session.file) location.reload();
  if (session.started !== caller.started) endNotices();
  update({ session, sceneId });
  watchWarming().catch(() => {}); // The next look tells when the server has gone.
  await recoverCopy();
  const summary = await call("GET", scenePath("/summary"));
  await refresh();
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
  const isReplaced = summary.table !== before.table;
  if (isReplaced && state.unsent) return true; // It may be this page's doing.
  catchUp(summary, isReplaced);
  if (summary.revision !== state.revision) await refresh();
  return true;
}

/** Under `geom serve`, a bare link leads each browser back to its own table. */
function ownSceneId() {
  link.set("scene", `table-${caller.editor}`);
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
