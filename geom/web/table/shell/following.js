// Keeps the page in step with the server: others' changes, its warming up, and its restarts.
import { ApiError, call, link, request } from "./api.js";
import { keepDraft, recoverDraft, storeScene } from "./drafts.js";
import { notice } from "./notices.js";
import { emit, on, refresh, scenePath, state, update } from "./state.js";

const RETRY = 1000; // Milliseconds.
const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY));
let isJoined = false;

/** Runs for as long as the page is open. Emits "joined" each time that it has the table. */
export async function follow() {
  const keep = () => isJoined && state.revision === state.summary.revision && keepDraft();
  for (const name of ["scene", "summary", "joined"]) on(name, keep);
  for (;;) {
    const leaving = new AbortController();
    try {
      await join(leaving.signal);
    } catch (error) {
      notice("server", explained(error));
    }
    leaving.abort();
    isJoined = false;
    await pause();
  }
}

/** @param {unknown} error */
function explained(error) {
  if (!(error instanceof ApiError) || ["offline", "stopping"].includes(error.code)) {
    return "The server has gone. Your work is kept in this browser: start geom again to go on.";
  }
  if (error.code !== "no-token") return error.message;
  return "This link has no token, or an old one. Open the whole link that geom printed.";
}

/** @param {AbortSignal} signal */
async function join(signal) {
  const session = await call("GET", "/session");
  update({ session, sceneId: link.get("scene") ?? session.scene ?? newSceneId() });
  notice("server", null);
  watchWarming().catch(() => {}); // The stream of events tells when the server has gone.
  const { stored } = await call("GET", "/scenes");
  if (!stored.includes(state.sceneId)) await storeScene();
  for await (const summary of summaries(signal)) {
    const isFirst = !isJoined;
    if (isFirst || summary.revision >= state.summary.revision) update({ summary });
    if (isFirst || summary.revision > state.revision) await refresh();
    if (!isFirst) continue;
    await recoverDraft();
    isJoined = true;
    emit("joined");
  }
}

function newSceneId() {
  const [number] = crypto.getRandomValues(new Uint32Array(1));
  link.set("scene", `table-${number.toString(36)}`);
  history.replaceState(null, "", `#${link}`);
  return /** @type {string} */ (link.get("scene"));
}

/**
 * The data of each of the scene's events. `EventSource` cannot send a token.
 * @param {AbortSignal} signal
 */
async function* summaries(signal) {
  const { body } = await request("GET", scenePath("/events"), undefined, { signal });
  const reader = /** @type {ReadableStream} */ (body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop() ?? "";
    const data = lines
      .filter((line) => line.startsWith("data: "))
      .map((line) => JSON.parse(line.slice(6)));
    yield* data.filter((each) => "revision" in each);
  }
}

async function watchWarming() {
  while (!(await call("GET", "/health")).warm) {
    emit("warming", true);
    await pause();
  }
  emit("warming", false);
}
