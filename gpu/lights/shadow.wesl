// Reads the shadow maps that cube.wesl describes.
import package::lights::cube::{
  faceToward, focalLength, headingThrough, inFace, planeError, unpackNearness, unpackNormal, wordOf,
  wordsPerTexel,
};
import package::lights::local::{PointLight, irradianceFrom, localWords};

// A texel that sees past the plane of an obstacle by this many metres has found a way round it.
const leastGap = 0.02;
// A bit for each of 3 × 3 texels.
const allTaps = 511u;

// The share of what comes from `source` that solids let through to `position`. `facing` is the normal of the triangle
// there, or zero in the air. The nine nearest texels vote.
fn pastSolids(map: vec2u, source: vec3f, position: vec3f, facing: vec3f) -> f32 {
  if map.y == 0u { return 1.0; }
  var offset = position - source;
  let margin = 1e-3 + planeError * length(offset) + 1e-6 * length(position);
  // Bumps and broad sources light a surface from a little behind its plane, and then anything may be in the way.
  let isFaced = dot(offset, facing) < 0.0;
  offset += select(facing * 2.0 * margin, vec3f(0.0), isFaced) + 1e-9;
  let face = faceToward(offset);
  let point = inFace(offset, face);
  let normal = inFace(facing, face);
  let place = point.xy / point.z * focalLength(map.y) + f32(map.y / 2u);
  let corner = vec2i(place) - 1;
  let firstWord = wordOf(map, face, corner);
  let firstHeading = headingThrough(corner, map.y);
  let spacing = 1.0 / focalLength(map.y);
  let surface = select(-1e20, dot(point, normal) + margin, isFaced);

  // A texel hides the point if what it sees stands above the point's surface, and has the point behind it. Mostly the
  // depths alone settle that, so they are read first, all at once.
  var raised = 0u;
  var words = vec2u(~0u, 0u);
  for (var row = 0u; row < 3u; row++) {
    let at = firstWord + row * map.y * wordsPerTexel;
    let three = vec3u(localWords[at], localWords[at + wordsPerTexel], localWords[at + 2u * wordsPerTexel]);
    let nearness = vec3f(unpackNearness(three.x), unpackNearness(three.y), unpackNearness(three.z));
    let heights = dot(firstHeading, normal) + (vec3f(0.0, 1.0, 2.0) * normal.x + f32(row) * normal.y) * spacing;
    let isRaised = vec3u(heights > surface * nearness) * min(three, vec3u(1u));
    raised |= dot(isRaised, vec3u(1u, 2u, 4u)) << (3u * row);
    words = vec2u(min(min(words.x, three.x), min(three.y, three.z)), max(max(words.y, three.x), max(three.y, three.z)));
  }
  if raised == 0u || unpackNearness(words.y) * point.z < 1.0 { return 1.0; }
  if raised == allTaps && unpackNearness(words.x) * (point.z - margin) > 1.0 { return 0.0; }

  var hiders = 0u;
  var obstacle = vec4f(0.0);
  var obstacleDepth = 0.0;
  for (; raised != 0u; raised &= raised - 1u) {
    let tap = firstTrailingBit(raised);
    let at = firstWord + (tap / 3u * map.y + tap % 3u) * wordsPerTexel;
    let word = localWords[at];
    let met = (firstHeading + vec3f(f32(tap % 3u), f32(tap / 3u), 0.0) * spacing) / unpackNearness(word);
    let front = unpackNormal(vec2u(word, localWords[at + 1u]));
    if dot(met - point, front) <= margin { continue; }
    hiders |= 1u << tap;
    if met.z > obstacleDepth {
      obstacle = vec4f(-front, dot(met, front));
      obstacleDepth = met.z;
    }
  }
  if hiders == 0u || hiders == allTaps { return f32(hiders == 0u); }

  // One that stops short of the obstacle, as on the floor at the foot of a wall, says nothing of what is beyond it.
  let gap = min(0.5 * dot(obstacle, vec4f(point, 1.0)), leastGap + margin);
  var votes = vec2f(0.0, 1e-9);
  for (var tap = 0u; tap < 9u; tap++) {
    let step = vec2f(f32(tap % 3u), f32(tap / 3u));
    // A quadratic B-spline.
    let apart = abs(vec2f(corner) + step + 0.5 - place);
    let weights = select(0.5 * (1.5 - apart) * (1.5 - apart), 0.75 - apart * apart, apart < vec2f(0.5));
    let word = localWords[firstWord + (tap / 3u * map.y + tap % 3u) * wordsPerTexel];
    let hides = (hiders & (1u << tap)) != 0u;
    let heading = firstHeading + vec3f(step * spacing, 0.0);
    let passes = word == 0u || dot(obstacle.xyz, heading) > (gap - obstacle.w) * unpackNearness(word);
    votes += weights.x * weights.y * vec2f(f32(passes && !hides), f32(passes || hides));
  }
  return votes.x / votes.y;
}

// The irradiance that a light brings to a point, past solids.
fn irradianceAt(light: PointLight, position: vec3f, facing: vec3f) -> vec3f {
  let irradiance = irradianceFrom(light, light.position - position);
  if all(irradiance == vec3f(0.0)) { return irradiance; }
  return irradiance * pastSolids(light.map, light.position, position, facing);
}
