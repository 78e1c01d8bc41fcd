// Calls to geom's HTTP service. The token, if there is one, is in the link's fragment.

export class ApiError extends Error {
  /**
   * @param {string} code One of the service's, or "offline" if it did not answer.
   * @param {string} message
   * @param {(string | number)[]} [path] The keys that lead to a value that was refused.
   * @param {number} [line] Where that is, in a file that was sent.
   */
  constructor(code, message, path = [], line = undefined) {
    super(message);
    this.path = path;
    this.code = code;
    this.line = line;
    this.isServerGone = ["offline", "stopping"].includes(code);
  }
}

/** What the link says after its `#`: the `token`, and a stored `scene`. */
export const link = new URLSearchParams(location.hash.slice(1));

/** This browser's name, whose changes its Undo takes back; and the run of the server that it knows. */
export const caller = { editor: editorName(), started: "" };

function editorName() {
  const fresh = crypto.getRandomValues(new Uint32Array(2)).join("-");
  try {
    localStorage["geom editor"] ??= fresh;
    return String(localStorage["geom editor"]);
  } catch {
    return fresh; // With storage turned off, the name lasts until a reload.
  }
}

/** @param {Options} options */
function headers({ isAnonymous, isOnlyNew }) {
  // A header holds bytes, and the server compares those of UTF-8.
  const token = String.fromCharCode(...new TextEncoder().encode(link.get("token") ?? ""));
  return {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(!isAnonymous && { "Geom-Editor": caller.editor, "Geom-Started": caller.started }),
    ...(isOnlyNew && { "If-None-Match": "*" }),
  };
}

/** @typedef {{signal?: AbortSignal, isAnonymous?: boolean, isOnlyNew?: boolean}} Options */

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] A Blob is sent as it is, and anything else as JSON.
 * @param {Options} [options]
 * @returns {Promise<Response>} Only a successful one.
 */
export async function request(method, path, body, { signal, ...how } = {}) {
  const response = await fetch(path, {
    method,
    signal,
    headers: headers(how),
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new ApiError(
      "offline",
      "The server did not answer, so that may not have been done. Check that geom is running.",
    );
  });
  if (response.ok) return response;
  const { error } = await response.json();
  throw new ApiError(error.code, error.problem ?? error.message, error.path, error.line);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {Options} [options]
 * @returns {Promise<any>} Parsed JSON, or a Blob of anything else.
 */
export async function call(method, path, body, options) {
  const response = await request(method, path, body, options);
  const isJson = response.headers.get("Content-Type")?.includes("json");
  return isJson ? response.json() : response.blob();
}

/**
 * Runs one call of `work` at a time. Of the calls made meanwhile only the newest is run, and they
 * all share its promise.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => Promise<R>} work
 * @returns {(...args: A) => Promise<R>}
 */
export function latest(work) {
  /** @type {Promise<unknown>} */
  let running = Promise.resolve();
  /** @type {Promise<R> | null} */
  let waiting = null;
  /** @type {A} */
  let newest;
  return (...args) => {
    newest = args;
    if (waiting) return waiting;
    waiting = running.then(() => {
      waiting = null;
      return work(...newest);
    });
    running = waiting.catch(() => {}); // Its callers are told.
    return waiting;
  };
}
