// Light at a place, from the eight probes round it (after Majercik et al. 2019, "Dynamic Diffuse Global Illumination").
import package::bounce::grid::{headingOf, homeOf, planeSide, probeAtlas, probeGrid, probeIn, texelToward, tileOf};
import package::bounce::sight::hiddenShare;
import package::common::maths::{discPoint, ease, frameAround, luminance, square};
import package::sky::daylight::clampSampler;

// Shares that add up to 1.
struct Blend {
  probes: mat2x4f,
  // Where no probe sees the place. The darkest of them is the guess that leaks least.
  unseen: f32,
  // Beyond the grid, where the sky lights things as if there were none.
  beyond: f32,
}

fn pastGrid(place: vec3f) -> vec3f {
  return place - clamp(place, vec3f(0.0), vec3f(probeGrid.counts - 1u) * probeGrid.spacing);
}

// Probes reach a spacing and a half past the last of them, and fade over one more.
fn coverageAt(place: vec3f) -> f32 {
  let past = abs(pastGrid(place)) / probeGrid.spacing;
  return ease(2.5, 1.5, max(past.x, max(past.y, past.z)));
}

fn cellAround(place: vec3f, corner: u32) -> vec3u {
  let last = vec3f(probeGrid.counts - 1u);
  let first = max(min(floor(place / probeGrid.spacing), last - 1.0), vec3f(0.0));
  return vec3u(min(first + vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)), last));
}

// A place past the grid's edge is still in the probes' room if one of them sees something further out.
fn isEnclosed(place: vec3f) -> bool {
  let past = pastGrid(place);
  if all(past == vec3f(0.0)) { return true; }
  let axes = frameAround(normalize(past));
  for (var tap = 0u; tap < 32u; tap++) {
    let cell = cellAround(place, tap & 7u);
    let aside = 0.8 * discPoint(tap, 32u);
    let texel = vec2u(texelToward(axes * vec3f(aside.x, 1.0, aside.y), planeSide) + 0.5);
    let heading = headingOf(texel, planeSide);
    let nearness = dot(textureLoad(probeAtlas, tileOf(probeIn(cell)) + texel, 0).xyz, heading);
    if nearness > 0.0 && dot(homeOf(cell).xyz + heading / nearness - place, past) > 0.0 { return true; }
  }
  return false;
}

fn blendAt(place: vec3f, facing: vec3f) -> Blend {
  let coverage = coverageAt(place);
  var weights = mat2x4f();
  if coverage == 0.0 { return Blend(weights, 0.0, 1.0); }
  let within = (place - pastGrid(place)) / probeGrid.spacing;
  var total = 1e-30;
  var surest = 0.0;
  for (var corner = 0u; corner < 8u; corner++) {
    let cell = cellAround(place, corner);
    let home = homeOf(cell);
    let offset = place - home.xyz + 1e-9;
    var seen = f32(home.w > 0.0);
    if probeGrid.visibility != 0u {
      if any(facing != vec3f(0.0)) { seen *= ease(0.0, 0.12 * probeGrid.unit, -dot(offset, facing)); }
      if seen == 0.0 { continue; }
      let hidden = hiddenShare(tileOf(probeIn(cell)), planeSide, offset + facing * 0.1 * length(offset), offset, facing);
      seen *= square(saturate(1.0 - 2.0 * hidden.x / (hidden.y + 0.02)));
    }
    let nearness = max(1.0 - abs(within - vec3f(cell)), vec3f(0.002));
    let weight = seen * nearness.x * nearness.y * nearness.z;
    weights[corner >> 2u][corner & 3u] = weight;
    total += weight;
    surest = max(surest, seen);
  }
  let found = coverage * saturate(4.0 * surest);
  var unseen = coverage - found;
  if unseen > 0.0 && !isEnclosed(place) { unseen = 0.0; }
  return Blend(weights * (found / total), unseen, 1.0 - found - unseen);
}

// The radiance of a white matt surface, and the share of it that is open to the sky. The map at `corner` of a tile is
// for the probe's own place. The one under it is for a place set back along each normal, by the metres in its alpha.
fn blendedLight(atlas: texture_2d<f32>, corner: vec2u, side: u32, blend: Blend, place: vec3f, normal: vec3f) -> vec4f {
  let within = vec2f(corner) + texelToward(normal, side) + 0.5;
  let size = vec2f(textureDimensions(atlas));
  var total = vec4f(0.0);
  var darkest = vec4f(0.0);
  var least = 1e30;
  for (var index = 0u; index < 8u; index++) {
    let weight = blend.probes[index >> 2u][index & 3u];
    if weight + blend.unseen == 0.0 { continue; }
    let cell = cellAround(place, index);
    let home = homeOf(cell);
    let texel = vec2f(tileOf(probeIn(cell))) + within;
    let own = textureSampleLevel(atlas, clampSampler, texel / size, 0.0);
    let back = textureSampleLevel(atlas, clampSampler, (texel + vec2f(0.0, f32(side))) / size, 0.0);
    total += weight * vec4f(mix(own.rgb, back.rgb, saturate(dot(home.xyz - place, normal) / (back.a + 1e-8))), own.a);
    let rank = luminance(own.rgb) + 1e6 * (1.0 - home.w);
    if rank < least {
      least = rank;
      darkest = own;
    }
  }
  return total + blend.unseen * darkest;
}
