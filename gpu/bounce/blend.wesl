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
  if coverage == 0.0 { return Blend(mat2x4f(), 0.0, 1.0); }
  let within = (place - pastGrid(place)) / probeGrid.spacing;
  // What a probe loses by being hidden goes to those that see the place clearly, which keeps the change gradual.
  var own = mat2x4f();
  var heirs = mat2x4f();
  var totals = vec3f(1e-30);
  var surest = 0.0;
  for (var corner = 0u; corner < 8u; corner++) {
    let cell = cellAround(place, corner);
    let home = homeOf(cell);
    let offset = place - home.xyz + 1e-9;
    let isTested = probeGrid.visibility != 0u;
    let inFront = select(1.0, ease(0.0, 0.05 * probeGrid.unit, -dot(offset, facing)), isTested && any(facing != vec3f(0.0)));
    if home.w * inFront == 0.0 { continue; }
    let hidden = hiddenShare(tileOf(probeIn(cell)), planeSide, offset + facing * 0.1 * length(offset), offset, facing);
    let seen = select(1.0, ease(0.7, 0.0, hidden.x / (hidden.y + 0.02)), isTested);
    let nearness = max(1.0 - abs(within - vec3f(cell)), vec3f(0.002));
    let shares = nearness.x * nearness.y * nearness.z * inFront * vec3f(1.0, seen, square(square(seen)));
    own[corner >> 2u][corner & 3u] = shares.y;
    heirs[corner >> 2u][corner & 3u] = shares.z;
    totals += shares;
    surest = max(surest, seen * inFront);
  }
  let found = coverage * ease(0.0, 0.7, surest);
  var unseen = coverage - found;
  if unseen > 0.0 && !isEnclosed(place) { unseen = 0.0; }
  return Blend((own + heirs * ((totals.x - totals.y) / totals.z)) * (found / totals.x), unseen, 1.0 - found - unseen);
}

// The radiance of a white matt surface, and the share of it that is open to the sky. The map at `corner` of a tile is
// for the probe's own place. The one under it is for a place set back along each normal, by the metres in its alpha.
fn blendedLight(atlas: texture_2d<f32>, corner: vec2u, side: u32, blend: Blend, place: vec3f, normal: vec3f) -> vec4f {
  let within = vec2f(corner) + texelToward(normal, side) + 0.5;
  let size = vec2f(textureDimensions(atlas));
  var total = vec4f(0.0);
  var weights = vec2f(0.0, 1e-20);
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
    let height = dot(home.xyz - place, normal);
    // A probe comes into play gradually as a curved surface turns towards it.
    let favour = weight * (square(saturate(height / (0.6 * probeGrid.unit))) + 0.01);
    total += favour * vec4f(mix(own.rgb, back.rgb, saturate(height / (back.a + 1e-8))), own.a);
    weights += vec2f(weight, favour);
    let rank = luminance(own.rgb) + 1e6 * (1.0 - home.w);
    if rank < least {
      least = rank;
      darkest = own;
    }
  }
  return total * (weights.x / weights.y) + blend.unseen * darkest;
}
