// Programs, meshes and lines in the graphics card's memory.
import { cross, dot, minus } from "./vectors.js";
/** @import { Mesh, Point } from "./types.js" */

/** @typedef {{points: Point[], colour: string, radius: number, dashed: boolean}} Line */

const SHARP = Math.cos(0.87); // Faces that meet at over 50 degrees have their edge drawn.

/** @type {(colour: string) => number[]} */
export const rgb = (colour) => [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16) / 255);

/**
 * Returns a function that selects the program, and sets any of its uniforms.
 * @param {WebGL2RenderingContext} gl
 * @param {string[]} sources The vertex shader, and the fragment shader.
 * @returns {(uniforms: Record<string, number[]>) => void}
 */
export function compile(gl, sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, i) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, sources[i]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(`WebGL refused a shader: ${gl.getProgramInfoLog(program)}`);
  }
  /** @type {Record<string, WebGLUniformLocation | null>} */
  const places = {};
  return (uniforms) => {
    gl.useProgram(program);
    for (const [name, values] of Object.entries(uniforms)) {
      const place = (places[name] ??= gl.getUniformLocation(program, name));
      if (values.length === 12) gl.uniformMatrix4x3fv(place, false, values);
      else if (values.length === 9) gl.uniformMatrix3fv(place, false, values);
      else gl[`uniform${/** @type {1 | 2 | 3 | 4} */ (values.length)}fv`](place, values);
    }
  };
}

class Buffers {
  /** @type {WebGLBuffer[]} */
  #buffers = [];

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.arrays = gl.createVertexArray();
    gl.bindVertexArray(this.arrays);
  }

  /** @param {number} target @param {Float32Array | Uint32Array} values */
  fill(target, values) {
    const buffer = this.gl.createBuffer();
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, values, this.gl.STATIC_DRAW);
    this.#buffers.push(buffer);
    return { buffer, count: values.length };
  }

  free() {
    this.#buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    this.gl.deleteVertexArray(this.arrays);
  }
}

export class MeshBuffers extends Buffers {
  /** @type {{buffer: WebGLBuffer, count: number} | undefined} Found when first drawn. */
  edges;

  /** @param {WebGL2RenderingContext} gl @param {Mesh} mesh */
  constructor(gl, mesh) {
    super(gl);
    this.mesh = mesh;
    this.fill(gl.ARRAY_BUFFER, new Float32Array(mesh.points));
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    this.faces = this.fill(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(mesh.triangles));
  }

  drawFaces() {
    this.#draw(this.gl.TRIANGLES, this.faces);
  }

  drawEdges() {
    this.edges ??= this.fill(this.gl.ELEMENT_ARRAY_BUFFER, sharpEdges(this.mesh));
    this.#draw(this.gl.LINES, this.edges);
  }

  /** @param {number} mode @param {{buffer: WebGLBuffer, count: number}} indices */
  #draw(mode, { buffer, count }) {
    this.gl.bindVertexArray(this.arrays);
    this.gl.bindBuffer(this.gl.ELEMENT_ARRAY_BUFFER, buffer);
    this.gl.drawElements(mode, count, this.gl.UNSIGNED_INT, 0);
  }
}

export class LineBuffers extends Buffers {
  /** @param {WebGL2RenderingContext} gl @param {Line[]} lines */
  constructor(gl, lines) {
    super(gl);
    const rows = lines.flatMap(segments);
    this.count = rows.length;
    this.fill(gl.ARRAY_BUFFER, new Float32Array(rows.flat()));
    for (const slot of [0, 1, 2, 3]) {
      gl.enableVertexAttribArray(slot);
      gl.vertexAttribPointer(slot, 3, gl.FLOAT, false, 48, 12 * slot);
      gl.vertexAttribDivisor(slot, 1);
    }
  }

  draw() {
    this.gl.bindVertexArray(this.arrays);
    this.gl.drawArraysInstanced(this.gl.TRIANGLE_STRIP, 0, 4, this.count);
  }
}

/** The line program's four attributes, for each segment. @param {Line} line */
function segments({ points, colour, radius, dashed }) {
  let before = 0;
  return points.slice(1).map((end, i) => {
    const row = [...points[i], ...end, ...rgb(colour), radius, Number(dashed), before];
    before += Math.hypot(...minus(end, points[i]));
    return row;
  });
}

/** Two indices of points for each. @param {Mesh} mesh */
function sharpEdges({ points, triangles }) {
  /** @type {Map<number, number[]>} The normal of the first face that was found at each edge. */
  const normals = new Map();
  const edges = [];
  for (let first = 0; first < triangles.length; first += 3) {
    const corners = triangles.slice(first, first + 3);
    const [a, b, c] = corners.map((i) => points.slice(3 * i, 3 * i + 3));
    const normal = cross(minus(b, a), minus(c, a));
    for (const [i, start] of corners.entries()) {
      const end = corners[(i + 1) % 3];
      const key = Math.min(start, end) * points.length + Math.max(start, end);
      const other = normals.get(key);
      if (!other) normals.set(key, normal);
      else if (
        Math.abs(dot(normal, other)) <
        SHARP * Math.hypot(...normal) * Math.hypot(...other)
      ) {
        edges.push(start, end);
      }
    }
  }
  return new Uint32Array(edges);
}
