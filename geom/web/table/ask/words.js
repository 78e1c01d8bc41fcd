// The parts that a ruling is written in. Every text from a scene or an answer stays text.
import { coordinates, game } from "./question.js";
import { el } from "../shell/dom.js";
/** @import { Answer, PlanMarks, Remark } from "./types.js" */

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

/** @param {string} text @param {{id: string, at: number[]} | null} [drag] What the answer supposes. */
export function heading(text, drag) {
  const where = drag && ` with ${drag.id} at ${coordinates(drag.at.slice(0, 2))}`;
  return el("h3", {}, text, where && el("small", {}, where));
}

/** @type {(text: string) => HTMLElement} */
export const note = (text) => el("p", { className: "note" }, text);

/** @type {(error: {message: string}) => HTMLElement} */
export const refusal = ({ message }) => el("p", { className: "error", role: "alert" }, message);

/** @type {(isYes: boolean, text: string) => HTMLElement} */
export const verdict = (isYes, text) =>
  el("p", { className: `verdict ${isYes ? "good" : "bad"}` }, text);

/** What stands out. @param {...[value: string, name: string, tone?: Tone]} each */
export function figures(...each) {
  const cells = each.map(([value, name, tone = "plain"]) =>
    el("div", { className: tone }, el("b", {}, value), " ", el("span", {}, name)),
  );
  return el("div", { className: "figures" }, ...cells);
}

/** A figure. @type {(isYes: boolean, name: string) => [string, string, Tone]} */
export const yesOrNo = (isYes, name) => (isYes ? ["yes", name, "good"] : ["no", name, "bad"]);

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

/** @param {string[]} names @param {string[][]} rows */
export function table(names, rows) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  const body = el("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return rows.length ? el("table", {}, el("thead", {}, row("th", names)), body) : null;
}

/** What the colours of some marks mean. @param {PlanMarks} [marks] */
export function key({ legend = [], drape } = {}) {
  /** @type {(name: string, border: string, look?: string) => HTMLElement} */
  const entry = (name, border, look) => {
    const sample = el("i", { class: look });
    sample.style.borderTop = border;
    return el("li", {}, sample, name);
  };
  return el(
    "ul",
    { className: "key", ariaLabel: "Key" },
    ...legend.map(({ name, colour, dashed }) =>
      entry(name, `3px ${dashed ? "dashed" : "solid"} ${colour}`),
    ),
    ...(drape?.legend ?? []).map(({ name, colour }) =>
      entry(name, `12px solid ${colour}`, "swatch"),
    ),
  );
}
