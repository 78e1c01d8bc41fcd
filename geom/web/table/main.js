// The browser table. docs/table.md says what it does, and how its modules divide the work.
import { ApiError } from "./shell/api.js";
import { startAsking } from "./ask/asking.js";
import { askingGestures } from "./ask/pointer.js";
import { follow } from "./shell/following.js";
import { startHandles } from "./edit/handles.js";
import { startInspector } from "./edit/panel/inspector.js";
import { startItems } from "./edit/items.js";
import { startKeeping } from "./shell/keeping.js";
import { startKeys } from "./edit/keys.js";
import { layingOutGestures, startMoving } from "./edit/moving.js";
import { startPalette } from "./edit/palette.js";
import { startDrawing } from "./plan/drawing.js";
import { watchPointer } from "./plan/pointer.js";
import { startWarnings } from "./plan/warnings.js";
import { startShell } from "./shell/shell.js";
import { on, state } from "./shell/state.js";

addEventListener("hashchange", () => location.reload()); // Another token, or another scene.
startShell();
startDrawing();
startWarnings();
startHandles();
startItems();
startKeeping();
await new Promise((joined) => {
  on("joined", joined);
  follow();
});
startMoving();
const gestures = () => (state.mode === "ask" ? askingGestures : layingOutGestures);
watchPointer(
  (hit) => gestures().pickUp(hit),
  (hit) => gestures().tap(hit),
);
startKeys();
startPalette();
try {
  await Promise.all([startInspector(), startAsking()]);
  document.body.ariaBusy = "false";
} catch (error) {
  if (!(error instanceof ApiError)) throw error;
  on("joined", () => location.reload()); // The server went while the page was starting.
}
