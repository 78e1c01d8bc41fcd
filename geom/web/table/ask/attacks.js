// The whole ruling on one model's attack on another: its shot, its charge and its blow.
import { byId, el } from "../shell/dom.js";
import { arriving, deed, removal, turnToFace } from "./deeds.js";
import { coherencyOf, dangers, outOfCoherency } from "./moves.js";
import { keptFor, profileOf, traitsOf, weaponOf } from "./profile.js";
import {
  actorsOf,
  asking,
  choose,
  game,
  hasRuleFor,
  isFriend,
  isOnCards,
  modelOf,
} from "./question.js";
import * as say from "./words.js";

/** @import { Answer, Asker, Aspect, Finding, Job, Marked, Question } from "./types.js" */

const SIDE_HEIGHT = 190; // Pixels.

/** @param {string} source @param {string} target */
export function blowOf(source, target) {
  const { melee_traits: known, melee_reach: hasReach } = game().choices;
  const reach = hasReach ? keptFor(source).reach : undefined;
  return { ask: "melee", source, target, weapon: traitsOf(source, known), reach };
}

/** @type {(source: string, target: string) => Question} */
const chargeOf = (source, target) => ({
  ask: "charge",
  source,
  target,
  allowance: profileOf(source).charge,
});

/** @type {(source: string, target: string) => Question[]} */
const shotOf = (source, target) => [
  { ask: "shot", source, target, ...weaponOf(source) },
  { ask: "targets", source, ...weaponOf(source) },
];

/** @type {(source: string, target: string, targets: Answer) => boolean} */
const lacksPriority = (source, target, { targets = [], priority }) =>
  !isFriend(source, target) && targets.includes(target) && !priority.includes(target);

/** @param {string} source @param {string} target @returns {Record<string, Job>} */
export function attackJobs(source, target) {
  const { trial, aspect: chosen } = asking;
  const hasChoice = !trial && hasRuleFor("charge") && hasRuleFor("melee");
  /** @type {(asker: Asker) => Promise<Aspect>} */
  async function aspectOf(asker) {
    if (!hasChoice || chosen) return (hasChoice && chosen) || "shoot";
    const [blow] = await asker.answers({ ...blowOf(source, target), fields: ["allowed"] });
    return blow.allowed ? "fight" : "shoot";
  }
  const rulings = { shoot: shooting, charge: charging, fight: fighting };
  /** @type {Job["run"]} */
  const side = async (asker) =>
    (await aspectOf(asker)) === "shoot" ? sideView(asker, source, target) : { words: [] };
  return {
    ...(hasChoice && {
      choices: { run: async (asker) => choices(asker, source, target, await aspectOf(asker)) },
    }),
    main: { run: async (asker) => rulings[await aspectOf(asker)](asker, source, target) },
    ...(!trial && {
      deeds: say.fixed(say.row(!isOnCards() && turnToFace(source, target), removal(target))),
    }),
    ...(!isOnCards() && { side: { run: side, patience: 150 } }),
  };
}

/** A button for each attack, with its verdict.
 * @param {Asker} asker @param {string} source @param {string} target @param {Aspect} shown */
async function choices(asker, source, target, shown) {
  const [shot, targets, charge, blow] = await asker.answers(
    ...shotOf(source, target),
    { ...chargeOf(source, target), fields: ["legal"] },
    { ...blowOf(source, target), fields: ["allowed"] },
  );
  /** @type {[Aspect, boolean][]} */
  const verdicts = [
    ["shoot", shot.allowed && !lacksPriority(source, target, targets)],
    ["charge", charge.legal],
    ["fight", blow.allowed],
  ];
  const buttons = verdicts.map(([aspect, may]) => {
    const button = say.button(say.capital(aspect), "", () => choose({ aspect, isPinned: true }));
    button.append(
      " ",
      el("small", { className: may ? "good" : "bad" }, may ? "allowed" : "not allowed"),
    );
    return Object.assign(button, { ariaPressed: String(aspect === shown) });
  });
  return { words: [el("div", { className: "switch aspects" }, ...buttons)] };
}

/** @type {(modifiers?: Record<string, number>) => string} */
const terms = (modifiers = {}) =>
  Object.entries(modifiers)
    .map(([name, value]) => `${say.spaced(name)} ${say.signed(value)}`)
    .join(", ");

/** @type {(verb: string, may: boolean, why: string) => HTMLElement} */
const verdict = (verb, may, why) =>
  say.verdict(may, `May ${may ? "" : "not "}${verb}${why && `: ${why}`}`);

/** A shot or a range that is refused leaves the sight ruling standing.
 * @param {Asker} asker @param {string} source @param {string} target @returns {Promise<Finding>} */
