// The parts that a ruling is written in. Every text from a scene or an answer stays text.
import { coordinates, game, isOnCards, supposedOf } from "./question.js";
import { el, present, svg } from "../shell/dom.js";
import { paintedAreas } from "./areas.js";
/** @import { Answer, Job, PlanMarks, Remark, Trial, Words } from "./types.js" */

/** @typedef {"good" | "fair" | "poor" | "bad" | "plain"} Tone */

/** @type {(number: number) => string} */
export const signed = (number) => (number > 0 ? `+${number}` : String(number).replace("-", "−"));

/** @type {(share: number) => string} */
export const percent = (share) =>
  share > 0 && share < 0.01 ? "under 1%" : `${Math.round(share * 100)}%`;

/** @type {(length: number) => string} */
export const inches = (length) => `${Number(length.toFixed(2))} in`;

/** In the game's own unit. @type {(length: number) => string} */
export function distance(length) {
  const unit = game().measured_in;
  return `${Number(length.toFixed(2))} ${length === 1 ? unit.replace(/s$/, "") : unit}`;
}

/** @type {(code: string) => string} */
export const spaced = (code) => code.replace(/[-_]/g, " ");

/** @type {(text: string) => string} */
export const capital = (text) => text.replace(/^./, (first) => first.toUpperCase());

/** As the choices of a list. @type {(codes: string[]) => [string, string][]} */
export const named = (codes) => codes.map((code) => [code, capital(spaced(code))]);

/** A list that is cut short if it is long. @type {(names: string[]) => string} */
export const few = (names) =>
  names.length > 6
    ? `${names.slice(0, 5).join(", ")} and ${names.length - 5} more`
    : names.join(", ");

/** A job that asks nothing. @type {(...words: Words[]) => Job} */
export const fixed = (...words) => ({ run: async () => ({ words }), isStill: true });

/** It does nothing in an answer that is out of date, nor at the second click of a double one,
 * which was meant for the button that was there before.
 * @param {string} label @param {string} look Its class. @param {() => unknown} act */
export function button(label, look, act) {
  const element = el("button", { className: look }, label);
  element.onclick = ({ detail }) => {
    if (detail < 2 && !element.closest('[aria-busy="true"]')) act();
  };
  return element;
}

/** Of buttons. @param {...Words} each */
export const row = (...each) =>
  present(each).length ? el("div", { className: "row" }, ...each) : null;

/** @type {(text: string) => HTMLElement} */
export const caution = (text) => el("p", { className: "caution" }, text);

/** @param {string} text @param {Trial | null} [tried] What the answer supposes. */
export function heading(text, tried) {
  const trial = tried && (supposedOf(tried.id) ?? null);
  const where =
    trial &&
    ` with ${trial.id} ${isOnCards() ? "there" : `at ${coordinates(trial.at.slice(0, 2))}`}`;
  return el("h3", {}, text, where && el("small", {}, where));
}

/** @type {(text: string) => HTMLElement} */
export const note = (text) => el("p", { className: "note" }, text);

/** @type {(error: {message: string}) => HTMLElement} */
export const refusal = ({ message }) => el("p", { className: "error", role: "alert" }, message);

/** @type {(isYes: boolean, text: string) => HTMLElement} */
export const verdict = (isYes, text) =>
  el("p", { className: `verdict ${isYes ? "good" : "bad"}` }, text);

/** What stands out. @param {...([value: string, name: string, tone?: Tone] | false)} each */
export function figures(...each) {
  const cells = each
    .filter((figure) => figure !== false)
    .map(([value, name, tone = "plain"]) =>
      el("div", { className: tone }, el("b", {}, value), " ", el("span", {}, name)),
    );
  return el("div", { className: "figures" }, ...cells);
}

/** @type {(level: string) => Tone} */
export function toneOf(level) {
  const { levels } = game();
  const index = levels.indexOf(level);
  return index === levels.length - 1 ? "bad" : index > 1 ? "poor" : index ? "fair" : "good";
}

/** The warnings and the reasons of some answers, each once. @param {...Answer} answers */
export function reasons(...answers) {
  /** @type {(key: string) => Remark[]} */
  const every = (key) => [
    ...new Map(answers.flatMap((each) => each[key] ?? []).map((one) => [one.text, one])).values(),
  ];
  return el(
    "ul",
    { className: "reasons" },
    ...every("warnings").map(({ text }) => el("li", { className: "caution" }, `Warning: ${text}`)),
    ...every("reasons").map(({ text, section }) =>
      el("li", {}, text, " ", el("cite", {}, section ?? "")),
    ),
  );
}

/** @param {string[]} names @param {Words[][]} rows */
export function table(names, rows) {
  /** @type {(tag: "th" | "td", cells: Words[]) => HTMLElement} */
  const line = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  const body = el("tbody", {}, ...rows.map((cells) => line("td", cells)));
  const whole = el("table", {}, el("thead", {}, line("th", names)), body);
  return rows.length ? el("div", { className: "table" }, whole) : null;
}

/** What the colours of some marks mean. @param {PlanMarks} [marks] */
export function key({ legend = [], areas = [] } = {}) {
  const lines = legend.map(({ name, colour, dashed }) => {
    const sample = el("i");
    sample.style.borderTop = `3px ${dashed ? "dashed" : "solid"} ${colour}`;
    return el("li", {}, sample, name);
  });
  const square = [
    [
      [0, 0],
      [20, 0],
      [20, 12],
      [0, 12],
    ],
  ];
  const swatches = areas.map((area) =>
    el(
      "li",
      {},
      svg("svg", { class: "areas" }, ...paintedAreas([{ ...area, rings: square }], "key")),
      area.name,
    ),
  );
  return el("ul", { className: "key", ariaLabel: "Key" }, ...lines, ...swatches);
}

/** @type {(modifiers?: Record<string, number>) => string} */
export const terms = (modifiers = {}) =>
  Object.entries(modifiers)
    .map(([name, value]) => `${spaced(name)} ${signed(value)}`)
    .join(", ");

/** @type {(verb: string, may: boolean, why: string) => HTMLElement} */
export const permission = (verb, may, why) =>
  verdict(may, `May ${may ? "" : "not "}${verb}${why && `: ${why}`}`);
