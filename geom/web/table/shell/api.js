// Calls to geom's HTTP service. The token, if there is one, is in the link's fragment.

export class ApiError extends Error {
  /**
   * @param {string} code One of the service's, or "offline" if it did not answer.
   * @param {string} message
   * @param {(string | number)[]} [path] The keys that lead to a value that was refused.
   */
  constructor(code, message, path = []) {
    super(message);
    this.path = path;
    this.code = code;
  }
}

/** What the link says after its `#`: the `token`, and a stored `scene`. */
export const link = new URLSearchParams(location.hash.slice(1));

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] A Blob is sent as it is, and anything else as JSON.
 * @param {{signal?: AbortSignal}} [options]
 * @returns {Promise<Response>} Only a successful one.
 */
export async function request(method, path, body, { signal } = {}) {
  const token = link.get("token");
  const response = await fetch(path, {
    method,
    signal,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new ApiError("offline", "The server did not answer. Start geom again, then retry.");
  });
  if (response.ok) return response;
  const { error } = await response.json();
  throw new ApiError(error.code, error.problem ?? error.message, error.path);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {{signal?: AbortSignal}} [options]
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
