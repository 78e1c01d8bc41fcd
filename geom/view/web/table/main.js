// The browser table. docs/table.md says what it does, and how its modules divide the work.
import { ApiError } from "./api.js";
import { startAsking } from "./asking.js";
import { follow } from "./following.js";
import { startHandles } from "./handles.js";
import { startInspector } from "./inspector.js";
import { startItems } from "./items.js";
import { startKeeping } from "./keeping.js";
import { startKeys } from "./keys.js";
import { startMoving } from "./moving.js";
import { startPalette } from "./palette.js";
import { startDrawing } from "./plan-drawing.js";
import { startShell } from "./shell.js";
import { on } from "./state.js";

addEventListener("hashchange", () => location.reload()); // Another token, or another scene.
startShell();
startDrawing();
startHandles();
startItems();
startKeeping();
await new Promise((joined) => {
  on("joined", joined);
  follow();
});
startMoving();
startKeys();
startPalette();
try {
  await Promise.all([startInspector(), startAsking()]);
  document.body.ariaBusy = "false";
} catch (error) {
  if (!(error instanceof ApiError)) throw error;
  on("joined", () => location.reload()); // The server went while the page was starting.
}
