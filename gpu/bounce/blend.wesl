// Light at a place, from the eight probes round it (after Majercik et al. 2019, "Dynamic Diffuse Global Illumination").
import package::bounce::grid::{
  axesAcross, detailCorner, detailReach, detailSide, headingOf, homeOf, lightCorner, lightSide, planeSide, probeAtlas,
  probeGrid, probeIn, probeReach, texelToward, tileOf,
};
import package::bounce::visibility::hiddenShare;
import package::core::maths::{discPoint, ease, frameAround, luminance, square};
import package::core::samplers::clampSampler;

struct Blend {
  // Each probe's weight by its nearness, and how much it sees of the place.
  weights: mat2x4f,
  seen: mat2x4f,
  // 1 where no probe sees the place.
  doubt: f32,
  // The share that is beyond the grid, where the sky lights things as if there were none.
  beyond: f32,
}

fn pastGrid(place: vec3f) -> vec3f {
  return place - clamp(place, vec3f(0.0), vec3f(probeGrid.counts - 1u) * probeGrid.spacing);
}

// The share of the light at a place that comes from the probes. It fades over the last spacing of their reach.
fn coverageAt(place: vec3f) -> f32 {
  let past = abs(pastGrid(place)) / probeGrid.spacing;
  return ease(probeReach, probeReach - 1.0, max(past.x, max(past.y, past.z)));
}

fn cellAround(place: vec3f, corner: u32) -> vec3u {
  let last = vec3f(probeGrid.counts - 1u);
  let first = max(min(floor(place / probeGrid.spacing), last - 1.0), vec3f(0.0));
  return vec3u(min(first + vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)), last));
}

// A place past the grid's edge is still in the probes' room if they see things as far out, along each axis.
fn isEnclosed(place: vec3f) -> bool {
  let outward = sign(pastGrid(place));
  if all(outward == vec3f(0.0)) { return true; }
  let axes = frameAround(normalize(outward));
  var furthest = vec3f(-1e30);
  for (var tap = 0u; tap < 40u; tap++) {
    let cell = cellAround(place, tap & 7u);
    let aside = 1.2 * discPoint(tap * 7u % 40u, 40u);
    let texel = vec2u(texelToward(axes * vec3f(aside.x, 1.0, aside.y), planeSide) + 0.5);
    let heading = headingOf(texel, planeSide);
    let plane = textureLoad(probeAtlas, tileOf(probeIn(cell)) + texel, 0);
    let nearness = dot(plane.xyz, heading);
    if nearness > 0.0 { furthest = max(furthest, (homeOf(cell).xyz + heading / nearness - place) * outward + plane.w); }
  }
  return all(furthest > vec3f(-0.02 * probeGrid.unit));
}

// A probe's weight by its nearness to a place, and how much it sees of it.
fn worthOf(cell: vec3u, place: vec3f, facing: vec3f) -> vec2f {
  let home = homeOf(cell);
  let nearness = max(1.0 - abs((place - pastGrid(place)) / probeGrid.spacing - vec3f(cell)), vec3f(0.002));
  // One that had to move is close to something, which fills much of its view.
  let moved = distance(home.xyz, vec3f(cell) * probeGrid.spacing) / probeGrid.unit;
  let weight = nearness.x * nearness.y * nearness.z * f32(home.w > 0.0) / (1.0 + square(moved / 0.1));
  if probeGrid.visibility == 0u || weight == 0.0 { return vec2f(weight, f32(weight > 0.0)); }
  let offset = place - home.xyz + 1e-9;
  let height = -dot(offset, facing);
  var seen = select(ease(0.0, 0.05 * probeGrid.unit, height), 1.0, all(facing == vec3f(0.0)));
  if seen > 0.0 {
    // The corner of a room can be in sight of three texels out of four and still hide what is in it.
    let hidden = hiddenShare(
      tileOf(probeIn(cell)),
      planeSide,
      offset + facing * 0.1 * length(offset),
      offset,
      facing,
      0.05 * height,
    );
    seen *= ease(0.25, 0.0, hidden.x / (hidden.y + 0.02));
  }
  return vec2f(weight, seen);
}

fn blendAt(place: vec3f, facing: vec3f) -> Blend {
  var blend = Blend(mat2x4f(), mat2x4f(), 1.0, 1.0 - coverageAt(place));
  if blend.beyond == 1.0 { return blend; }
  for (var corner = 0u; corner < 8u; corner++) {
    let worth = worthOf(cellAround(place, corner), place, facing);
    blend.weights[corner >> 2u][corner & 3u] = worth.x;
    blend.seen[corner >> 2u][corner & 3u] = worth.y;
    blend.doubt = min(blend.doubt, ease(0.7, 0.0, worth.y));
  }
  if blend.doubt > 0.0 && !isEnclosed(place) { blend.beyond = mix(blend.beyond, 1.0, blend.doubt); }
  return blend;
}

