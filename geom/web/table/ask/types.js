// The shapes that the asking modules share. Lengths are inches.
/** @import { Marks } from "../../viewer/types.js" */

/** @typedef {"model" | "spot" | "unit" | "side" | "region" | "edge"} EndKind */
/** @typedef {{kind: EndKind, name: string, xy?: number[], near?: number | null}} End */
/** @typedef {{code: string, text: string, section?: string}} Remark A reason or a warning. */
/** @typedef {Record<string, any>} Answer As docs/questions.md describes it. */
/** @typedef {{ask: string} & Record<string, unknown>} Question */
/** @typedef {{at: number[], text: string, colour: string, of: string | null}} Label */
/** @typedef {Node | string | null | false} Words */

/**
 * @typedef {object} Game As `GET /games` gives it.
 * @property {string} name
 * @property {string} title
 * @property {string} measured_in
 * @property {string[]} levels
 * @property {string[]} questions
 * @property {{properties?: Record<string, any>}} options
 */

/**
 * @typedef {object} PlanMarks
 * @property {{points: number[][], colour: string, dashed: boolean, weight: number}[]} [strokes]
 * @property {{at: number[], colour: string, cross: boolean}[]} [stops]
 * @property {{corners: number[][], colour: string, dashed: boolean}[]} [outlines]
 * @property {{id: string, colour: string}[]} [lit]
 * @property {Label[]} [labels]
 * @property {Drape | null} [drape]
 * @property {{name: string, colour: string, dashed: boolean}[]} [legend]
 */

/**
 * @typedef {object} Drape
 * @property {number} cell
 * @property {number[]} places x, y and z of each, end to end.
 * @property {number[]} classes Each is an index of `legend`.
 * @property {{name: string, colour: string}[]} legend
 */

/** @typedef {{plan?: PlanMarks, "3d"?: Marks, question?: Question}} Drawn */
/** @typedef {Drawn & {heading: string, answer: Answer, answers: Answer[], side?: string | null}} Marked */
/** @typedef {{words: Words[], drawn?: Drawn[]}} Finding What is shown for one job. */

/**
 * @typedef {object} Extras
 * @property {string[]} [parts] As `POST /marks` takes them.
 * @property {Question[]} [also] More to be answered from the same state of the table.
 * @property {number} [near] The height of the floor that a drape is for, if none is chosen.
 */

/**
 * @typedef {object} Asker Asks about the table as it is, with any model in hand where it is held.
 * @property {(question: Question, extras?: Extras) => Promise<Marked>} marks
 * @property {(...questions: Question[]) => Promise<Answer[]>} answers One may hold an `error`.
 * @property {() => Promise<Answer>} survey
 */

/**
 * @typedef {object} Job One kind of request, and how to show its answer.
 * @property {(asker: Asker) => Promise<Finding>} run
 * @property {boolean} [isStill] Whether its answer is the same wherever the pointer goes.
 * @property {number} [patience] Milliseconds that the pointer must be still before it is asked.
 * @property {boolean} [isMinor] Whether it rests between requests, to leave time for the main job.
 */

/**
 * @typedef {object} EndChoice
 * @property {string} label
 * @property {EndKind[]} kinds
 * @property {string} [none] What choosing nothing means, if the tool starts with that.
 */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} title
 * @property {string} needs The question that the game must have a rule for.
 * @property {EndChoice} [source]
 * @property {EndChoice} [target]
 * @property {HTMLElement[]} inputs
 * @property {() => string} hint What to do next.
 * @property {() => Record<string, Job>} jobs
 */

export {};
