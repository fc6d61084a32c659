// The fine structure of a cloud: three octaves of billows carved into its coarse form, and the fire among them
// (after Schneider and Vos 2015, "The Real-time Volumetric Cloudscapes of Horizon: Zero Dawn").
import package::common::maths::ease;
import package::noise::noise::{billow, swell};
import package::smoke::volume::volumes;

// `Texture` in cloud.ts explains these.
struct Character {
  relief: f32,
  softness: f32,
  extinction: f32,
}

fn characterOf(index: u32) -> Character {
  return Character(volumes[index].relief, volumes[index].softness, volumes[index].extinction);
}

// Noise cells across the head's radius, in each octave.
const octaves = vec3f(2.1, 5.0, 11.9);
// The most that billows add to the form, in reliefs.
const outermost = 0.33;

// The noise is pinned to the head, and so swells and rises with it. Its core climbs faster than its rim, and its
// top spreads out: the first part of a vortex ring's turn.
fn grainAt(index: u32, local: vec3f) -> vec3f {
  let inHead = (local - vec3f(0.0, volumes[index].rise, 0.0)) / volumes[index].radius;
  let turning = volumes[index].roll / (1.0 + 0.8 * dot(inHead, inHead) * dot(inHead, inHead));
  // Spray is drawn out into streaks.
  return inHead * vec3f(1.0, mix(0.4, 1.0, volumes[index].burns), 1.0) - turning * vec3f(inHead.x * inHead.y, 1.0 - 1.7 * dot(inHead.xz, inHead.xz), inHead.z * inHead.y);
}

struct Billows {
  // Where the octaves are read, bent by slower noise.
  grain: vec3f,
  // Of that slower noise.
  blotch: f32,
  // The first two octaves: about 0 on average, and less in creases.
  height: f32,
  slope: vec3f,
}

// Dust near the ground is carved more finely than the head.
fn coarseBillows(index: u32, grain: vec3f, dust: f32) -> vec4f {
  let own = volumes[index].grain;
  let first = billow(grain * octaves.x + own);
  let second = billow(grain * octaves.y + own.yzx - vec3f(0.0, volumes[index].boiling, 0.0));
  let weights = mix(vec2f(0.56, 0.29), vec2f(0.24, 0.3), dust);
  return vec4f(weights.x * (first.x - 0.65) + weights.y * (second.x - 0.65), weights.x * octaves.x * first.yzw + weights.y * octaves.y * second.yzw);
}

fn billowsAt(index: u32, local: vec3f, dust: f32) -> Billows {
  let straight = grainAt(index, local);
  let bend = swell(straight * 2.6 + volumes[index].grain.zxy + vec3f(0.0, -0.6 * volumes[index].boiling, 0.0));
  let grain = straight + bend.yzw * volumes[index].tearing;
  let coarse = coarseBillows(index, grain, dust);
  return Billows(grain, bend.x, coarse.x, coarse.yzw);
}

fn fineBillows(index: u32, grain: vec3f) -> vec4f {
  let third = billow(grain * octaves.z + volumes[index].grain + vec3f(1.1, -1.7, 0.6) * volumes[index].boiling);
  return 0.14 * vec4f(third.x - 0.65, octaves.z * third.yzw);
}

// How far inside the carved surface a point is, in reliefs.
fn insideness(character: Character, form: vec4f, height: f32) -> f32 {
  return height - form.x / character.relief;
}

// Dust has a softer edge than soot.
fn extinctionAt(character: Character, form: vec4f, inside: f32) -> f32 {
  return character.extinction * form.w * ease(0.0, character.softness + 0.1 * form.z, inside);
}

// Crests cool first and turn to soot, while the fire goes on in the creases and under the skin.
fn heatAt(form: vec4f, inside: f32, height: f32, blotch: f32) -> f32 {
  let sheltered = 0.42 + 1.0 * min(inside, 0.3) - 2.3 * height + 0.42 * blotch;
  // As it cools the fire draws back, more than it dims.
  let edge = 1.15 - 0.95 * min(form.y, 1.4);
  return ease(edge - 0.16, edge + 0.2, sheltered) * ease(0.0, 0.45, form.y) * (0.3 + 0.36 * form.y + 0.45 * max(form.y - 1.25, 0.0) + 0.36 * saturate(sheltered - edge));
}