// The stops of light that a surface gains, at `offset` from a probe, over its nearest point to that probe.
fn detailAt(cell: vec3u, offset: vec3f, normal: vec3f) -> f32 {
  let size = abs(normal);
  let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
  let within = clamp((offset / (detailReach * probeGrid.spacing) * axesAcross(axis)).xy, vec2f(-1.0), vec2f(1.0)) + 1.5;
  let texel = vec2f(tileOf(probeIn(cell)) + detailCorner + vec2u(axis * detailSide, 0u)) + within;
  let gains = textureSampleLevel(probeAtlas, clampSampler, texel / vec2f(textureDimensions(probeAtlas)), 0.0);
  return select(gains.y, gains.x, normal[axis] > 0.0) * ease(0.75, 0.95, size[axis]);
}

// The radiance of a white matt surface, and the share of it that is open to the sky. The map at `corner` of a tile is
// for the probe's own place. The one under it is for a place set back along each normal, by the metres in its alpha.
//
// The first round takes the probes that see the place or, with none, the darkest, which is the guess that leaks least.
// A second lets the hidden ones back in where their light is much like that, so that furniture leaves no patches.
fn blendedLight(
  atlas: texture_2d<f32>,
  corner: vec2u,
  side: u32,
  blend: Blend,
  place: vec3f,
  normal: vec3f,
  rounds: u32,
) -> vec4f {
  let within = vec2f(corner) + texelToward(normal, side) + 0.5;
  let size = vec2f(textureDimensions(atlas));
  var found = vec4f(0.0);
  for (var turn = 0u; turn < rounds; turn++) {
    var total = vec4f(0.0);
    var weights = 1e-30;
    var darkest = vec4f(0.0);
    var least = 1e30;
    for (var index = 0u; index < 8u; index++) {
      let seen = blend.seen[index >> 2u][index & 3u];
      var weight = blend.weights[index >> 2u][index & 3u] * select(1.0, seen * seen, turn == 0u);
      if weight + blend.doubt == 0.0 { continue; }
      let cell = cellAround(place, index);
      let home = homeOf(cell);
      let texel = vec2f(tileOf(probeIn(cell))) + within;
      let own = textureSampleLevel(atlas, clampSampler, texel / size, 0.0);
      let back = textureSampleLevel(atlas, clampSampler, (texel + vec2f(0.0, f32(side))) / size, 0.0);
      let height = dot(home.xyz - place, normal);
      var light = vec4f(mix(own.rgb, back.rgb, saturate(height / (back.a + 1e-8))), own.a);
      if turn > 0u {
        // It holds for the surface right behind the probe, and not for one at another depth.
        let gain = detailAt(cell, place - home.xyz, normal) * ease(0.3, 0.1, abs(height / (back.a + 1e-8) - 1.0));
        light = vec4f(light.rgb * exp2(gain), light.a);
        // A brighter one is trusted less: a dark patch looks like a shadow, and a bright one like a leak.
        let pad = 0.1 * luminance(found.rgb) + 1e-12;
        let stops = log2((light.rgb + pad) / (found.rgb + pad));
        let unlike = max(2.5 * stops, -stops);
        light = mix(found, light, max(seen * seen, ease(1.5, 0.5, max(unlike.r, max(unlike.g, unlike.b)))));
      }
      // A probe comes into play gradually as a curved surface turns towards it.
      weight *= square(saturate(height / (0.6 * probeGrid.unit))) + 0.01;
      // Light falls off along a curve, which a straight blend would overshoot.
      total += weight * sqrt(light);
      weights += weight;
      let rank = luminance(light.rgb) + 1e6 * (1.0 - home.w);
      if rank < least {
        least = rank;
        darkest = light;
      }
    }
    found = mix((total / weights) * (total / weights), darkest, blend.doubt * f32(turn == 0u));
  }
  return found;
}

// A probe's own light, on a white matt surface.
fn lightOf(cell: vec3u, normal: vec3f) -> vec3f {
  let texel = vec2f(tileOf(probeIn(cell)) + lightCorner) + texelToward(normal, lightSide) + 0.5;
  return textureSampleLevel(probeAtlas, clampSampler, texel / vec2f(textureDimensions(probeAtlas)), 0.0).rgb;
}

// A rougher blend that is much quicker to compile, for smoke and for what is seen in reflections.
fn roughLight(place: vec3f, facing: vec3f, normal: vec3f, sky: vec3f) -> vec3f {
  let coverage = coverageAt(place);
  if coverage == 0.0 { return sky; }
  var total = vec4f(0.0, 0.0, 0.0, 1e-30);
  var darkest = vec3f(1e30);
  var doubt = 1.0;
  for (var corner = 0u; corner < 8u; corner++) {
    let cell = cellAround(place, corner);
    let worth = worthOf(cell, place, facing);
    if worth.x == 0.0 { continue; }
    let light = lightOf(cell, normal);
    total += worth.x * worth.y * worth.y * vec4f(light, 1.0);
    darkest = min(darkest, light);
    doubt = min(doubt, ease(0.7, 0.0, worth.y));
  }
  let past = pastGrid(place);
  let isOutside = darkest.x == 1e30
    || select(dot(past, facing), length(past), all(facing == vec3f(0.0))) > 0.3 * probeGrid.unit;
  return mix(sky, mix(total.rgb / total.w, select(darkest, sky, isOutside), doubt), coverage);
}
