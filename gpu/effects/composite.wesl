// Lays smoke, sprites and the host's transparent layers over its opaque picture, nearest first. Each is dimmed by
// the smoke and water in front of it and shows those in its own place, which is exact for blending by opacity.
import package::common::maths::{ease, largestHalf};
import package::common::view::{outsidePicture, rayThrough, skyDepth};
import package::particles::sprite::{Sprite, spriteAt, spriteList};
import package::particles::tiles::{groupsPerTile, spriteBits};
import package::smoke::profile::{Profile, profileAt, smokeBefore, withKnots};
import package::stage::surface::depthAt;
import package::water::sight::{Sight, sightAt};
import package::water::through::throughWater;

struct Layers {
  count: u32,
}

var<uniform> layers: Layers;
// Radiance times opacity, and opacity; nearest first.
var layerRadiance: texture_2d_array<f32>;
var layerDepth: texture_2d_array<f32>;
// With the water in it.
var sceneRadiance: texture_2d<f32>;
// Of the solid or the water's surface, whichever is nearer.
var sightDepth: texture_2d<f32>;
var<storage> sprites: array<Sprite>;
var<storage> tileGroups: array<u32>;
var radianceOut: texture_storage_2d<rgba16float, write>;

// Without the water's code, more pixels are worked on at once.
override hasWater: bool;

// With less than this left, nothing further back can be seen.
const hidden = 0.002;

var<private> here: vec2u;
var<private> solidDepth: f32;
var<private> smokeHere: Profile;
var<private> waterHere: Sight;
var<private> gathered: vec3f;
var<private> clearness: f32 = 1.0;
var<private> nextLayer: u32;

fn lay(color: vec4f, depth: f32) {
  let smoke = smokeBefore(smokeHere, depth);
  gathered += clearness * (color.a * smoke.rgb + (1.0 - smoke.a) * color.rgb);
  clearness *= 1.0 - color.a;
}

fn underWater(color: vec4f, depth: f32) -> vec4f {
  if !hasWater || (depth <= waterHere.surface && waterHere.stretch.y == 0.0) { return color; }
  return throughWater(waterHere, here, rayThrough(vec2f(here) + 0.5), color, depth);
}

fn layLayersBefore(limit: f32) {
  for (; nextLayer < layers.count; nextLayer++) {
    let depth = textureLoad(layerDepth, here, nextLayer, 0).x;
    if depth >= limit { return; }
    lay(underWater(textureLoad(layerRadiance, here, nextLayer, 0), depth), depth);
  }
}

fn laySprite(number: u32) {
  let sprite = sprites[number];
  var depth = 0.0;
  var color = spriteAt(sprite, vec2f(here) + 0.5, solidDepth, &depth);
  if all(color <= vec4f(0.0)) { return; }
  color *= sprite.opacity * ease(-0.6, 1.0, (solidDepth - depth) / sprite.softness);
  layLayersBefore(min(depth, solidDepth));
  lay(underWater(color, depth), min(depth, solidDepth));
}

// A workgroup is one tile, and all its pixels visit the same sprite at the same time.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u, @builtin(workgroup_id) tile: vec3u) {
  here = invocation.xy;
  if outsidePicture(here) { return; }
  solidDepth = depthAt(here);
  waterHere = sightAt(here);
  let reach = textureLoad(sightDepth, here, 0).x;
  smokeHere = profileAt(here, reach);
  if smokeHere.start < reach { smokeHere.total = underWater(smokeHere.total, smokeHere.start); }
  let firstGroup = (tile.y * spriteList.columns + tile.x) * groupsPerTile();
  var occupied = layers.count;
  for (var group = 0u; group < groupsPerTile(); group++) { occupied |= tileGroups[firstGroup + group]; }
  if reach > smokeHere.start && (occupied != 0u || reach < smokeHere.end) { smokeHere = withKnots(smokeHere, here, reach); }

  for (var group = 0u; group < groupsPerTile() && occupied != 0u; group++) {
    for (var words = tileGroups[firstGroup + group]; words != 0u && clearness > hidden; words &= words - 1u) {
      let word = group * 32u + firstTrailingBit(words);
      for (var bits = spriteBits(tile.xy, word); bits != 0u && clearness > hidden; bits &= bits - 1u) {
        laySprite(word * 32u + firstTrailingBit(bits));
      }
    }
  }
  // One that lies on the opaque surface itself still shows.
  layLayersBefore(min(solidDepth * 1.0001, skyDepth));
  lay(vec4f(textureLoad(sceneRadiance, here, 0).rgb, 1.0), reach);
  textureStore(radianceOut, here, vec4f(min(gathered, vec3f(largestHalf)), 1.0));
}
