// Lays smoke, sprites and transparent layers over the opaque picture, nearest first. Each is dimmed by
// the smoke and water in front of it and shows those in its own place, which is exact for blending by opacity.
import package::core::depth::depthAt;
import package::core::maths::largestHalf;
import package::core::radiance::{radianceAt, sceneRadiance};
import package::core::samplers::clampSampler;
import package::core::view::{outsidePicture, skyDepth, view};
import package::effects::flame_layer::flamesAt;
import package::glass::layers::{layerDepthAt, layerRadiance, layerTintAt};
import package::particles::shapes::spriteAt;
import package::particles::specks::specksAt;
import package::particles::sprite::sprites;
import package::particles::tiles::{advanced, cursorAt, mostVisits, rankAt, visitsOfCover};
import package::smoke::profile::{profileAt, smokeBefore};
import package::water::through::{SeenWater, depthBehindWater, throughWater, waterSeenAt};

// Alpha is the share of the opaque picture that shows through.
var radianceOut: texture_storage_2d<rgba16float, write>;

// Without the water's code, more pixels are worked on at once.
override hasWater: bool;

// With less than this left, nothing further back can be seen.
const hidden = 0.002;

fn underWater(water: SeenWater, pixel: vec2u, color: vec4f, depth: f32) -> vec4f {
  if !hasWater { return color; }
  return throughWater(water, pixel, color, depth);
}

// The opaque picture, seen through distortion that is at `depth`. What is in front of that is not drawn into it.
fn shiftedRadiance(pixel: vec2u, shift: vec2f, depth: f32) -> vec3f {
  let place = clamp(vec2f(pixel) + 0.5 + shift, vec2f(0.5), view.size - 0.5);
  if all(shift == vec2f(0.0)) { return radianceAt(pixel); }
  for (var corner = 0u; corner < 4u; corner++) {
    let texel = min(vec2u(place - 0.5) + vec2u(corner & 1u, corner >> 1u), vec2u(view.size) - 1u);
    if depthAt(texel) < depth { return radianceAt(pixel); }
  }
  return textureSampleLevel(sceneRadiance, clampSampler, place / view.size, 0.0).rgb;
}

// A workgroup is one tile, and all its pixels visit the same sprite at the same time. Sprites, layers and the opaque
// picture go through one loop, so that each large function is compiled once.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u, @builtin(workgroup_id) tile: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let reach = depthAt(pixel);
  var cursor = cursorAt(tile.xy);
  var solidDepth = reach;
  var water = SeenWater();
  if hasWater {
    solidDepth = textureLoad(depthBehindWater, pixel, 0).x;
    water = waterSeenAt(pixel);
  }
  var smoke = profileAt(pixel, reach);
  if smoke.start < reach { smoke.total = underWater(water, pixel, smoke.total, smoke.start); }

  let furthest = bitcast<u32>(select(skyDepth, smoke.end, smoke.total.a > 0.999));
  var gathered = vec3f(0.0);
  var clearness = vec3f(1.0);
  var through = 0.0;
  var layer = 0u;
  var nextLayer = layerDepthAt(pixel, 0u);
  var specks = specksAt(pixel, false);
  var nextFlames = flamesAt(pixel, false).depth;
  var shift = vec2f(0.0);
  var shiftDepth = skyDepth;
  var visits = 0u;
  while any(clearness > vec3f(hidden)) {
    var next = cursor;
    var color = vec4f(0.0);
    // A layer that lies on the opaque surface itself still shows.
    var depth = min(solidDepth * 1.0001, skyDepth);
    let nextOther = min(min(nextLayer, nextFlames), specks.depths.x);
    if cursor.bits != 0u {
      let sprite = sprites[rankAt(cursor)];
      // What the next sprite needs is fetched while this one is shaded.
      next = advanced(cursor, tile.xy);
      // Behind opaque smoke, this one and all after it are hidden.
      if sprite.key > furthest || visits > mostVisits {
        cursor.bits = 0u;
        continue;
      }
      let fragment = spriteAt(sprite, vec2f(pixel) + 0.5, solidDepth);
      visits += select(visitsOfCover, 1u, fragment.depth == 0.0);
      color = fragment.color;
      depth = fragment.depth;
      if nextOther >= depth && any(fragment.shift != vec2f(0.0)) {
        shift += clearness.g * fragment.shift;
        shiftDepth = min(shiftDepth, depth);
      }
      if nextOther >= depth && all(color <= vec4f(0.0)) {
        cursor = next;
        continue;
      }
    }
    let isLast = cursor.bits == 0u && nextOther >= depth;
    var tint = vec3f(0.0);
    if isLast {
      color = vec4f(shiftedRadiance(pixel, shift, shiftDepth), 1.0);
    } else if nextOther >= depth {
      cursor = next;
    } else if nextOther == nextLayer {
      tint = layerTintAt(pixel, layer).rgb;
      color = textureLoad(layerRadiance, pixel, layer, 0);
      depth = nextLayer;
      layer++;
      nextLayer = layerDepthAt(pixel, layer);
    } else if nextOther == nextFlames {
      let flames = flamesAt(pixel, false);
      color = flames.color;
      depth = nextFlames;
      shift += clearness.g * flames.shift;
      shiftDepth = min(shiftDepth, depth);
      nextFlames = skyDepth;
    } else {
      color = vec4f(0.5 * specks.radiance, 0.0);
      depth = nextOther;
      specks.depths = vec2f(specks.depths.y, skyDepth);
    }
    // The march has stopped at the opaque surface, unless it was led past it by a further pixel of its cell.
    if isLast { depth = select(reach, skyDepth, smoke.end < 1.03 * reach); }
    else { color = underWater(water, pixel, color, depth); }
    let before = smokeBefore(smoke, depth);
    if isLast { through = clearness.g * (1.0 - before.a); }
    gathered += clearness * ((color.a + tint) * before.rgb + (1.0 - before.a) * color.rgb);
    clearness *= 1.0 - color.a - tint;
  }
  textureStore(radianceOut, pixel, vec4f(min(gathered, vec3f(largestHalf)), through));
}
