// Draws the mirror images of particles, nearest first, for mirrored.wesl.
import package::core::maths::{largestHalf, luminance};
import package::core::view::skyDepth;
import package::effects::screen::mirrorScale;
import package::effects::flame_layer::flamesAt;
import package::particles::shapes::spriteAt;
import package::particles::specks::specksAt;
import package::particles::sprite::{spriteList, sprites};
import package::particles::tiles::{advanced, cursorAt, mostVisits, rankAt, visitsOfCover};

var mirrorOut: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u, @builtin(workgroup_id) group: vec3u) {
  let size = textureDimensions(mirrorOut) / vec2u(1u, 2u);
  let cell = invocation.xy;
  if any(cell >= size) { return; }
  let tile = group.xy + vec2u(0u, spriteList.pictureRows);
  let specks = specksAt(cell, true);
  var speckClearness = vec2f(1.0);
  var total = vec4f(0.0);
  // The sum of the weights over the depths, and that of the weights.
  var nearness = vec2f(0.0);
  let flames = flamesAt(cell, true);
  var flameClearness = 1.0;
  var cursor = cursorAt(tile);
  for (var visits = 0u; cursor.bits != 0u && total.a < 0.99 && visits < mostVisits; visits++) {
    let fragment = spriteAt(sprites[rankAt(cursor)], (vec2f(cell) + 0.5) * f32(mirrorScale), skyDepth);
    if fragment.depth > 0.0 {
      let seen = fragment.color * (1.0 - total.a);
      let isBehind = fragment.depth > flames.depth;
      total += seen * vec4f(vec3f(1.0 - f32(isBehind) * flames.color.a), 1.0);
      if !isBehind { flameClearness = 1.0 - total.a; }
      nearness += vec2f(1.0 / fragment.depth, 1.0) * (seen.a + luminance(seen.rgb));
      speckClearness *= 1.0 - fragment.color.a * vec2f(vec2f(fragment.depth) < specks.depths);
      visits += visitsOfCover;
    }
    cursor = advanced(cursor, tile);
  }
  total += flames.color * vec4f(vec3f(flameClearness), 1.0 - total.a);
  nearness += vec2f(1.0 / flames.depth, 1.0) * flameClearness * (flames.color.a + luminance(flames.color.rgb));
  let glints = specks.radiance * 0.5 * (speckClearness.x + speckClearness.y);
  nearness += vec2f(1.0 / max(specks.depths.x, 1e-3), 1.0) * luminance(glints);
  let hasAny = f32(nearness.y > 0.0);
  textureStore(mirrorOut, cell, min(total + vec4f(glints, 0.0), vec4f(largestHalf)));
  textureStore(mirrorOut, cell + vec2u(0u, size.y), vec4f(nearness.x / max(nearness.y, 1e-20), hasAny, 0.0, 0.0));
}
