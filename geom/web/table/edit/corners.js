// The handles that reshape an outline or a path.
import { between, distance, rounded } from "../plan/frames.js";
import { overlays, pixelsPerInch } from "../plan/view.js";
import { handle, handleDrag, outline, REACH, STEP, say, stepped } from "./grips.js";

/** @import { Drag } from "../plan/pointer.js" */
/** @import { Point } from "../plan/types.js" */
/** @import { Patch } from "../shell/types.js" */

const MOST_CORNERS = 40; // More are a traced curve, which is resized as a whole.

/**
 * A handle on each corner, and one on each edge that makes a new corner. A corner that is dropped
 * on its neighbour is removed.
 * @param {Point[]} points
 * @param {boolean} isRing
 * @param {boolean} canGrow
 * @param {(points: Point[]) => Patch} patchFor
 */
export function corners(points, isRing, canGrow, patchFor) {
  if (points.length > MOST_CORNERS) return [];
  /** @type {(all: Point[], held: Point) => () => Drag} */
  const moving = (all, held) => () => {
    let moved = all;
    return handleDrag(
      () => patchFor(moved),
      (to, isFree) => {
        const at = to.map((value) => stepped(value, isFree));
        const isHeld = (/** @type {Point} */ point) => distance(point, held) === 0;
        const index = all.indexOf(held);
        const reach = isFree ? STEP / 2 : REACH / pixelsPerInch();
        const isMerged = [all.at(index - 1), all[(index + 1) % all.length]].some(
          (next) => next && !isHeld(next) && distance(next, to) < reach,
        );
        const canShrink = all.length > (isRing ? 3 : 2) && all.filter(isHeld).length === 1;
        moved =
          isMerged && canShrink ? all.toSpliced(index, 1) : all.map((p) => (isHeld(p) ? at : p));
        overlays.handles.classList.add("away");
        say(to, at.map(rounded).join(", "), outline(moved, isRing));
      },
    );
  };
  const extras = points.slice(0, isRing ? undefined : -1).flatMap((point, index) => {
    const next = points[(index + 1) % points.length];
    if (!canGrow || distance(point, next) * pixelsPerInch() < 8 * REACH) return [];
    const extra = between(point, next, isRing ? 0.5 : 1 / 3); // A wall is picked up by its middle.
    const grown = points.toSpliced(index + 1, 0, extra);
    return handle("extra", `Add a corner after corner ${index + 1}`, extra, moving(grown, extra));
  });
  const own = points.flatMap((point, index) =>
    handle("corner", `Move corner ${index + 1}`, point, moving(points, point)),
  );
  return [...own, ...extras];
}