async function shooting(asker, source, target) {
  const { trial } = asking;
  const [actors, own] = [trial ? [] : actorsOf(source), shotOf(source, target)];
  const also = [
    { ask: "range", source, target, fields: ["distance"] },
    ...own,
    ...actors.slice(1).flatMap((id) => shotOf(id, target)),
  ];
  const marked = await asker.marks({ ask: "sight", source, target }, { also });
  const [seen, [measured, ...shots]] = [marked.answer, marked.answers];
  const [shot, targets] = shots;
  const isOutranked = shot.allowed && lacksPriority(source, target, targets);
  const band = shot.range_band && shot.range_band !== "weapon" ? say.spaced(shot.range_band) : "";
  const why = isOutranked
    ? `priority goes to ${say.few(targets.priority)}`
    : shot.allowed
      ? terms(shot.modifiers)
      : "";
  const modifier = shot.error ? seen.modifier : shot.modifier;
  const unit = actors.map((id, i) => {
    const may = shots[2 * i].allowed && !lacksPriority(id, target, shots[2 * i + 1]);
    return [id, may ? say.signed(shots[2 * i].modifier) : "may not shoot"];
  });
  const words = [
    say.heading(`${source} → ${target}`, trial),
    say.figures(
      [seen.level, "sight", say.toneOf(seen.level)],
      [seen.visible || shot.allowed ? say.signed(modifier) : "–", "to hit"],
      [measured.error ? "–" : say.distance(measured.distance), `${band} range`.trim()],
    ),
    shot.error ? say.refusal(shot.error) : verdict("shoot", shot.allowed && !isOutranked, why),
    say.reasons(isOutranked ? targets : {}, shot, seen),
    seen.blockers.length > 0 && say.note(`In the way: ${seen.blockers.join(", ")}.`),
    unit.length > 1 && say.table(["Of its unit", "To hit"], unit),
    say.key(marked.plan),
  ];
  const heads = shot.error ? [] : [{ question: asker.whole(own[isOutranked ? 1 : 0]) }];
  return { words, drawn: [...heads, marked] };
}

/** @param {Asker} asker @param {string} source @param {string} target @returns {Promise<Finding>} */
async function sideView(asker, source, target) {
  const size = [Math.max(byId("ruling").clientWidth, 200), SIDE_HEIGHT];
  const { side } = await asker.marks(
    { ask: "sight", source, target },
    { parts: ["side"], side_size: size },
  );
  if (!side) return { words: [] };
  const src = `data:image/svg+xml,${encodeURIComponent(side)}`;
  const picture = el("img", { src, alt: `Side view from ${source} to ${target}` });
  await picture.decode();
  return { words: [picture] };
}

/** The picked model charges the target. The rest of a unit follow in turn, at the target's unit.
 * @param {Asker} asker @param {string} source @param {string} target @returns {Promise<Finding>} */
async function charging(asker, source, target) {
  const actors = actorsOf(source);
  /** @type {Marked[]} */
  const drawn = [];
  /** @type {{id: string, at: number[], facing: number, start: number[]}[]} */
  const moves = [];
  const placed = () => Object.fromEntries(moves.map(({ id, at, facing }) => [id, { at, facing }]));
  const { unit } = modelOf(target) ?? {};
  for (const id of actors) {
    const question = {
      ...chargeOf(id, id === source || !unit || modelOf(unit) ? target : unit),
      place: placed(),
    };
    const marked = await asker.marks(question);
    const { legal, waypoints: path, start } = marked.answer;
    if (legal || id === source) drawn.push(marked);
    if (!legal && id === source) break;
    if (!legal) continue;
    const { allowance, place } = /** @type {Answer} */ (question);
    const [made] = await asker.all({
      ask: "move",
      source: id,
      path: path.length ? path : [start],
      allowance,
      manner: "charge",
      place,
    });
    moves.push({ id, at: made.path.at(-1), facing: made.facing, start });
  }
  const { answer } = drawn[0];
  const [together] = await asker.answers(...(answer.legal ? coherencyOf(source, placed()) : []));
  function made() {
    const each = moves.map(({ id, start }) => [id, { start, end: String(modelOf(id)?.at) }]);
    choose({ aspect: "fight", charges: Object.fromEntries(each) });
  }
  const left = actors.filter((id) => !moves.some((each) => each.id === id));
  const label =
    moves.length > 1 ? `Make the charge, with ${moves.length} models` : "Make the charge";
  const words = [
    say.heading(`${source} charges ${target}`),
    verdict("charge", answer.legal, answer.legal ? `costs ${say.inches(answer.cost)}` : ""),
    answer.legal && say.row(deed(label, () => arriving(moves), made, "primary")),
    answer.legal && left.length > 0 && say.note(`These may not join it: ${say.few(left)}.`),
    ...(answer.legal
      ? dangers({ dangerous: [...new Set(drawn.flatMap((each) => each.answer.dangerous))] })
      : []),
    ...outOfCoherency(together),
    say.reasons(answer),
  ];
  for (const other of drawn.slice(1)) other.plan = { ...other.plan, labels: [] };
  return { words, drawn };
}

/** @param {Asker} asker @param {string} source @param {string} target @returns {Promise<Finding>} */
async function fighting(asker, source, target) {
  const { charges } = asking;
  const chargedFrom = (/** @type {string} */ id) =>
    charges[id]?.end === String(modelOf(id)?.at) ? charges[id].start : undefined;
  const [actors, start] = [actorsOf(source), chargedFrom(source)];
  const [own, ...also] = actors.map((id) => ({
    ...blowOf(id, target),
    charged_from: chargedFrom(id),
  }));
  const marked = await asker.marks(own, { also });
  const { allowed, modifier, modifiers, attackers, from_rear: isFromRear } = marked.answer;
  const unit = [marked.answer, ...marked.answers].map((blow, i) => [
    actors[i],
    blow.allowed ? say.signed(blow.modifier) : "may not fight",
  ]);
  const words = [
    say.heading(`${source} fights ${target}`),
    allowed &&
      say.figures([say.signed(modifier), "to hit"], [String(attackers.length), "can strike it"]),
    verdict("fight", allowed, allowed ? terms(modifiers) : ""),
    allowed && isFromRear && say.note("It strikes from the rear."),
    allowed &&
      start &&
      say.row(say.button("Fight on, without the charge", "", () => choose({ charges: {} }))),
    say.reasons(marked.answer),
    unit.length > 1 && say.table(["Of its unit", "To hit"], unit),
  ];
  return { words, drawn: [marked] };
}
