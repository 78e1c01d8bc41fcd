// What /plan and /check send, as docs/service.md describes it. Lengths are in inches.

/** @typedef {number[]} Point x and y, and sometimes z. */
/** @typedef {Point[][]} Rings */
/** @typedef {{rings: Rings, fill: string | null, stroke: string | null, opacity: number, width: number, dashes: number[], dashed: boolean, part: string}} Shape */
/** @typedef {{id: string, title: string, kind: string, traits: string[], on_floor: boolean, solid: string | null, size: number[], floors: number[], at: Point, rotation: number, bounds: Point[], box: Point[], outline: Rings, shapes: Shape[]}} Piece */
/** @typedef {Shape & {id: string, title: string, piece: string, kind: string, open: boolean, z: number, leads: "up" | "down" | null, marks: Shape[]}} Opening */
/** @typedef {Shape & {id: string, kind: string | null, side: string | null, colour: string, z: number | null, card: {location: number, lines: string[]} | null, on_floor: boolean}} Region */
/** @typedef {Shape & {id: string, side: string | null, unit: string | null, at: Point, facing: number, height: number, nose: Rings, marks: Shape[], colour: string, leader: boolean, casualty: boolean, on_floor: boolean}} Model */
/** @typedef {{name: string, side: string | null, colour: string, models: string[], shapes: Shape[]}} Unit */
/** @typedef {{name: string, shapes: Shape[]}} KeyEntry */

/**
 * @typedef {object} Plan
 * @property {number[]} size
 * @property {string | null} mat
 * @property {number[]} floors
 * @property {Piece[]} pieces
 * @property {Opening[]} openings
 * @property {Region[]} regions
 * @property {Model[]} models
 * @property {Unit[]} units
 * @property {KeyEntry[]} key
 */

/** @typedef {{code: string, text: string, id: string | null, says: string, cure?: {label: string, patch: Record<string, any>}}} Warning */

export {};
