// The data that data.py and rulings.py write. Lengths are inches, z is up, and colours are #rrggbb.

/** @typedef {number[]} Point x, y and z. */

/**
 * @typedef {object} Mesh
 * @property {number[]} points x, y and z of each, end to end.
 * @property {number[]} triangles Three indices of points for each, end to end.
 */

/**
 * @typedef {object} Part One placing of a mesh.
 * @property {string | null} id The piece or model that it is part of.
 * @property {number} mesh An index of the table's meshes.
 * @property {number[]} frame Where the mesh's x, y and z axes point, and then where its origin is.
 * @property {string} colour
 * @property {number} opacity
 * @property {"terrain" | "stand-in" | "model" | "space" | "body" | "paint"} look See `Look` in meshes.py.
 */

/**
 * @typedef {object} Model
 * @property {string} id
 * @property {string} name Its id, with any control code spelt out.
 * @property {string | null} label Its name; or in a crowd, its unit's, on one model of each.
 * @property {string} colour Its side's.
 * @property {Point} foot
 * @property {number} height
 * @property {Point[]} ring A closed line round its base.
 */

/** @typedef {{colour: string, dashed: boolean, meaning: string, weight: number}} Style */
/** @typedef {{name: string, colour: string}} Swatch */
/** @typedef {{points: Point[], role: string}} Stroke */
/** @typedef {{at: Point, text: string, role: string, of: string | null}} Label */

/**
 * @typedef {object} Marks What is drawn over the table for a ruling. A role is a key of `styles`.
 * @property {Stroke[]} [strokes]
 * @property {{at: Point, role: string}[]} [stops]
 * @property {{mesh: Mesh, colour: string, opacity: number}[]} [sheets] Shaded areas and cells.
 * @property {{id: string, role: string}[]} [lit]
 * @property {Label[]} [labels]
 * @property {string[]} [ends] The ids of the source and the target, if they are models.
 * @property {string[]} [ghosts] The ids of the pieces and models that do not block.
 * @property {{id: string, above: number}[]} [cuts] Pieces that are translucent above a height.
 */

/**
 * @typedef {object} Table
 * @property {number[]} size Along x and y.
 * @property {string | null} mat The address of a picture, which may be a data URL.
 * @property {{backdrop: string, ink: string, mat: string, ghost: string, edge: string}} colours
 * @property {Point} sun The direction towards it.
 * @property {Record<string, Style>} styles
 * @property {Mesh[]} meshes
 * @property {Part[]} parts
 * @property {Model[]} models Those on the table, so no passenger.
 * @property {Label[]} labels Those that are always shown, besides the ids of models.
 * @property {Swatch[]} key What its looks mean, for a legend.
 */

/**
 * @typedef {object} Ruling
 * @property {string} heading
 * @property {string[]} facts
 * @property {{text: string, section: string}[]} reasons
 * @property {string[]} warnings
 * @property {Marks} marks
 * @property {{role: string, name: string}[]} key The roles that a legend should explain.
 * @property {Swatch[]} [swatches] The shades of its cells.
 * @property {(string | null)[]} [pair] The source and target of the one that a page opens with.
 * @property {Point[]} [extent] What a view of it should hold, if that is not just its lines.
 */

export {};
