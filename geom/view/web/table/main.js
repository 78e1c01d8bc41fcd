import { call } from "./api.js";
import { startAsking } from "./asking.js";
import { startMoving } from "./moving.js";
import { startDrawing } from "./plan-drawing.js";
import { startShell } from "./shell.js";
import { refresh, update } from "./state.js";

startShell();
startDrawing();
startMoving();
const session = await call("GET", "/session");
update({ session, sceneId: session.scene });
await refresh();
startAsking();
