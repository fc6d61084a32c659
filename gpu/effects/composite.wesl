// Lays smoke, sprites and the host's transparent layers over its opaque picture, nearest first. Each is dimmed by
// the smoke in front of it and shows that smoke in its own place, which is exact for blending by opacity.
import package::common::maths::{ease, largestHalf};
import package::common::view::{outsidePicture, skyDepth};
import package::particles::sprite::{Sprite, spriteAt, spriteList};
import package::smoke::profile::smokeBefore;
import package::stage::surface::depthAt;

struct Layers {
  count: u32,
}

var<uniform> layers: Layers;
// Radiance times opacity, and opacity; nearest first.
var layerRadiance: texture_2d_array<f32>;
var layerDepth: texture_2d_array<f32>;
var sceneRadiance: texture_2d<f32>;
var<storage> sprites: array<Sprite>;
var<storage> tileBits: array<u32>;
var radianceOut: texture_storage_2d<rgba16float, write>;

// A bit for each word of the tile's sprites that is not empty.
var<workgroup> occupied: array<atomic<u32>, 64>;

struct Blend {
  radiance: vec3f,
  clearness: f32,
  // The next transparent layer, and its depth.
  layer: u32,
  layerDepth: f32,
}

fn addBehind(blend: ptr<function, Blend>, color: vec4f, smoke: vec4f) {
  (*blend).radiance += (*blend).clearness * (color.a * smoke.rgb + (1.0 - smoke.a) * color.rgb);
  (*blend).clearness *= 1.0 - color.a;
}

fn depthOfLayer(pixel: vec2u, layer: u32) -> f32 {
  if layer >= layers.count { return skyDepth; }
  return textureLoad(layerDepth, pixel, layer, 0).x;
}

fn addLayersBefore(blend: ptr<function, Blend>, pixel: vec2u, depth: f32) {
  while depth > (*blend).layerDepth {
    addBehind(blend, textureLoad(layerRadiance, pixel, (*blend).layer, 0), smokeBefore(pixel, (*blend).layerDepth));
    (*blend).layer++;
    (*blend).layerDepth = depthOfLayer(pixel, (*blend).layer);
  }
}

fn spriteBits(tile: vec2u, word: u32) -> u32 {
  return tileBits[tile.x * spriteList.words + word] & tileBits[(spriteList.columns + tile.y) * spriteList.words + word];
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) invocation: vec3u, @builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var word = lane; word < spriteList.words; word += 256u) {
    if spriteBits(tile.xy, word) != 0u { atomicOr(&occupied[word / 32u], 1u << (word % 32u)); }
  }
  workgroupBarrier();
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let solidDepth = depthAt(pixel);
  let allSmoke = smokeBefore(pixel, solidDepth);
  var blend = Blend(vec3f(0.0), 1.0, 0u, depthOfLayer(pixel, 0u));
  for (var group = 0u; group * 32u < spriteList.words; group++) {
    for (var words = atomicLoad(&occupied[group]); words != 0u && blend.clearness > 0.003; words &= words - 1u) {
      let word = group * 32u + firstTrailingBit(words);
      for (var bits = spriteBits(tile.xy, word); bits != 0u; bits &= bits - 1u) {
        let sprite = sprites[word * 32u + firstTrailingBit(bits)];
        if min(sprite.depths.x, sprite.depths.y) - sprite.softness > solidDepth { continue; }
        var depth = 0.0;
        var color = spriteAt(sprite, vec2f(pixel) + 0.5, &depth);
        color *= sprite.opacity * ease(-0.6, 1.0, (solidDepth - depth) / sprite.softness);
        if all(color == vec4f(0.0)) { continue; }
        addLayersBefore(&blend, pixel, min(depth, solidDepth));
        var smoke = allSmoke;
        if allSmoke.a > 0.0 { smoke = smokeBefore(pixel, min(depth, solidDepth)); }
        addBehind(&blend, color, smoke);
      }
    }
  }
  // A layer that lies on the opaque surface itself still shows.
  addLayersBefore(&blend, pixel, min(solidDepth * 1.0001, skyDepth));
  addBehind(&blend, vec4f(textureLoad(sceneRadiance, pixel, 0).rgb, 1.0), allSmoke);
  textureStore(radianceOut, pixel, vec4f(min(blend.radiance, vec3f(largestHalf)), 1.0));
}
