// Keeps a table in `geom serve`, moves a model, and asks again. Needs Node 18 or a browser.
//
//   geom serve &
//   node client.mjs [URL]

const server = Reflect.get(globalThis, "process")?.argv[2] ?? "http://127.0.0.1:8765";

/** @type {(method: string, path: string, body?: unknown) => Promise<any>} */
async function call(method, path, body) {
  const response = await fetch(new URL(path, server), {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(`${reply.error.code}: ${reply.error.message}`);
  return reply;
}

/** @type {(scene: string, source: string, targets: string[]) => Promise<void>} */
async function report(scene, source, targets) {
  const questions = targets.map((target) => ({ ask: "sight", source, target }));
  const { answers } = await call("POST", "/ask", { scene, questions });
  // A bad question fails alone, so each answer may be an error.
  for (const [i, answer] of answers.entries()) {
    console.log(`${source} to ${targets[i]}: ${answer.error?.code ?? answer.level}`);
  }
}

await call("PUT", "/scenes/my-game", "crossroads");
await report("my-game", "marine", ["legionnaire", "nobody"]);
await call("PATCH", "/scenes/my-game", { models: { marine: { at: [20, 21] } } });
await report("my-game", "marine", ["legionnaire"]);
await call("DELETE", "/scenes/my-game");
