// What the palette offers: each piece as a scene file has it, and a small drawing of it.

/**
 * @typedef {object} Tile
 * @property {string} name
 * @property {string} colour Of its drawing.
 * @property {string} shape A filled path, in a square of 32.
 * @property {string} [lines] A path drawn over that.
 */
/** @typedef {Tile & {size: number[], fields: Record<string, unknown>}} Entry With its size in plan. */

const [STONE, PLASTER, RUBBLE, TIMBER] = ["#a9b0b5", "#d3bfa2", "#978b7b", "#a8814f"];
const straight = (/** @type {number} */ length) => [
  [-length / 2, 0],
  [length / 2, 0],
];
const blob = (/** @type {number} */ size) =>
  [
    [-1, -0.3],
    [-0.4, -0.8],
    [0.6, -0.7],
    [1, 0.1],
    [0.4, 0.8],
    [-0.7, 0.6],
  ].map((point) => point.map((value) => value * size));

/** @type {Record<string, Entry[]>} */
export const TERRAIN = {
  Structures: [
    {
      name: "Building",
      size: [6, 5],
      colour: PLASTER,
      shape: "M5 28V5h4v2h5V5h4v2h5V5h4v23Z",
      lines: "M14 28v-7h4v7M9 12h3v3H9ZM20 12h3v3h-3Z",
      fields: {
        building: {
          size: [6, 5],
          floors: 2,
          parapet: 0.5,
          doors: [{ at: [0, -2.5] }],
          windows: [
            { at: [-3, 0] },
            { at: [3, -1] },
            { at: [0, 2.5] },
            { at: [0, -2.5], floor: 2 },
            { at: [0, 2.5], floor: 2 },
          ],
          hatches: [{ at: [-1.5, 1] }, { at: [1.5, 1], floor: 2 }],
        },
      },
    },
    {
      name: "Ruin",
      size: [6, 5],
      colour: RUBBLE,
      shape: "M4 28V4h7v5h5v7h5v7h7v5Z",
      lines: "M8 13h3v3H8ZM12 28v-6h4v6",
      fields: {
        ruin: { size: [6, 5], doors: [{ at: [-1, -2.5] }], windows: [{ at: [-3, -0.5] }] },
      },
    },
    {
      name: "Wall",
      size: [6, 0.4],
      colour: STONE,
      shape: "M2 14h28v12H2Z",
      lines: "M2 20h28M11 14v6M21 14v6M7 20v6M16 20v6M25 20v6",
      fields: { wall: { path: straight(6), height: 1, thickness: 0.4 } },
    },
    {
      name: "Box",
      size: [5, 2.5],
      colour: STONE,
      shape: "M3 14l7-6h19v12l-7 6H3Z",
      lines: "M3 14h19v12M22 14l7-6",
      fields: { box: [5, 2.5, 3] },
    },
    {
      name: "Cylinder",
      size: [3, 3],
      colour: STONE,
      shape: "M8 8a8 3.5 0 0 1 16 0v16a8 3.5 0 0 1-16 0Z",
      lines: "M8 8a8 3.5 0 0 0 16 0",
      fields: { cylinder: { diameter: 3, height: 4 } },
    },
    {
      name: "Stairs",
      size: [4, 2],
      colour: PLASTER,
      shape: "M4 27v-5h6v-5h6v-5h6V7h6v20Z",
      fields: { stairs: { path: straight(4), height: 3 } },
    },
    {
      name: "Ramp",
      size: [6, 2],
      colour: PLASTER,
      shape: "M2 26 29 11v15Z",
      fields: { ramp: { path: straight(6), height: 3 } },
    },
    {
      name: "Bridge",
      size: [10, 3],
      colour: STONE,
      shape: "M1 25l8-12h14l8 12h-9a6 7 0 0 0-12 0Z",
      fields: { bridge: { path: straight(10), parapet: 0.5 } },
    },
  ],
  Ground: [
    {
      name: "Hill",
      size: [13, 12],
      colour: "#8e9666",
      shape: "M1 26C7 24 7 12 13 12h6c6 0 6 12 12 14Z",
      fields: { hill: { size: [13, 12], height: 1, slope: 30 } },
    },
    {
      name: "Trees",
      size: [8, 6],
      colour: "#5a9163",
      shape: "M11 4l8 18h-6v6H9v-6H3ZM24 10l6 13h-4v5h-3v-5h-4Z",
      fields: { trees: { size: [8, 6] } },
    },
    {
      name: "Hedge",
      size: [6, 0.6],
      colour: "#6b9a5b",
      shape: "M3 26v-8a4 4 0 0 1 8-2a5 5 0 0 1 10 0a4 4 0 0 1 8 2v8Z",
      fields: { kind: "soft", wall: { path: straight(6), height: 1, thickness: 0.6 } },
    },
    {
      name: "Rock",
      size: [4, 3.2],
      colour: STONE,
      shape: "M3 26l4-12 9-7 9 5 4 14Z",
      lines: "M16 7l2 10-5 9M18 17l7-5",
      fields: { prism: { outline: blob(2), height: 2 } },
    },
    {
      name: "Crate",
      size: [1, 1],
      colour: TIMBER,
      shape: "M8 10h16v16H8Z",
      lines: "M8 10l16 16M24 10 8 26",
      fields: { kind: "soft", box: [1, 1, 1] },
    },
    {
      name: "Rubble",
      size: [6, 4.8],
      colour: RUBBLE,
      shape: "M2 26l3-6 6 1 1 5ZM14 26l2-9 7-2 3 11ZM8 16l2-4 4 2-2 3ZM27 26l1-4 3 4Z",
      fields: { kind: "ruins", area: { outline: blob(3), height: 0.5 } },
    },
    {
      name: "Water",
      size: [8, 6.4],
      colour: "#3f84a8",
      shape: "M2 19c0-8 11-6 16-8s12 1 12 7-7 8-14 8S2 25 2 19Z",
      lines: "M9 19q2-2 4 0t4 0 4 0",
      fields: { kind: "water", area: { outline: blob(4), height: 0.05 } },
    },
    {
      name: "Smoke",
      size: [4, 4],
      colour: "#d9dce0",
      shape: "M9 25a5 5 0 0 1-1-10a8 8 0 0 1 15-2a6 6 0 0 1 0 12Z",
      fields: { kind: "smoke", level: 2, cylinder: { diameter: 4, height: 3 } },
    },
  ],
};

