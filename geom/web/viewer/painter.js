// Draws a table and a ruling's marks, one pass after another.
import { FINISH, LINE_SHADERS, MESH_SHADERS } from "./shaders.js";
import { along, minus } from "./vectors.js";
import { LineBuffers, MeshBuffers, compile, rgb } from "./webgl.js";
/** @import { Camera } from "./camera.js" */
/** @import { Marks, Mesh, Part, Table } from "./types.js" */
/** @import { Line } from "./webgl.js" */

const UNMOVED = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
const FAR = 1e9;
const ANY_HEIGHT = [-FAR, FAR];
const ANYWHERE = [0, 0, FAR];
const UNDERFOOT = { margin: 0.7, depth: 0.3 }; // Inches.
/** @type {Mesh} */
const SQUARE = { points: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0], triangles: [0, 1, 2, 0, 2, 3] };
const OPACITY = {
  shadow: 0.3,
  cut: 0.3,
  ghost: 0.2,
  ghostModel: 0.4,
  edge: 0.45,
  hiddenModel: 0.45,
  hiddenLine: 0.4,
};
const RADIUS = { stroke: 1.4, ring: 1.6, stop: 4 }; // Pixels.
const LIT_SHARE = 0.7; // Of the colour of a piece that is lit.

export class Painter {
  /** @type {MeshBuffers[]} */
  #meshes = [];
  /** @type {{buffers: MeshBuffers, colour: number[]}[]} */
  #sheets = [];
  /** @type {Map<string | null, number[]>} */
  #lit = new Map();
  /** @type {Map<string | null, number>} */
  #cuts = new Map();
  /** @type {Set<string | null>} The ids of what the ruling is about. */
  #marked = new Set();
  /** @type {Set<string | null>} */
  #ghosts = new Set();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.useMeshes = compile(gl, MESH_SHADERS);
    this.useLines = compile(gl, LINE_SHADERS);
    this.square = new MeshBuffers(gl, SQUARE);
    this.lines = new LineBuffers(gl, []);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
  }

  /** @param {Table} table @param {HTMLImageElement | null} mat */
  load(table, mat) {
    const gl = this.gl;
    this.#meshes.forEach((each) => each.free());
    this.#meshes = table.meshes.map((mesh) => new MeshBuffers(gl, mesh));
    if (mat) gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, mat);
    if (mat) gl.generateMipmap(gl.TEXTURE_2D);
  }

  /** @param {Table} table @param {Marks} marks */
  mark(table, marks) {
    const { sheets = [], lit = [], cuts = [], ends = [], ghosts = [] } = marks;
    this.lines.free();
    this.lines = new LineBuffers(this.gl, linesOf(table, marks));
    this.#sheets.forEach((sheet) => sheet.buffers.free());
    this.#sheets = sheets.map(({ mesh, colour, opacity }) => ({
      buffers: new MeshBuffers(this.gl, mesh),
      colour: [...rgb(colour), opacity],
    }));
    // A model keeps its side's colour unless it is in the way. In other roles it has a ring.
    const models = new Set(table.models.map((model) => model.id));
    const painted = lit.filter(({ id, role }) => role === "blocker" || !models.has(id));
    this.#lit = new Map(painted.map(({ id, role }) => [id, rgb(table.styles[role].colour)]));
    this.#cuts = new Map();
    for (const { id, above } of cuts)
      this.#cuts.set(id, Math.min(above, this.#cuts.get(id) ?? FAR));
    this.#ghosts = new Set(ghosts);
    this.#marked = new Set([...ends, ...painted.map((each) => each.id)]);
  }

  /** @param {Table} table @param {Camera} camera */
  paint(table, camera) {
    const { gl } = this,
      { canvas, eye, lens } = camera;
    const screen = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = screen.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    const [red, green, blue] = rgb(table.colours.backdrop);
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    const view = { eye, lens, axes: camera.axes.flat() };
    this.useLines({ ...view, screen });
    this.useMeshes({ ...view, sun: table.sun, size: table.size, circle: ANYWHERE });
    gl.polygonOffset(1, 1);
    this.#paintTabletop(table);
    this.#paintOpaque(table);
    this.#paintTranslucent(table);
    this.#paintLines();
  }

  /** Its layers lie in one plane, so they go in order with no test of depth. @param {Table} table */
  #paintTabletop({ size: [width, depth], mat, colours, parts }) {
    const gl = this.gl;
    /** @type {(finish: number, colour: number[]) => void} */
    const cover = (finish, colour) => {
      const frame = [width, 0, 0, 0, depth, 0, 0, 0, 1, 0, 0, 0];
      this.useMeshes({ frame, finish: [finish], colour: [...colour, 1], heights: ANY_HEIGHT });
      this.square.drawFaces();
    };
    gl.depthFunc(gl.ALWAYS);
    if (mat) cover(FINISH.tabletop, [1, 1, 1]);
    else cover(FINISH.plain, rgb(colours.mat));
    gl.depthMask(false);
    for (const part of parts) if (part.look === "paint") this.#faces(part, FINISH.plain);
    cover(FINISH.grid, [1, 1, 1]);
    this.#onceEachPixel(1, () => {
      const colour = [...rgb(colours.backdrop), OPACITY.shadow];
      const standing = this.#opaque(parts).filter((part) => part.id !== null);
      for (const part of standing) this.#faces(part, FINISH.shadow, { colour });
    });
  }

  /** Terrain; then a ghost of each model that it hides; then the models. @param {Table} table */
  #paintOpaque({ parts, colours, models: standing }) {
    const gl = this.gl;
    const models = this.#opaque(parts).filter((part) => part.look === "model");
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    for (const part of this.#opaque(parts).filter(isTerrain)) {
      const heights = [-FAR, this.#cuts.get(part.id) ?? FAR];
      this.#faces(part, part.look === "stand-in" ? FINISH.striped : FINISH.shaded, { heights });
      this.#edges(part, [...rgb(colours.edge), OPACITY.edge], heights);
      // A patch of floor stays under each model, or it would seem to float.
      for (const {
        foot: [x, y, z],
        ring,
      } of standing.filter((model) => model.foot[2] > heights[1])) {
        const circle = [x, y, Math.hypot(ring[0][0] - x, ring[0][1] - y) + UNDERFOOT.margin];
        this.#faces(part, FINISH.shaded, { circle, heights: [z - UNDERFOOT.depth, z + 0.02] });
      }
      this.useMeshes({ circle: ANYWHERE });
    }
    gl.depthMask(false);
    gl.depthFunc(gl.GREATER);
    this.#onceEachPixel(2, () => {
      for (const part of models) {
        this.#faces(part, FINISH.plain, { colour: this.#colour(part, OPACITY.hiddenModel) });
      }
    });
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    for (const part of models) this.#faces(part, FINISH.shaded);
  }

  /** @param {Table} table */
  #paintTranslucent({ parts, colours }) {
    for (const { buffers, colour } of this.#sheets) {
      this.gl.depthMask(colour[3] === 1);
      this.useMeshes({ frame: UNMOVED, finish: [FINISH.relief], colour, heights: ANY_HEIGHT });
      buffers.drawFaces();
    }
    this.gl.depthMask(false);
    for (const part of parts) {
      const cut = this.#cuts.get(part.id);
      if (part.look === "space" || (part.look === "body" && this.#marked.has(part.id))) {
        this.#faces(part, FINISH.shaded);
        this.#edges(part, this.#colour(part, OPACITY.edge), ANY_HEIGHT);
      } else if (isThing(part) && this.#ghosts.has(part.id)) {
        const opacity = isTerrain(part) ? OPACITY.ghost : OPACITY.ghostModel;
        this.#faces(part, FINISH.shaded, { colour: this.#colour(part, opacity) });
        if (isTerrain(part)) this.#edges(part, [...rgb(colours.ghost), OPACITY.ghost], ANY_HEIGHT);
      } else if (isTerrain(part) && cut !== undefined) {
        // Only the faces that are towards the camera, or walls behind walls would add up to a fog.
        this.gl.enable(this.gl.CULL_FACE);
        const colour = this.#colour(part, OPACITY.cut);
        this.#faces(part, FINISH.shaded, { colour, heights: [cut, FAR] });
        this.gl.disable(this.gl.CULL_FACE);
        this.#edges(part, [...rgb(colours.edge), OPACITY.edge], [cut, FAR]);
      }
    }
  }

  /** A line shows faintly through whatever is in front of it. */
  #paintLines() {
    const gl = this.gl;
    gl.polygonOffset(0, 0);
    for (const [test, opacity] of [
      [gl.GREATER, OPACITY.hiddenLine],
      [gl.LEQUAL, 1],
    ]) {
      gl.depthFunc(test);
      this.useLines({ opacity: [opacity] });
      this.lines.draw();
    }
  }

  /** @param {Part[]} parts */
  #opaque(parts) {
    return parts.filter((part) => isThing(part) && !this.#ghosts.has(part.id));
  }

  /** So that translucent triangles which overlap are no darker.
   * @param {number} pass A number that no other use has in this frame. @param {() => void} draw */
  #onceEachPixel(pass, draw) {
    this.gl.enable(this.gl.STENCIL_TEST);
    this.gl.stencilFunc(this.gl.NOTEQUAL, pass, 0xff);
    draw();
    this.gl.disable(this.gl.STENCIL_TEST);
  }

  /** @param {Part} part @param {number} finish @param {Record<string, number[]>} uniforms */
  #faces(part, finish, uniforms = {}) {
    const usual = { colour: this.#colour(part, part.opacity), heights: ANY_HEIGHT };
    this.useMeshes({ frame: part.frame, finish: [finish], ...usual, ...uniforms });
    this.#meshes[part.mesh].drawFaces();
  }

  /** @param {Part} part @param {number[]} colour @param {number[]} heights */
  #edges(part, colour, heights) {
    this.useMeshes({ frame: part.frame, finish: [FINISH.plain], colour, heights });
    this.#meshes[part.mesh].drawEdges();
  }

  /** @param {Part} part @param {number} opacity */
  #colour(part, opacity) {
    const own = rgb(part.colour),
      lit = this.#lit.get(part.id) ?? own;
    return [...along(own, minus(lit, own), LIT_SHARE), opacity];
  }
}

/** @type {(part: Part) => boolean} */
const isTerrain = (part) => part.look === "terrain" || part.look === "stand-in";
/** @type {(part: Part) => boolean} */
const isThing = (part) => isTerrain(part) || part.look === "model";

/** @type {(table: Table, marks: Marks) => Line[]} */
function linesOf({ styles, models, colours }, { strokes = [], stops = [], ends = [] }) {
  const rings = models.filter((model) => ends.includes(model.id)).map((model) => model.ring);
  return [
    ...rings.map((points) => ({ points, colour: colours.ink, dashed: false, radius: RADIUS.ring })),
    ...strokes.map(({ points, role }) => ({
      ...styles[role],
      points,
      radius: RADIUS.stroke * styles[role].weight,
    })),
    ...stops.map(({ at, role }) => ({
      ...styles[role],
      points: [at, at],
      dashed: false,
      radius: RADIUS.stop,
    })),
  ];
}
