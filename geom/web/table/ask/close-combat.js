// The rulings on a charge and on a blow, by a model or by its whole unit.
import { arriving, deed } from "./deeds.js";
import { coherencyOf, dangers, outOfCoherency } from "./moves.js";
import { keeping, keptFor, profileOf, traitsOf } from "./profile.js";
import { distance } from "../plan/frames.js";
import { actorsOf, choose, game, modelOf, placeOf, squadOf, unitNameOf } from "./question.js";
import * as say from "./words.js";

/** @import { Answer, Arrival, Asker, Finding, Marked, Question } from "./types.js" */

const UNMOVED = 0.02; // Inches.

/** @param {string} source @param {string} target */
function blowOf(source, target) {
  const { melee_traits: known, melee_reach: hasReach } = game().choices;
  const reach = hasReach ? keptFor(source).reach : undefined;
  return { ask: "melee", source, target, weapon: traitsOf(source, known), reach };
}

/** Asks only whether it is allowed. @type {(source: string, target: string) => Question} */
export const mayStrike = (source, target) => ({ ...blowOf(source, target), fields: ["allowed"] });

/** @type {(source: string, target: string) => Question} */
export const chargeOf = (source, target) => ({
  ask: "charge",
  source,
  target,
  allowance: profileOf(source).charge,
});

/** Each model keeps its last charge, which its blows can then count.
 * @param {(Arrival & {start: number[], target: string})[]} moves */
function charged(moves) {
  const { models = {} } = arriving(moves);
  for (const { id, start, at, target } of moves)
    Object.assign(models[id] ?? {}, keeping(id, "charged", { start, at, target }));
  return { models };
}

/** Where a model charged from, if that was at this foe and it is still where that ended.
 * @param {string} id @param {string} foe */
function chargedFrom(id, foe) {
  const { start, at, target } = keptFor(id).charged ?? {};
  return target === foe && distance(at, modelOf(id)?.at ?? []) < UNMOVED ? start : undefined;
}

/** The picked model charges the target. The rest of a unit follow in turn, at the target's unit.
 * @param {Asker} asker @param {string} source @param {string} target @returns {Promise<Finding>} */
export async function charging(asker, source, target) {
  const actors = actorsOf(source);
  /** @type {Marked[]} */
  const drawn = [];
  /** @type {(Arrival & {start: number[], target: string})[]} */
  const moves = [];
  let fall = 0;
  for (const id of actors) {
    const [place, goal] = [placeOf(moves), id === source ? target : (unitNameOf(target) ?? target)];
    const marked = await asker.marks({ ...chargeOf(id, goal), place });
    const { legal, waypoints, start, pair } = marked.answer;
    if (!legal && id === source) {
      const words = [
        say.heading(`${source} charges ${target}`),
        say.permission("charge", false, ""),
        say.reasons(marked.answer),
      ];
      return { words, drawn: [marked] };
    }
    if (!legal) continue;
    const order = { source: id, allowance: profileOf(id).charge, manner: "charge", place };
    const [made] = await asker.all({
      ask: "move",
      path: waypoints.length ? waypoints : [start],
      ...order,
    });
    fall = Math.max(fall, made.fall_damage);
    moves.push({ id, at: made.path.at(-1), facing: made.facing, start, target: pair[1] });
    drawn.push(id === source ? marked : { ...marked, plan: { ...marked.plan, labels: [] } });
  }
  const [{ answer }] = drawn;
  const [together] = await asker.answers(...coherencyOf(source, placeOf(moves)));
  const left = actors.filter((id) => !moves.some((each) => each.id === id));
  const label = `Make the charge${moves.length > 1 ? `, with ${moves.length} models` : ""}`;
  const words = [
    say.heading(`${source} charges ${target}`),
    say.permission("charge", true, `costs ${say.inches(answer.cost)}`),
    say.row(
      deed(
        label,
        () => charged(moves),
        () => choose({ aspect: "fight" }),
        "primary",
      ),
    ),
    left.length > 0 && say.note(`These may not join it: ${say.few(left)}.`),
    ...dangers({
      fall_damage: fall,
      dangerous: [...new Set(drawn.flatMap((each) => each.answer.dangerous))],
    }),
    ...outOfCoherency(together),
    say.reasons(answer),
  ];
  return { words, drawn };
}

/** One of the target's unit that a model may strike: the one that it charged, or the target, if so.
 * @param {Asker} asker @param {string} id @param {string} target */
async function foeOf(asker, id, target) {
  const [squad, own] = [squadOf(target), keptFor(id).charged?.target];
  const foes = squad.includes(own) && chargedFrom(id, own) ? [own, ...squad] : squad;
  const blows = await asker.answers(...foes.map((each) => mayStrike(id, each)));
  return foes.find((_, i) => blows[i].allowed) ?? target;
}

/** The page keeps no turns, so a charger's blow is given both with its charge and without.
 * @param {Asker} asker @param {string} source @param {string} target @returns {Promise<Finding>} */
export async function fighting(asker, source, target) {
  const actors = actorsOf(source);
  const foes = [
    target,
    ...(await Promise.all(actors.slice(1).map((id) => foeOf(asker, id, target)))),
  ];
  const [own, ...also] = actors.flatMap((id, i) => [
    { ...blowOf(id, foes[i]), charged_from: chargedFrom(id, foes[i]) },
    blowOf(id, foes[i]),
  ]);
  const marked = await asker.marks(own, { also });
  const blows = [marked.answer, ...marked.answers];
  const [{ allowed, modifier, modifiers, attackers, from_rear: isFromRear }, later] = blows;
  const differs = later.modifier !== modifier;
  /** @type {(first: Answer, later: Answer) => string} */
  const toHit = (first, later) =>
    say.signed(first.modifier) +
    (first.modifier === later.modifier ? "" : `, and later ${say.signed(later.modifier)}`);
  const unit = actors.map((id, i) => [
    foes[i] === target ? id : `${id}, at ${foes[i]}`,
    blows[2 * i].allowed ? toHit(blows[2 * i], blows[2 * i + 1]) : "may not fight",
  ]);
  const words = [
    say.heading(`${source} fights ${target}`),
    say.permission("fight", allowed, allowed ? say.terms(modifiers) : ""),
    allowed &&
      say.figures(
        [say.signed(modifier), differs ? "as it charges" : "to hit"],
        differs && [say.signed(later.modifier), "in later rounds"],
        [String(attackers.length), "can strike it"],
      ),
    allowed && isFromRear && say.note("It strikes from the rear."),
    say.reasons(marked.answer),
    unit.length > 1 && say.table(["Of its unit", "To hit"], unit),
  ];
  return { words, drawn: [marked] };
}
