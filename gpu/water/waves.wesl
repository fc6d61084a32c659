// The surface that `WaveField` in queries/water defines: Gerstner waves (Fournier and Reeves 1986), with rings, surf
// and wakes.
import package::core::maths::{ease, pi, square};
import package::ground::terrains::{heightOver, noGround};
import package::water::body::{dynamicCount, hasRoughWater, roomIn, rowsPerFourWaves, surfOf, waterList, waters};
import package::water::current::{Current, currentAt, flows};
import package::water::resolution::resolved;
import package::water::surf::{Shore, Wash, breakerAt, shoreAt, surfShares, washOf};
import package::water::wakes::wakesAt;

struct WaveSample {
  // Where the rest point is carried to, and the derivatives of that by its X and Z.
  position: vec3f,
  tangents: mat2x3f,
  // The mean square slope of the waves that were too short to keep.
  lost: f32,
  // Metres of still water over the bed.
  still: f32,
  // How much of it bursts, splashes and wakes have left white.
  churn: f32,
  // How much the longer waves compress it: now, and a quarter of a period on.
  crowding: vec2f,
  wash: Wash,
}

// Waves that are too short for the sample can be kept, left out of the tangents only, or left out of the position too.
const fromNothing = 0u;
const fromTangents = 1u;
const fromAll = 2u;

// Metres from a point down to the highest bed.
fn stillDepthAt(position: vec3f) -> f32 {
  var depth = noGround;
  for (var bed = 0u; bed < waterList.bedCount; bed++) { depth = min(depth, heightOver(bed, position)); }
  return depth;
}

// The columns of `blur` are the sample's sides. The waves of a flow lie level on `current`, and die down with its
// depth.
fn sampleWaves(body: u32, rest: vec2f, blur: mat2x2f, leftOut: u32, current: Current) -> WaveSample {
  var sample = WaveSample();
  sample.position = vec3f(rest.x, select(waters[body].center.y, current.level, flows(body)), rest.y);
  sample.tangents = mat2x3f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
  sample.still = stillDepthAt(sample.position);
  let depth = select(sample.still, current.depth, flows(body));
  var shore = Shore(0.0, vec2f(0.0), 1.0);
  if hasRoughWater { shore = shoreAt(body, rest); }
  let inSurf = hasRoughWater && waters[body].surfDepth > max(depth, 0.0);
  // The train's height now and a quarter of a period on, and the derivatives of those by X and by Z.
  var train = mat3x2f();
  let fade = smoothstep(vec2f(0.0), vec2f(1.0), roomIn(body, rest) / max(waters[body].edgeFadeDistance, 1e-20));
  let edge = select(1.0, fade.x * fade.y, waters[body].edgeFadeDistance > 0.0);

  // Four waves at a time.
  for (var row = 0u; row < waters[body].waveRows; row += rowsPerFourWaves) {
    let east = waters[body].waves[row];
    let south = waters[body].waves[row + 1u];
    var angle = east * rest.x + south * rest.y + waters[body].waves[row + 2u];
    var vectors = mat2x4f(east, south);
    if hasRoughWater && shore.delay != 0.0 {
      let frequency = waters[body].waves[row + 7u];
      angle += frequency * shore.delay;
      vectors += mat2x4f(frequency * shore.delaySlope.x, frequency * shore.delaySlope.y);
    }
    var gain = vec4f(edge);
    if depth < waters[body].shoalDepth {
      gain *= smoothstep(vec4f(0.0), vec4f(1.0), depth * waters[body].waves[row + 5u]);
    }
    var height = gain * waters[body].waves[row + 3u];
    let sway = gain * waters[body].waves[row + 4u];
    var kept = vec4f(1.0);
    if leftOut != fromNothing {
      let spans = vectors * blur;
      kept = resolved(sqrt(spans[0] * spans[0] + spans[1] * spans[1]));
      sample.lost += 0.5 * dot(height * height * (east * east + south * south), 1.0 - kept * kept);
    }
    let sine = sin(angle);
    let cosine = cos(angle);
    let shown = select(vec4f(1.0), kept, leftOut == fromAll);
    if inSurf {
      let share = surfShares(body, waters[body].waves[row + 7u]);
      let carried = share * waters[body].waves[row + 3u];
      let turned = mat2x4f(-carried * sine * kept, carried * cosine * kept);
      train += mat3x2f(carried * shown * mat2x4f(cosine, sine), vectors[0] * turned, vectors[1] * turned);
      height *= 1.0 - share;
    }
    sample.position += vec3f(
      -dot(east, sway * sine * shown),
      dot(height, cosine * shown),
      -dot(south, sway * sine * shown),
    );
    sample.crowding += waters[body].waves[row + 6u] * gain * kept * mat2x4f(cosine, sine);
    let squeeze = -sway * cosine * kept;
    let moved = mat3x4f(squeeze * east, -height * sine * kept, squeeze * south);
    sample.tangents += mat2x3f(vectors[0] * moved, vectors[1] * moved);
  }
  if inSurf {
    let surf = surfOf(body);
    let nudge = 0.004 * surf.runUp;
    let breaker = breakerAt(surf, train[0], depth);
    let nudged = vec2f(
      breakerAt(surf, train[0] + vec2f(nudge, 0.0), depth).height,
      breakerAt(surf, train[0] + vec2f(0.0, nudge), depth).height,
    );
    let gain = edge * shore.exposure;
    let slope = gain * ((nudged - breaker.height) / nudge * mat2x2f(train[1], train[2]));
    sample.position.y += gain * breaker.height;
    sample.tangents += mat2x3f(0.0, slope.x, 0.0, 0.0, slope.y, 0.0);
    sample.wash = washOf(surf, breaker, train[0], depth);
    sample.wash.foam *= gain;
    sample.wash.wetness *= gain;
    sample.wash.plunging *= gain;
  }
  for (var index = 0u; index < waters[body].ringCount; index++) {
    let packet = waters[body].rings[3u * index];
    let wave = waters[body].rings[3u * index + 1u];
    let white = waters[body].rings[3u * index + 2u];
    let distance = length(rest - packet.xy) + 1e-6;
    sample.churn = max(sample.churn, white.y * ease(1.0, 0.2, distance / white.x));
    let bump = max(1.0 - square((distance - packet.z) / packet.w), 0.0);
    let outward = (rest - packet.xy) / distance;
    let height = edge * ease(0.0, 1.0, depth * wave.w) * wave.z * bump * bump * ease(0.0, pi, wave.x * distance);
    let kept = select(resolved(vec4f(length(outward * wave.x * blur))).x, 1.0, leftOut == fromNothing);
    // A flow is moved by the ring's cause itself.
    let shown = select(1.0, kept, leftOut == fromAll) * f32(!flows(body));
    sample.position.y += height * cos(wave.x * distance + wave.y) * shown;
    let slope = -outward * height * wave.x * sin(wave.x * distance + wave.y) * kept;
    sample.tangents += mat2x3f(0.0, slope.x, 0.0, 0.0, slope.y, 0.0);
  }
  if hasRoughWater && waters[body].wakeRows.y > waters[body].wakeRows.x {
    // A wake lies on the track itself, wherever the waves have carried the water.
    let wakes = wakesAt(body, sample.position.xz, depth, blur);
    let slope = vec3f(wakes.slope.x, 0.0, wakes.slope.y) * edge * sample.tangents;
    sample.position.y += edge * select(wakes.heights.x, wakes.heights.y, leftOut == fromAll);
    sample.tangents += mat2x3f(0.0, slope.x, 0.0, 0.0, slope.y, 0.0);
    sample.lost += wakes.lost;
    sample.churn = max(sample.churn, wakes.foam);
  }
  return sample;
}

