// Lays smoke, sprites and the host's transparent layers over its opaque picture, nearest first. Each is dimmed by
// the smoke in front of it and shows that smoke in its own place, which is exact for blending by opacity.
import package::common::maths::{ease, largestHalf};
import package::common::view::{outsidePicture, skyDepth};
import package::particles::sprite::{Sprite, spriteAt, spriteList, tileSide};
import package::particles::tiles::{groupsPerTile, spriteBits};
import package::smoke::profile::{smokeBefore, smokeStart};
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
var<storage> tileGroups: array<u32>;
var radianceOut: texture_storage_2d<rgba16float, write>;

// A place in a tile's sprites: the bits still to visit in this word, and the words still to visit in this group.
struct Walk {
  bits: u32,
  word: u32,
  words: u32,
  nextGroup: u32,
}

struct Fragment {
  color: vec4f,
  depth: f32,
}

// The next sprite that shows at the pixel; at `skyDepth` when there are no more.
fn nextSprite(walk: ptr<function, Walk>, pixel: vec2u, solidDepth: f32) -> Fragment {
  let tile = pixel / tileSide;
  loop {
    while 0u == (*walk).words && 0u == (*walk).bits && groupsPerTile() > (*walk).nextGroup {
      (*walk).words = tileGroups[(tile.y * spriteList.columns + tile.x) * groupsPerTile() + (*walk).nextGroup];
      (*walk).nextGroup++;
    }
    if 0u == (*walk).bits {
      if 0u == (*walk).words { break; }
      (*walk).word = ((*walk).nextGroup - 1u) * 32u + firstTrailingBit((*walk).words);
      (*walk).words &= (*walk).words - 1u;
      (*walk).bits = spriteBits(tile, (*walk).word);
    }
    let sprite = sprites[(*walk).word * 32u + firstTrailingBit((*walk).bits)];
    (*walk).bits &= (*walk).bits - 1u;
    if min(sprite.depths.x, sprite.depths.y) - sprite.softness > solidDepth { continue; }
    var depth = 0.0;
    var color = spriteAt(sprite, vec2f(pixel) + 0.5, &depth);
    color *= sprite.opacity * ease(-0.6, 1.0, (solidDepth - depth) / sprite.softness);
    if any(color > vec4f(0.0)) { return Fragment(color, min(depth, solidDepth)); }
  }
  return Fragment(vec4f(0.0), skyDepth);
}

fn layerAt(pixel: vec2u, layer: u32, solidDepth: f32) -> Fragment {
  if layer >= layers.count { return Fragment(vec4f(0.0), skyDepth); }
  let depth = textureLoad(layerDepth, pixel, layer, 0).x;
  // One that lies on the opaque surface itself still shows.
  return Fragment(textureLoad(layerRadiance, pixel, layer, 0), select(skyDepth, depth, depth < solidDepth * 1.0001));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let solidDepth = depthAt(pixel);
  let clearUntil = smokeStart(pixel);
  var walk = Walk();
  var sprite = Fragment();
  var needsSprite = true;
  var layerNumber = 0u;
  var layer = layerAt(pixel, 0u, solidDepth);
  var radiance = vec3f(0.0);
  var clearness = 1.0;
  while clearness > 0.001 {
    if needsSprite { sprite = nextSprite(&walk, pixel, solidDepth); }
    needsSprite = sprite.depth <= layer.depth;
    var nearest = sprite;
    if !needsSprite {
      nearest = layer;
      layerNumber++;
      layer = layerAt(pixel, layerNumber, solidDepth);
    }
    if nearest.depth >= skyDepth { nearest = Fragment(vec4f(textureLoad(sceneRadiance, pixel, 0).rgb, 1.0), solidDepth); }
    var smoke = vec4f(0.0);
    if nearest.depth > clearUntil { smoke = smokeBefore(pixel, nearest.depth); }
    radiance += clearness * (nearest.color.a * smoke.rgb + (1.0 - smoke.a) * nearest.color.rgb);
    clearness *= 1.0 - nearest.color.a;
  }
  textureStore(radianceOut, pixel, vec4f(min(radiance, vec3f(largestHalf)), 1.0));
}
