// What /plan sends, as docs/service.md describes it. Lengths are in inches.

/** @typedef {number[]} Point x and y, and sometimes z. */
/** @typedef {Point[][]} Rings */
/** @typedef {{rings: Rings, fill: string | null, stroke: string | null, opacity?: number, dashed: boolean}} Shape */
/** @typedef {{id: string, kind: string, traits: string[], title: string, size: number[], on_floor: boolean, solid: string | null, at: Point, rotation: number, bounds: Point[], box: Point[], outline: Rings, shapes: Shape[]}} Piece */
/** @typedef {Shape & {id: string, piece: string, kind: string, open: boolean, z: number}} Opening */
/** @typedef {{id: string, kind: string | null, side: string | null, rings: Rings, colour: string}} Region */
/** @typedef {{id: string, side: string | null, unit: string | null, at: Point, facing: number, height: number, rings: Rings, nose: Rings, colour: string, on_floor: boolean}} Model */

/**
 * @typedef {object} Plan
 * @property {number[]} size
 * @property {string | null} mat
 * @property {number[]} floors
 * @property {Piece[]} pieces
 * @property {Opening[]} openings
 * @property {Region[]} regions
 * @property {Model[]} models
 */

export {};
