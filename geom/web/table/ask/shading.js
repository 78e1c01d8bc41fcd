// Round a model that is tried elsewhere: where it would have a shot, or could be shot or charged.
import { distance } from "../plan/frames.js";
import { profileOf, weaponOf } from "./profile.js";
import { asking, enemiesOf, hasTag, modelOf, outcome, placeOf, tableNow } from "./question.js";
import { altitude } from "./routes.js";
import * as say from "./words.js";

/** @import { Answer, Asker, Job, Trial } from "./types.js" */

const RADIUS = 4.5; // Inches that are shown,
const MARGIN = 1.5; // and that are fetched beyond those.
const LOOKS = {
  shoots: { name: "it has a shot", colour: "#35d6f0", opacity: 0.36 },
  shot: { name: "it could be shot", colour: "#ff8a3d", look: "hatched" },
  charged: { name: "it could be charged", colour: "#ff5fd2", look: "dotted" },
};

/** @type {{key: string, around: number[], found: Answer} | null} */
let kept = null;
/** @type {Promise<void> | null} */
let coming = null;

/** The enemies, with those of one profile together. @param {string} id */
function threatsTo(id) {
  /** @type {Map<string, {others: string[]}>} */
  const threats = new Map();
  for (const enemy of enemiesOf(id)) {
    const profile = { ...weaponOf(enemy), charge: profileOf(enemy).charge };
    const key = JSON.stringify(profile);
    threats.set(key, { ...profile, others: [...(threats.get(key)?.others ?? []), enemy] });
  }
  return [...threats.values()];
}

/** @param {Trial} trial @returns {Job} */
export function shadingJob({ id: source, at }) {
  const mates = asking.isHeld ? [] : (outcome() ?? []).filter(({ id }) => id !== source);
  // The model itself stays where it stands, so that the server keeps what it has found.
  const [x, y] = modelOf(source)?.at ?? [];
  const aloft = hasTag(source, "airborne")
    ? [{ id: source, at: [x, y, altitude.value() ?? at[2]] }]
    : [];
  const moved = [...mates, ...aloft];
  return {
    period: 60,
    async run(asker) {
      const body = {
        source,
        ...weaponOf(source),
        threats: threatsTo(source),
        place: placeOf(moved),
      };
      const found = await foundRound(asker, body, at.slice(0, 2));
      const areas = Object.entries(LOOKS).map(([key, look]) => ({ ...look, rings: found[key] }));
      return {
        words: [say.heading("Shaded round it, if all may turn"), say.key({ areas })],
        drawn: [{ plan: { areas, circle: { at, radius: RADIUS } } }],
      };
    },
  };
}

/** More is fetched than is shown, and before it is needed, so the shading seldom waits.
 * @param {Asker} asker @param {object} body @param {number[]} around */
async function foundRound(asker, body, around) {
  const key = JSON.stringify([tableNow(), body]);
  const away = () => (kept?.key === key ? distance(kept.around, around) : Infinity);
  async function renew() {
    kept = {
      key,
      around,
      found: await asker.shading({ ...body, around, radius: RADIUS + MARGIN }),
    };
  }
  if (away() > MARGIN) await coming;
  if (away() > MARGIN) await renew();
  else if (away() > MARGIN / 2)
    coming ??= renew()
      .catch(() => {}) // It is asked for again when it is needed.
      .finally(() => (coming = null));
  return /** @type {Answer} */ (kept?.found);
}
