// What the panel may offer: the scene's schema, and the words that the table's game reads.
import { call } from "../../shell/api.js";
import { state } from "../../shell/state.js";

/** @typedef {Record<string, any>} Schema */

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {string} measured_in
 * @property {Record<string, string>} tags With the help of each, as are the next two.
 * @property {Record<string, string>} traits
 * @property {Record<string, string>} markers
 */

/** @type {Record<string, Schema>} */
export let forms = {};
/** @type {Game[]} */
export let games = [];

export async function fetchVocabulary() {
  const [schemas, listed] = await Promise.all([call("GET", "/schema"), call("GET", "/games")]);
  [forms, games] = [schemas.scene.$defs, listed.games];
}

export const game = () => games.find(({ name }) => name === state.scene.game) ?? games[0];

/**
 * What a value is, if it is not null.
 * @param {Schema} node
 * @returns {Schema}
 */
export function plain(node) {
  if (node.anyOf) return plain(node.anyOf[0]);
  return node.$ref ? forms[node.$ref.split("/").at(-1)] : node;
}

/** The traits that are geometry, and so hold in every game. */
export const COMMON_TRAITS = {
  transparent: "It stops models but not sight, as glass does.",
  passable: "It stops sight but not models, as a curtain does.",
};

/** @type {Record<string, string>} */
export const KINDS = {
  hard: "Walls, rocks and containers.",
  soft: "Hedges, fences and wooden crates.",
  building: "Anything with floors.",
  hill: "Anything that models walk up: slopes, stairs and ramps.",
  ruins: "Ruins, rubble and rocky ground.",
  woods: "Forest and jungle.",
  water: "Streams and ponds.",
  smoke: "A cloud, which stops no model.",
};

/** @type {Record<string, string>} By key, for the fields whose names do not say enough. */
export const HELP = {
  level: "How thick the smoke is: what it takes off a shot through it, in games that count that.",
  eye: "The height that it sees from. By default, nine tenths of its own.",
  size: "Its Size in the game's profile. A trooper is 2.",
  arc: "The degrees that it can shoot within, if not the game's usual.",
  propulsion: "It makes the model a vehicle.",
  aboard: "The name of the transport that it rides in.",
  parapet: "The height of a low wall round the top.",
  sill: "From the floor to its lower edge.",
  slope: "In degrees. Leave it empty for a wide, flat top.",
  spacing: "From one tree to the next.",
  seed: "Another number plants them differently.",
  up: "The file's axis that points up. Change it if the mesh lies on its side.",
  front: "The file's axis that it faces along.",
};
