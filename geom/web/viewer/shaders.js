// Two WebGL programs: one for meshes, and one for lines of a fixed width on screen.

const PROJECTION = `#version 300 es
uniform vec3 eye; uniform mat3 axes; uniform vec4 lens;
vec4 projected(vec3 point) {
  vec3 seen = (point - eye) * axes;
  return vec4(seen.xy * lens.xy, seen.z * lens.z + lens.w, seen.z);
}`;

/** The values of the mesh program's `finish`. */
export const FINISH = {
  plain: 0,
  shaded: 1,
  tabletop: 2,
  grid: 3,
  shadow: 4,
  striped: 5,
  relief: 6,
};

export const MESH_SHADERS = [
  `${PROJECTION}
layout(location = 0) in vec3 point;
uniform mat4x3 frame; uniform vec3 sun; uniform float finish;
out vec3 at, toEye;
void main() {
  at = frame * vec4(point, 1);
  if (finish == ${FINISH.shadow}.) at = vec3(at.xy - max(at.z, 0.) * sun.xy / sun.z, 0);
  toEye = eye - at;
  gl_Position = projected(at);
}`,
  `#version 300 es
precision highp float;
in vec3 at, toEye;
uniform vec4 colour; uniform vec3 sun; uniform vec2 size; uniform float finish;
uniform vec2 heights; uniform vec3 circle; // Only what is within both is drawn.
uniform sampler2D mat;
out vec4 pixel;
float ruled(vec2 place) {
  vec2 pixels = abs(fract(place - .5) - .5) / fwidth(place);
  return (1. - min(min(pixels.x, pixels.y), 1.)) * (1. - smoothstep(.1, .4, length(fwidth(place))));
}
void main() {
  vec3 normal = normalize(cross(dFdx(toEye), dFdy(toEye)));
  pixel = colour;
  if (finish == ${FINISH.tabletop}.) pixel *= texture(mat, vec2(at.x / size.x, 1. - at.y / size.y));
  if (finish == ${FINISH.grid}.) pixel.a = max(.12 * ruled(at.xy), .3 * ruled(at.xy / 6.));
  if (finish == ${FINISH.striped}. && fract(1.5 * (at.x + at.y + at.z)) < .5) pixel.rgb *= .45;
  if (finish == ${FINISH.shaded}. || finish == ${FINISH.striped}.) {
    vec3 sunlight = vec3(.68, .65, .59) * max(dot(normal, sun), 0.);
    vec3 skylight = vec3(.22, .24, .28) * max(dot(normal, vec3(.87, .22, .44)), 0.);
    pixel.rgb *= .4 + sunlight + skylight;
  }
  // A level cell has just the colour that the key shows.
  if (finish == ${FINISH.relief}.) pixel.rgb *= (1. + .5 * (dot(normal, sun) - sun.z)) * (1. - .12 * ruled(at.xy));
  if (finish == ${FINISH.shadow}. && at.xy != clamp(at.xy, vec2(0), size)) discard;
  if (at.z < heights.x || at.z >= heights.y || distance(at.xy, circle.xy) > circle.z) discard;
}`,
];

// Each instance is one segment, drawn as a rectangle round it. One of no length is a dot.
export const LINE_SHADERS = [
  `${PROJECTION}
layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
layout(location = 2) in vec3 tint;
layout(location = 3) in vec3 pen; // The radius in pixels, whether it is dashed, the inches before.
uniform vec2 screen;
out vec3 place; flat out vec3 ink, style; flat out vec2 lengths;
void main() {
  vec4 a = projected(start), b = projected(end);
  float near = -lens.w / (1. + lens.z);
  if (a.w < near && b.w > near) a = mix(a, b, (near - a.w) / (b.w - a.w));
  if (b.w < near && a.w > near) b = mix(b, a, (near - b.w) / (a.w - b.w));
  vec2 span = (b.xy / b.w - a.xy / a.w) * screen / 2.;
  float pixels = length(span), reach = pen.x + 1.;
  vec2 way = pixels > .001 ? span / pixels : vec2(1, 0);
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2. - 1.;
  vec4 tip = corner.x < 0. ? a : b;
  tip.xy += (way * corner.x + vec2(-way.y, way.x) * corner.y) * reach * 2. / screen * tip.w;
  tip.z += lens.w * .05 / tip.w; // Drawn a little nearer, so that a line on a surface shows.
  gl_Position = tip;
  // Scaled by w and divided again later, so that it is interpolated on the screen.
  place = vec3(corner * reach + vec2(max(corner.x, 0.) * pixels, 0), 1) * tip.w;
  ink = tint; style = pen;
  lengths = vec2(pixels, pen.z * pixels / max(distance(start, end), .001));
}`,
  `#version 300 es
precision highp float;
in vec3 place; flat in vec3 ink, style; flat in vec2 lengths;
uniform float opacity;
out vec4 pixel;
void main() {
  vec2 here = place.xy / place.z;
  float cover = style.x + .5 - distance(here, vec2(clamp(here.x, 0., lengths.x), 0));
  if (cover <= 0. || (style.y > 0. && mod(here.x + lengths.y, 14.) > 9.)) discard;
  pixel = vec4(ink, opacity * min(cover, 1.));
}`,
];
