// Draws the meshes that page.py packs, and turns them. It holds no rule and fetches nothing.
"use strict";
const table = JSON.parse(document.getElementById("table").textContent);
const canvas = document.querySelector("canvas");
const gl = canvas.getContext("webgl2", { alpha: false });

const VERTEX = `#version 300 es
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 place;
layout(location = 3) in vec4 tint;
uniform vec3 eye; uniform mat3 axes; uniform vec4 lens;
out vec3 facing, toEye; out vec2 texel; out vec4 paint;
void main() {
  vec3 seen = (point - eye) * axes;
  gl_Position = vec4(seen.xy * lens.xy, seen.z * lens.z + lens.w, seen.z);
  facing = normal; toEye = eye - point; texel = place; paint = tint;
}`;
const FRAGMENT = `#version 300 es
precision highp float;
in vec3 facing, toEye; in vec2 texel; in vec4 paint;
uniform vec4 colour; uniform vec2 finish; uniform sampler2D cloth;
uniform vec3 towards[${table.lights.length}], glow[${table.lights.length}];
out vec4 pixel;
void main() {
  vec3 n = facing / max(length(facing), 1e-6), light = vec3(finish.x);
  if (dot(n, toEye) < 0.) n = -n;
  for (int i = 0; i < towards.length(); i++) light += finish.y * glow[i] * max(dot(n, towards[i]), 0.);
  pixel = colour * paint * texture(cloth, texel) * vec4(light, 1);
}`;

const dot = (a, b) => a.reduce((sum, each, i) => sum + each * b[i], 0);
const along = (from, way, far) => from.map((each, i) => each + way[i] * far);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

function compile() {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return (name) => gl.getUniformLocation(program, name);
}

async function weave(address) {
  let image = new ImageData(new Uint8ClampedArray(4).fill(255), 1);
  if (address) {
    image = Object.assign(new Image(), { src: address });
    await new Promise((loaded) => (image.onload = loaded));
  }
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  return texture;
}

async function upload(part) {
  const texture = await weave(part.texture), arrays = gl.createVertexArray();
  const fill = (target, text) => {
    gl.bindBuffer(target, gl.createBuffer());
    gl.bufferData(target, bytes(text), gl.STATIC_DRAW);
  };
  gl.bindVertexArray(arrays);
  [
    [part.points, 3, gl.FLOAT],
    [part.normals, 3, gl.BYTE],
    [part.places, 2, gl.FLOAT],
    [part.tints, 4, gl.UNSIGNED_BYTE],
  ].forEach(([text, size, type], slot) => {
    if (!text) return;
    fill(gl.ARRAY_BUFFER, text);
    gl.enableVertexAttribArray(slot);
    gl.vertexAttribPointer(slot, size, type, true, 0, 0);
  });
  fill(gl.ELEMENT_ARRAY_BUFFER, part.corners);
  return { ...part, texture, arrays };
}

// The camera circles its focus with z up. Its axes are right, up and ahead.
function frame({ focus, reach, bearing, rise, angle }) {
  const [c, s, flat, high] = [Math.cos(bearing), Math.sin(bearing), Math.cos(rise), Math.sin(rise)];
  const axes = [[-s, c, 0], [-c * high, -s * high, flat], [-c * flat, -s * flat, -high]];
  const aspect = canvas.clientWidth / canvas.clientHeight;
  const zoom = Math.min(1, aspect / 1.3) / Math.tan(angle / 2);
  const near = reach / 20, far = 20 * reach + 500;
  const lens = [zoom / aspect, zoom, (far + near) / (far - near), (-2 * far * near) / (far - near)];
  return { eye: along(focus, axes[2], -reach), axes, lens };
}

function draw(parts, uniform, { eye, axes, lens }) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  gl.viewport(0, 0, canvas.width, canvas.height);
  gl.depthMask(true);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.uniform3fv(uniform("eye"), eye);
  gl.uniformMatrix3fv(uniform("axes"), false, axes.flat());
  gl.uniform4fv(uniform("lens"), lens);
  for (const part of parts) {
    gl.depthMask(!part.translucent);
    gl.bindVertexArray(part.arrays);
    gl.bindTexture(gl.TEXTURE_2D, part.texture);
    gl.vertexAttrib4f(3, 1, 1, 1, 1);
    gl.uniform4fv(uniform("colour"), part.colour);
    gl.uniform2fv(uniform("finish"), part.finish);
    gl.drawElements(gl[part.mode], part.count, gl.UNSIGNED_INT, 0);
  }
}

function tag({ text, colour, at, way }) {
  const element = Object.assign(document.createElement("div"), { className: "label", textContent: text });
  element.style.borderColor = colour;
  canvas.after(element);
  return { element, at, way };
}

// Each label sits by its point, and moves its own way, up or down, until it is clear of those before it.
function pin(labels, { eye, axes, lens }) {
  const taken = [];
  for (const { element, at, way } of labels) {
    const [x, y, depth] = axes.map((axis) => dot(axis, along(at, eye, -1)));
    element.hidden = depth <= 0;
    const wide = element.offsetWidth, tall = element.offsetHeight + 2;
    const left = ((1 + (x * lens[0]) / depth) * canvas.clientWidth - wide) / 2;
    let top = ((1 - (y * lens[1]) / depth) * canvas.clientHeight) / 2 - tall / 2 + way * (tall / 2 + 16);
    const meets = (b) => left < b.left + b.wide && b.left < left + wide && Math.abs(top - b.top) < tall;
    while (taken.some(meets)) top += way * tall;
    taken.push({ left, top, wide });
    element.style.transform = `translate(${left}px, ${top}px)`;
  }
}

function steer(camera, redraw) {
  const fingers = new Map();
  const zoom = (by) => (camera.reach = clamp(camera.reach * by, 1, 10 * table.camera.reach));
  const slide = (x, y) => {
    const { axes, lens } = frame(camera), step = (2 * camera.reach) / lens[1] / canvas.clientHeight;
    camera.focus = along(along(camera.focus, axes[0], -x * step), axes[1], y * step);
  };
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) || 1;
  canvas.onpointerdown = (event) => {
    fingers.set(event.pointerId, event);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const last = fingers.get(event.pointerId);
    if (!last) return;
    const x = event.x - last.x, y = event.y - last.y;
    const other = [...fingers.values()].find((each) => each !== last);
    if (other) {
      zoom(apart(last, other) / apart(event, other));
      slide(x / 2, y / 2);
    } else if (event.shiftKey || event.buttons > 1) {
      slide(x, y);
    } else {
      camera.bearing -= x / 200;
      camera.rise = clamp(camera.rise + y / 200, 0.02, Math.PI / 2);
    }
    fingers.set(event.pointerId, event);
    redraw();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(clamp(event.deltaY, -200, 200) / 800));
    redraw();
  };
  canvas.ondblclick = () => {
    Object.assign(camera, table.camera);
    redraw();
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  window.onresize = redraw;
}

async function start() {
  const uniform = compile(), camera = { ...table.camera }, labels = table.labels.map(tag);
  const parts = await Promise.all(table.parts.map(upload));
  gl.uniform3fv(uniform("towards"), table.lights.flatMap((light) => light.towards));
  gl.uniform3fv(uniform("glow"), table.lights.flatMap((light) => light.glow));
  for (const feature of [gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL]) gl.enable(feature);
  gl.polygonOffset(1, 1);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  gl.clearColor(...table.backdrop, 1);
  const redraw = () => {
    draw(parts, uniform, frame(camera));
    pin(labels, frame(camera));
  };
  steer(camera, redraw);
  redraw();
  document.getElementById("trouble").remove();
}

if (gl) start();
