// What the service sends, as docs/service.md describes it. Lengths are in inches.

/** @typedef {{id: string} & Record<string, any>} Item A piece, model or region, as its file has it. */
/** @typedef {"terrain" | "models" | "regions"} Group */

/**
 * @typedef {object} Scene
 * @property {string} [name]
 * @property {string} [game]
 * @property {(number | string)[]} [table]
 * @property {string} [mat]
 * @property {Item[]} [terrain]
 * @property {Item[]} [models]
 * @property {Item[]} [regions]
 */

/** @typedef {Record<string, any> & {select?: string[]}} Patch With what the page then selects. */
/** @typedef {{scene: string | null, file: string | null, can_save: boolean, can_upload: boolean, started: string, link: string | null}} Session */

/**
 * @typedef {object} Summary
 * @property {number} revision
 * @property {number} [table]
 * @property {boolean} [can_undo]
 * @property {boolean} [can_redo]
 * @property {boolean} [is_saved]
 * @property {boolean} [is_downloaded]
 * @property {boolean} [is_safe] Whether replacing the table would lose nothing.
 * @property {"same" | "changed" | "missing" | null} [on_disk]
 * @property {string | null} [draft_trouble]
 * @property {{id: string, time: number, name: string | null}[]} [drafts]
 */

export {};
