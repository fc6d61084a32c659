// Cascaded shadows that soften with distance from the caster (Fernando 2005, "Percentage-Closer Soft Shadows").
// Each tap is compared with the receiver's own plane there, so wide filters need no large bias (Isidoro 2006).
// Optional: with no cascades, the sun reaches everything.
import package::core::maths::{discPoint, ease};
import package::core::samplers::shadowSampler;
import package::core::view::view;
import package::shadows::host_shadow::sunPastHost;

const cascadeCount = 4u;

struct Cascades {
  clipFromWorld: array<mat4x4f, cascadeCount>,
  radii: vec4f,
  depthRanges: vec4f,
  count: u32,
  // The penumbra's radius for each metre from the caster.
  spread: f32,
  distance: f32,
}

var<uniform> cascades: Cascades;
var shadowMap: texture_depth_2d_array;

const searchTaps = 8u;
const filterTaps = 16u;
// The widest penumbra, in texels. Beyond this the taps are too sparse to look smooth.
const widestPenumbra = 7.0;

fn mapPlace(cascade: u32, position: vec3f) -> vec3f {
  let clip = cascades.clipFromWorld[cascade] * vec4f(position, 1.0);
  return vec3f(clip.xy * vec2f(0.5, -0.5) + 0.5, clip.z);
}

// 1 well inside a cascade, and 0 at its sides and at its end that is furthest from the sun.
fn insideness(cascade: u32, place: vec3f) -> f32 {
  let radiiFromEnd = place.z * cascades.depthRanges[cascade] / cascades.radii[cascade];
  return ease(0.485, 0.445, max(abs(place.x - 0.5), abs(place.y - 0.5))) * ease(0.0, 4e-4, radiiFromEnd);
}

fn filtered(cascade: u32, position: vec3f, facing: vec3f) -> f32 {
  let side = f32(textureDimensions(shadowMap).x);
  let width = 2.0 * cascades.radii[cascade];
  let depthRange = cascades.depthRanges[cascade];
  let texel = width / side;
  let place = mapPlace(cascade, position + facing * 1.2 * texel);
  let turned = (cascades.clipFromWorld[cascade] * vec4f(facing, 0.0)).xyz
    * vec3f(0.5 * width, -0.5 * width, depthRange);
  let tilt = clamp(-turned.xy / max(turned.z, 0.05), vec2f(-6.0), vec2f(6.0));
  // The receiver's change of depth for each texel. The bias allows for the half texel further that a bilinear tap
  // reaches.
  let slope = tilt * texel / depthRange;
  let depth = place.z + (0.3 + 0.6 * length(tilt)) * texel / depthRange;

  var blockers = vec2f(0.0);
  for (var tap = 0u; tap <= searchTaps; tap++) {
    let offset = discPoint(tap, searchTaps) * widestPenumbra * f32(tap < searchTaps);
    let above = textureLoad(shadowMap, vec2i(place.xy * side + offset), cascade, 0) - depth - dot(slope, offset);
    if above > 0.0 { blockers += vec2f(above, 1.0); }
  }
  let radius = clamp(blockers.x / max(blockers.y, 1.0) * depthRange * cascades.spread / texel, 1.3, widestPenumbra);
  var lit = 0.0;
  for (var tap = 0u; tap < filterTaps; tap++) {
    let offset = discPoint(tap, filterTaps) * radius;
    lit += textureSampleCompareLevel(
      shadowMap, shadowSampler, place.xy + offset / side, cascade, depth + dot(slope, offset),
    );
  }
  return lit / f32(filterTaps);
}

fn withinDistance(position: vec3f) -> f32 {
  return ease(1.0, 0.9, dot(position, view.forward) / cascades.distance);
}

// The share of the sun that a surface sees past solids. `facing` is its triangle's normal.
fn sunOnSurface(position: vec3f, facing: vec3f) -> f32 {
  var remaining = withinDistance(position);
  var shade = 0.0;
  for (var cascade = 0u; cascade < cascades.count && remaining > 0.0; cascade++) {
    let weight = remaining * insideness(cascade, mapPlace(cascade, position));
    if weight > 0.0 { shade += weight * (1.0 - filtered(cascade, position, facing)); }
    remaining -= weight;
  }
  return 1.0 - shade;
}

// The same for a point in the air, from a single tap. In another renderer, its solids cast shadows here too.
fn sunInAir(position: vec3f) -> f32 {
  let pastHost = sunPastHost(position, vec3f(0.0));
  for (var cascade = 0u; cascade < cascades.count; cascade++) {
    let place = mapPlace(cascade, position);
    if insideness(cascade, place) > 0.0 {
      return pastHost * mix(
        1.0,
        textureSampleCompareLevel(shadowMap, shadowSampler, place.xy, cascade, place.z),
        withinDistance(position),
      );
    }
  }
  return pastHost;
}