// The normal of a surface that rises this much along X and Z.
fn normalOf(slope: vec2f) -> vec3f {
  return normalize(vec3f(-slope.x, 1.0, -slope.y));
}

// The upward normal. It is not a unit vector: its Y is the surface's area over its area at rest.
fn upwardOf(sample: WaveSample) -> vec3f {
  return cross(sample.tangents[1], sample.tangents[0]);
}

// How far to move the rest point so that it is carried to `place`: a step of Newton's method, damped at a cusp.
fn restStep(sample: WaveSample, place: vec2f) -> vec2f {
  let miss = place - sample.position.xz;
  let t = sample.tangents;
  return vec2f(miss.x * t[1].z - miss.y * t[1].x, miss.y * t[0].x - miss.x * t[0].z) / max(upwardOf(sample).y, 0.35);
}

// The height of the surface over a point, and how wet the surf has left the ground there. Where the point is clear of
// the waves, the mean level takes the surface's place.
fn surfaceOver(body: u32, position: vec3f) -> vec2f {
  var current = Current();
  var level = waters[body].center.y;
  if flows(body) {
    current = currentAt(body, position.xz);
    if current.known <= 0.9 { return vec2f(-noGround, 0.0); }
    level = current.level;
  }
  let rise = (position.y - level) / (waters[body].waveHeight + 1e-6);
  let nearness = ease(-1.5, -1.0, rise);
  if nearness == 0.0 || rise > 0.999 { return vec2f(level, 0.0); }
  var rest = position.xz;
  var found = vec2f(level, 0.0);
  for (var turn = 0u; turn < dynamicCount(3u); turn++) {
    let sample = sampleWaves(body, rest, mat2x2f(), fromNothing, current);
    let step = restStep(sample, position.xz);
    found = vec2f(sample.position.y + (sample.tangents * step).y, sample.wash.wetness);
    rest += step;
    // Only a point that is near the surface needs its exact height.
    if length(step) < 0.02 + 0.5 * abs(position.y - found.x) { break; }
  }
  return vec2f(mix(level, found.x, nearness), found.y);
}

fn levelOver(body: u32, position: vec3f) -> f32 {
  return surfaceOver(body, position).x;
}
