// The choice between a model's attacks on another, and the whole ruling on its shot.
import { byId, el } from "../shell/dom.js";
import { removal, turnToFace } from "./deeds.js";
import { chargeOf, charging, fighting, mayStrike } from "./close-combat.js";
import { weaponOf } from "./profile.js";
import { actorsOf, asking, choose, hasRuleFor, isFriend, isOnCards, modelOf } from "./question.js";
import * as say from "./words.js";

/** @import { Answer, Asker, Aspect, Finding, Job, Question } from "./types.js" */

export const ALL_ROUND = 360; // The arc of a model that turns first.
const SIDE_HEIGHT = 190; // Pixels.

/** @type {(source: string, target: string) => Question[]} */
export const shotOf = (source, target) => [
  { ask: "shot", source, target, ...weaponOf(source) },
  { ask: "targets", source, ...weaponOf(source), fields: ["targets", "priority", "reasons"] },
];

/** @type {(source: string, target: string, targets: Answer) => boolean} */
export const lacksPriority = (source, target, { targets = [], priority }) =>
  !isFriend(source, target) && targets.includes(target) && !priority.includes(target);

/** @param {string} source @param {string} target @returns {Record<string, Job>} */
export function attackJobs(source, target) {
  const { trial, aspect: chosen } = asking;
  const isOnFoot = !trial && !!modelOf(source);
  const hasChoice = isOnFoot && hasRuleFor("charge") && hasRuleFor("melee");
  /** @type {(asker: Asker) => Promise<Aspect>} */
  async function aspectOf(asker) {
    if (!hasChoice || chosen) return (hasChoice && chosen) || "shoot";
    const [blow] = await asker.answers(mayStrike(source, target));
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
      deeds: say.fixed(
        say.row(isOnFoot && !isOnCards() && turnToFace(source, target), removal(target)),
      ),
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
    mayStrike(source, target),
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

/** A shot or a range that is refused leaves the sight ruling standing.
 * @param {Asker} asker @param {string} source @param {string} target @returns {Promise<Finding>} */
async function shooting(asker, source, target) {
  const { trial, isHeld } = asking;
  const [actors, own] = [isHeld ? [] : actorsOf(source), shotOf(source, target)];
  const ofActor = (/** @type {string} */ id) => {
    const [shot, targets] = shotOf(id, target);
    return [shot, targets, { ...shot, arc: ALL_ROUND, fields: ["allowed", "modifier"] }];
  };
  const also = [
    { ask: "range", source, target, fields: ["distance"] },
    ...(isHeld ? own : actors.flatMap(ofActor)),
  ];
  const marked = await asker.marks({ ask: "sight", source, target }, { also });
  const [seen, [measured, ...shots]] = [marked.answer, marked.answers];
  const [shot, targets, turned = shot] = shots;
  const isOutranked = turned.allowed && lacksPriority(source, target, targets);
  const band = shot.range_band && shot.range_band !== "weapon" ? say.spaced(shot.range_band) : "";
  const why = isOutranked
    ? `priority goes to ${say.few(targets.priority)}`
    : shot.allowed
      ? say.terms(shot.modifiers)
      : turned.allowed
        ? "it must turn first"
        : "";
  const verdict = say.permission("shoot", shot.allowed && !isOutranked, why);
  const modifier = shot.error ? seen.modifier : shot.modifier;
  const unit = actors.map((id, i) => {
    const [now, picks, later] = shots.slice(3 * i);
    if (!later.allowed || lacksPriority(id, target, picks)) return [id, "may not shoot"];
    return [
      id,
      now.allowed ? say.signed(now.modifier) : `${say.signed(later.modifier)}, once turned`,
    ];
  });
  const words = [
    say.heading(`${source} → ${target}`, trial),
    shot.error ? say.refusal(shot.error) : verdict,
    say.figures(
      [seen.level, "sight", say.toneOf(seen.level)],
      [seen.visible || shot.allowed ? say.signed(modifier) : "–", "to hit"],
      [measured.error ? "–" : say.distance(measured.distance), `${band} range`.trim()],
    ),
    say.reasons(isOutranked ? targets : {}, shot, seen),
    seen.blockers.length > 0 && say.note(`In the way: ${seen.blockers.join(", ")}.`),
    unit.length > 1 && say.table(["Of its unit", "To hit"], unit),
    say.key(marked.plan),
  ];
  const title = `${source} at ${target}. ${verdict.textContent}`;
  return {
    words,
    drawn: [...(shot.error ? [] : [{ question: asker.whole(own[0]), title }]), marked],
  };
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
