// Round a model that is tried elsewhere: where it would have a shot, or could be shot or charged.
import { profileOf, weaponOf } from "./profile.js";
import { asking, enemiesOf, hasTag, modelOf, outcome, placeOf } from "./question.js";
import { altitude } from "./routes.js";
import * as say from "./words.js";

/** @import { Job, Trial } from "./types.js" */

const LOOKS = {
  shoots: { name: "it has a shot", colour: "#35d6f0", opacity: 0.36 },
  shot: { name: "it could be shot", colour: "#ff8a3d", look: "hatched" },
  charged: { name: "it could be charged", colour: "#ff5fd2", look: "dotted" },
};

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
    period: 70,
    async run(asker) {
      const body = {
        source,
        around: at.slice(0, 2),
        ...weaponOf(source),
        threats: threatsTo(source),
        place: placeOf(moved),
      };
      const found = await asker.shading(body);
      const plan = {
        areas: Object.entries(LOOKS).map(([key, look]) => ({ ...look, rings: found[key] })),
      };
      return {
        words: [say.heading("Shaded round it, if all may turn"), say.key(plan)],
        drawn: [{ plan }],
      };
    },
  };
}
