// The fine structure of a cloud: octaves of billows carved into its coarse form, and the fire among them
// (after Schneider and Vos 2015, "The Real-time Volumetric Cloudscapes of Horizon: Zero Dawn").
import package::core::maths::ease;
import package::noise::noise::{billow, billowMean};
import package::smoke::volume::volumes;

// Noise cells across the head's radius, in each octave.
const octaves = vec4f(2.0, 4.7, 11.3, 26.0);
// The most that billows add to the form, in units of the cloud's `relief`.
const outermost = 0.3;

// The first two octaves and their slope: about 0 on average, and less in creases. Dust is carved more finely than soot.
fn coarseBillows(index: u32, grain: vec3f, dust: f32) -> vec4f {
  let own = volumes[index].grain;
  let weights = mix(vec2f(0.52, 0.33), vec2f(0.32, 0.32), dust);
  let first = billow(grain * octaves.x + own);
  let second = billow(grain * octaves.y + own.yzx - vec3f(0.0, volumes[index].boiling, 0.0));
  return vec4f(
    dot(weights, vec2f(first.x, second.x) - billowMean),
    weights.x * octaves.x * first.yzw + weights.y * octaves.y * second.yzw,
  );
}

// `inside` is how far a point is under the carved surface, and `softness` the width of its edge, both in units of
// `relief`.
fn extinctionAt(index: u32, form: vec4f, inside: f32, softness: f32) -> f32 {
  return volumes[index].extinction * form.w * ease(0.0, softness, inside);
}

// Crests cool first and turn to soot, while the fire goes on in the creases and under the skin. There it wells up in
// small cells, which are hottest in their middles: `welling` is about 0 on average.
fn heatAt(form: vec4f, inside: f32, height: f32, blotch: f32, welling: f32) -> f32 {
  let sheltered = 0.44 + min(inside, 0.25) - 2.1 * height + 0.36 * blotch + 0.3 * welling;
  // As it cools the fire draws back, more than it dims.
  let past = sheltered - 1.15 + 0.88 * min(form.y, 1.5);
  return ease(-0.22, 0.12, past) * ease(0.0, 0.45, form.y)
    * (0.3 + 0.2 * form.y + 1.15 * max(form.y - 1.4, 0.0) + 0.46 * saturate(past)) * (1.0 + 0.6 * welling);
}
