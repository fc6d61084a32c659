// The shadow map that another renderer has drawn for its sun.
// Optional: with no cascades, the sun reaches everything.
import package::core::samplers::shadowSampler;

const mostHostCascades = 4u;

struct HostShadow {
  // To texture coordinates and stored depth.
  mapFromWorld: array<mat4x4f, mostHostCascades>,
  // The least and the greatest texture coordinates of each cascade.
  regions: array<vec4f, mostHostCascades>,
  layers: vec4u,
  // The width of a texel, in metres.
  texels: vec4f,
  // The change of stored depth for each metre towards the sun.
  slopes: vec4f,
  count: u32,
}

var<uniform> hostShadow: HostShadow;
var hostShadowMap: texture_depth_2d_array;

// The share of the sun that gets past the host's solids. `facing` is a surface's normal, or zero in the air.
fn sunPastHost(position: vec3f, facing: vec3f) -> f32 {
  for (var cascade = 0u; cascade < hostShadow.count; cascade++) {
    let texel = hostShadow.texels[cascade];
    let place = (hostShadow.mapFromWorld[cascade] * vec4f(position + 2.0 * texel * facing, 1.0)).xyz;
    if any(place.xy < hostShadow.regions[cascade].xy) || any(place.xy > hostShadow.regions[cascade].zw) { continue; }
    let slope = hostShadow.slopes[cascade];
    // A host fits its map round its own solids. A point beyond them is still in their shadow, and in no other.
    let depth = clamp(place.z + slope * texel, 1e-4, 1.0 - 1e-4);
    let greater = textureSampleCompareLevel(hostShadowMap, shadowSampler, place.xy, hostShadow.layers[cascade], depth);
    return select(1.0 - greater, greater, slope > 0.0);
  }
  return 1.0;
}
