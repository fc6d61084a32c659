// The surface that `Surface` in components/water defines: Gerstner waves (Fournier and Reeves 1986) and rings.
import package::core::maths::{ease, pi, square};
import package::ground::terrains::{heightOver, noGround};
import package::water::body::{dynamicCount, roomIn, rowsPerFourWaves, waterList, waters};
import package::water::current::{currentAt, flows};

struct WaveSample {
  // Where the rest point is carried to, and the derivatives of that by its X and Z.
  position: vec3f,
  tangents: mat2x3f,
  // The mean square slope of the waves that were too short to keep.
  lost: f32,
  // Metres of still water over the bed.
  still: f32,
  // How much of it bursts and splashes have left white.
  churn: f32,
  // How much the longer waves compress it: now, and a quarter of a period on.
  crowding: vec2f,
}

// A wave is left out when its phase changes by this much from one sample to the next.
const unresolvedRadians = 2.1;

// 1 for a wave that is six samples long or more, and 0 for one of three; given its radians in a sample.
fn resolved(radians: vec4f) -> vec4f {
  return 1.0 - smoothstep(vec4f(0.5 * unresolvedRadians), vec4f(unresolvedRadians), radians);
}

// Waves that are too short for the sample can be kept, left out of the tangents only, or left out of the position too.
const fromNothing = 0u;
const fromTangents = 1u;
const fromAll = 2u;

// The columns of `blur` are the sample's sides.
fn sampleWaves(body: u32, rest: vec2f, blur: mat2x2f, leftOut: u32) -> WaveSample {
  var sample = WaveSample(
    vec3f(rest.x, waters[body].center.y, rest.y),
    mat2x3f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0),
    0.0,
    noGround,
    0.0,
    vec2f(0.0),
  );
  var still = sample.position;
  if flows(body) { still.y = currentAt(body, rest).level; }
  for (var bed = 0u; bed < waterList.bedCount; bed++) { sample.still = min(sample.still, heightOver(bed, still)); }
  let fade = smoothstep(vec2f(0.0), vec2f(1.0), roomIn(body, rest) / max(waters[body].edgeFadeDistance, 1e-20));
  let edge = select(1.0, fade.x * fade.y, waters[body].edgeFadeDistance > 0.0);

  // Four waves at a time.
  for (var row = 0u; row < waters[body].waveRows; row += rowsPerFourWaves) {
    let east = waters[body].waves[row];
    let south = waters[body].waves[row + 1u];
    let angle = east * rest.x + south * rest.y + waters[body].waves[row + 2u];
    var gain = vec4f(edge);
    if sample.still < waters[body].shoalDepth {
      gain *= smoothstep(vec4f(0.0), vec4f(1.0), sample.still * waters[body].waves[row + 5u]);
    }
    let height = gain * waters[body].waves[row + 3u];
    let sway = gain * waters[body].waves[row + 4u];
    var kept = vec4f(1.0);
    if leftOut != fromNothing {
      let spans = mat2x4f(east, south) * blur;
      kept = resolved(sqrt(spans[0] * spans[0] + spans[1] * spans[1]));
      sample.lost += 0.5 * dot(height * height * (east * east + south * south), 1.0 - kept * kept);
    }
    let sine = sin(angle);
    let cosine = cos(angle);
    let shown = select(vec4f(1.0), kept, leftOut == fromAll);
    sample.position += vec3f(
      -dot(east, sway * sine * shown),
      dot(height, cosine * shown),
      -dot(south, sway * sine * shown),
    );
    sample.crowding += waters[body].waves[row + 6u] * gain * kept * mat2x4f(cosine, sine);
    let squeeze = -sway * cosine * kept;
    let rise = -height * sine * kept;
    let shear = dot(squeeze * east, south);
    sample.tangents += mat2x3f(
      dot(squeeze * east, east), dot(rise, east), shear, shear, dot(rise, south), dot(squeeze * south, south),
    );
  }
  for (var index = 0u; index < waters[body].ringCount; index++) {
    let packet = waters[body].rings[3u * index];
    let wave = waters[body].rings[3u * index + 1u];
    let white = waters[body].rings[3u * index + 2u];
    let distance = length(rest - packet.xy) + 1e-6;
    sample.churn = max(sample.churn, white.y * ease(1.0, 0.2, distance / white.x));
    let bump = max(1.0 - square((distance - packet.z) / packet.w), 0.0);
    let outward = (rest - packet.xy) / distance;
    let height = edge * ease(0.0, 1.0, sample.still * wave.w) * wave.z * bump * bump * ease(0.0, pi, wave.x * distance);
    let kept = select(resolved(vec4f(length(outward * wave.x * blur))).x, 1.0, leftOut == fromNothing);
    sample.position.y += height * cos(wave.x * distance + wave.y) * select(1.0, kept, leftOut == fromAll);
    let slope = -outward * height * wave.x * sin(wave.x * distance + wave.y) * kept;
    sample.tangents += mat2x3f(0.0, slope.x, 0.0, 0.0, slope.y, 0.0);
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

// The height of the surface over a point. Where that is clear of the waves, the mean level takes its place.
fn levelOver(body: u32, position: vec3f) -> f32 {
  if flows(body) {
    let current = currentAt(body, position.xz);
    return select(-noGround, current.level, current.known > 0.9);
  }
  let level = waters[body].center.y;
  let rise = (position.y - level) / (waters[body].crest + 1e-6);
  let nearness = ease(-1.5, -1.0, rise);
  if nearness == 0.0 || rise > 0.999 { return level; }
  var rest = position.xz;
  var height = level;
  for (var turn = 0u; turn < dynamicCount(3u); turn++) {
    let sample = sampleWaves(body, rest, mat2x2f(), fromNothing);
    let step = restStep(sample, position.xz);
    height = sample.position.y + (sample.tangents * step).y;
    rest += step;
    if length(step) < 0.02 { break; }
  }
  return mix(level, height, nearness);
}
