// The shapes that the asking modules share. Lengths are inches.
/** @import { Marks } from "../../viewer/types.js" */

/** @typedef {"model" | "spot" | "unit" | "side" | "region" | "edge"} EndKind */
/** @typedef {{kind: EndKind, name: string, xy?: number[], near?: number | null}} End */
/** @typedef {{code: string, text: string, section?: string}} Remark A reason or a warning. */
/** @typedef {Record<string, any>} Answer As docs/questions.md describes it. */
/** @typedef {{ask: string} & Record<string, unknown>} Question */
/** @typedef {{at: number[], text: string, colour: string, of: string | null}} Label */
/** @typedef {Node | string | null | undefined | false} Words */
/** @typedef {"shoot" | "charge" | "fight"} Aspect */
/** @typedef {{id: string, at: number[], isInWall?: boolean}} Trial A model, and the place where it is tried. */
/** @typedef {{at?: number[], id: string | null, door?: string | null}} Pointed */
/** @typedef {{name: string, colour: string, rings: number[][][], look?: string, opacity?: number, inKey?: number}} Area */

/**
 * @typedef {object} Game As `GET /games` gives it.
 * @property {string} name
 * @property {string} title
 * @property {string} measured_in
 * @property {string[]} levels
 * @property {string[]} questions
 * @property {{properties?: Record<string, any>}} options
 * @property {Record<string, string>} tags
 * @property {{allowance: number, actions: number, bands: Record<string, number>}} usual
 * @property {Choices} choices
 */

/**
 * @typedef {object} Choices
 * @property {string[]} moving
 * @property {string[]} deploying
 * @property {Record<string, Answer>} templates
 * @property {string[]} shot_traits
 * @property {string[]} template_traits
 * @property {string[]} melee_traits
 * @property {boolean} melee_reach
 * @property {string[]} [placement]
 */

/**
 * @typedef {object} PlanMarks
 * @property {{points: number[][], colour: string, dashed: boolean, weight: number}[]} [strokes]
 * @property {{at: number[], colour: string, cross: boolean}[]} [stops]
 * @property {{corners: number[][], colour: string, dashed: boolean}[]} [outlines]
 * @property {{id: string, colour: string}[]} [lit]
 * @property {Label[]} [labels]
 * @property {Area[]} [areas]
 * @property {{at: number[], radius: number}} [circle] Outside which those are not shown.
 * @property {{name: string, colour: string, dashed: boolean}[]} [legend]
 */

/** @typedef {{plan?: PlanMarks, "3d"?: Marks, question?: Question, title?: string}} Drawn */
/** @typedef {Drawn & {heading: string, answer: Answer, answers: Answer[], side?: string | null}} Marked */
/** @typedef {{words: Words[], drawn?: Drawn[], outcome?: Arrival[]}} Finding What is shown for one job. */
/** @typedef {{id: string, at: number[], facing?: number}} Arrival Where a model's move ends. */

/**
 * @typedef {object} Extras
 * @property {string[]} [parts] As `POST /marks` takes them.
 * @property {Question[]} [also] More to be answered from the same state of the table.
 * @property {number[]} [side_size]
 */

/**
 * @typedef {object} Asker Asks about the table as it is, with any model of a trial where it is tried.
 * @property {(question: Question) => Question} whole As it is sent.
 * @property {(question: Question, extras?: Extras) => Promise<Marked>} marks
 * @property {(...questions: Question[]) => Promise<Answer[]>} answers One may hold an `error`.
 * @property {(...questions: Question[]) => Promise<Answer[]>} all Fails if any is refused.
 * @property {(body: object) => Promise<Answer>} shading
 * @property {(trooper: object) => Promise<Answer>} survey
 */

/**
 * @typedef {object} Job One kind of request, and how to show its answer.
 * @property {(asker: Asker) => Promise<Finding>} run
 * @property {boolean} [isStill] Whether its answer is the same wherever the pointer goes.
 * @property {number} [patience] Milliseconds that the pointer must be still before it is asked.
 * @property {number} [period] The least milliseconds from one request to the next.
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
 * @property {{element: HTMLElement, update: () => unknown}[]} inputs
 * @property {boolean} [needsInches] Whether it means nothing in a game of cards.
 * @property {(id: string) => boolean} [places] Whether a drag moves that model. With this, none is a trial.
 * @property {boolean} [hasUnits] Whether a whole unit may act.
 * @property {(pointed: Pointed) => void} [tap] In place of picking its source and then its target.
 * @property {(end: End) => boolean} [isTarget] Whether pointing at it makes it the target.
 * @property {() => string} hint What to do next.
 * @property {() => Record<string, Job>} jobs
 */

export {};
