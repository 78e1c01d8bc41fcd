// Whom a model may shoot, charge and fight. Each name is a button for the whole ruling.
import { isGuessed, weaponOf } from "./profile.js";
import { ALL_ROUND } from "./attacks.js";
import { chargeOf, mayStrike } from "./close-combat.js";
import {
  asking,
  choose,
  enemiesOf,
  hasRuleFor,
  isOnCards,
  modelEnd,
  modelOf,
  supposedOf,
} from "./question.js";
import * as say from "./words.js";

/** @import { Answer, Aspect, Job } from "./types.js" */

const SHOT = { colour: "#8df3ff", dashed: false };
const CHARGE = { colour: "#ff5fd2", dashed: false };
const MOST_LABELS = 12;

/** @type {(id: string, aspect: Aspect, label?: string, look?: string) => HTMLElement} */
const pickFor = (id, aspect, label = id, look = "link") =>
  say.button(label, look, () => choose({ target: modelEnd(id), isPinned: true, aspect }));

/** @param {string} id @param {{colour: string, dashed: boolean}} pen */
const ring = (id, pen) => ({ corners: modelOf(id)?.rings[0] ?? [], ...pen });

/** @param {string} source @returns {Job} */
export function shotsJob(source) {
  const { trial, isHeld } = asking;
  const [others, weapon] = [enemiesOf(source), weaponOf(source)];
  const positions = [(supposedOf(source) ?? modelOf(source))?.at];
  const fields = ["allowed", "priority", "modifier", "distance"];
  const question = { ask: "shot_at", source, others, positions, ...weapon, fields };
  return {
    async run(asker) {
      if (!others.length) return { words: [say.note("There is no enemy on the table.")] };
      // In hand, it has no facing yet.
      const [turned, now = turned] = await asker.all(
        { ...question, arc: ALL_ROUND },
        ...(isHeld ? [] : [question]),
      );
      const shots = others
        .map((id, i) => ({
          id,
          ...cell(now.allowed[0][i] ? now : turned, i),
          mustTurn: !now.allowed[0][i],
        }))
        .filter((each) => each.allowed)
        .sort((a, b) => a.distance - b.distance);
      const [picks, barred] = [true, false].map((is) =>
        shots.filter((each) => each.priority === is),
      );
      const rows = picks.map(({ id, distance, modifier, mustTurn }) => [
        pickFor(id, "shoot"),
        say.distance(distance),
        `${say.signed(modifier)}${mustTurn ? ", once turned" : ""}`,
      ]);
      const words = [
        say.heading(
          `${source} may shoot${rows.length ? (isHeld ? ", once turned" : "") : " nobody"}`,
          trial,
        ),
        say.table(["Target", "Range", "To hit"], rows),
        barred.length > 0 && say.note(`Priority forbids ${say.few(barred.map(({ id }) => id))}.`),
        !trial &&
          isGuessed(source) &&
          say.note("These assume a trooper's move and range. Type its own under Profile."),
      ];
      const labels = picks.slice(0, isOnCards() ? 0 : MOST_LABELS).map(({ id, modifier }) => {
        return {
          at: modelOf(id)?.at ?? [],
          text: say.signed(modifier),
          of: null,
          ...SHOT,
        };
      });
      const plan = { outlines: picks.map(({ id }) => ring(id, SHOT)), labels };
      const lit = picks.map(({ id }) => ({ id, role: "allowed" }));
      return {
        words,
        drawn: [
          { plan, "3d": { lit }, question: asker.whole({ ask: "targets", source, ...weapon }) },
        ],
      };
    },
  };
}

/** One enemy's part of an answer to `shot_at`. @param {Answer} answer @param {number} i */
const cell = ({ allowed, priority, modifier, distance }, i) => ({
  allowed: allowed[0][i],
  priority: priority[0][i],
  modifier: modifier[0][i],
  distance: distance[0][i],
});

/** @param {string} source @returns {Job} */
export function closeCombatJob(source) {
  const enemies = enemiesOf(source);
  return {
    async run(asker) {
      if (!hasRuleFor("charge") || !enemies.length) return { words: [] };
      const blows = hasRuleFor("melee")
        ? await asker.all(...enemies.map((id) => mayStrike(source, id)))
        : [];
      const fought = enemies.filter((_, i) => blows[i]?.allowed);
      const others = enemies.filter((id) => !fought.includes(id));
      const charges = await asker.all(
        ...others.map((id) => ({ ...chargeOf(source, id), fields: ["legal"] })),
      );
      const charged = others.filter((_, i) => charges[i].legal);
      const costs = await asker.all(
        ...charged.map((id) => ({ ...chargeOf(source, id), fields: ["cost"] })),
      );
      const rows = charged.map((id, i) => [pickFor(id, "charge"), say.inches(costs[i].cost)]);
      const words = [
        fought.length > 0 &&
          say.row(...fought.map((id) => pickFor(id, "fight", `Fight ${id}`, "primary"))),
        say.heading(`It may charge${rows.length ? "" : " nobody"}`),
        say.table(["Target", "Cost"], rows),
      ];
      return {
        words,
        drawn: [{ plan: { outlines: [...fought, ...charged].map((id) => ring(id, CHARGE)) } }],
      };
    },
  };
}