export const TROOPER = {
  name: "model",
  shape:
    "M7 27a9 2.5 0 0 1 5-2l1-7h-2v-7h10v1h7v2h-7v4h-2l1 7a9 2.5 0 0 1 5 2a9 2.5 0 0 1-18 0ZM13 7a3 3 0 0 1 6 0a3 3 0 0 1-6 0Z",
};
const SMALL_TROOPER = "a2.2 2.2 0 0 1 4.4 0a2.2 2.2 0 0 1-4.4 0m-1.3 3h7v7h-1.5v6h-4v-6h-1.5Z";
export const SQUAD = {
  name: "squad",
  shape: ["4 11", "13.8 7", "23.6 11"].map((head) => `M${head}${SMALL_TROOPER}`).join(""),
};
export const VEHICLE = {
  name: "vehicle",
  shape: "M6 26a4 4 0 0 1 0-8h3l2-6h9v2h10v2H21v2h5a4 4 0 0 1 0 8Z",
  lines: "M7 22h18",
  fields: { base: { rect: [4.5, 2.5] }, height: 2, size: 4, propulsion: "tracked" },
};
export const ZONE = { name: "zone", shape: "M4 5v23h24V5ZM5.5 6.5h21V19h-21Z" };
export const OBJECTIVE = {
  name: "Objective",
  size: [1.6, 1.6],
  colour: "#f0c05a",
  shape: "M9 28V4h2l15 6-15 6v12Z",
  fields: { kind: "objective", circle: { diameter: "40mm" } },
};
