// Turns the renderer's own textures into what `capture` returns.
import package::common::view::{outsidePicture, rayThrough, skyDepth};
import package::smoke::profile::{halfHiddenAt, profileAt, smokeExtent};
import package::stage::surface::{depthAt, surfaceAt};
import package::water::body::waters;
import package::water::sight::sightAt;

var ballIds: texture_2d<u32>;
var radiance: texture_2d<f32>;
var firstOut: texture_storage_2d<rgba32uint, write>;
var depthOut: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn widen(@builtin(global_invocation_id) pixel: vec3u) {
  if outsidePicture(pixel.xy) { return; }
  textureStore(firstOut, pixel.xy, bitcast<vec4u>(vec4f(textureLoad(radiance, pixel.xy, 0).rgb, 1.0)));
}

// The normal and the id, and the depth. Smoke is seen where it has hidden half of what is behind, and faces the camera.
@compute @workgroup_size(8, 8)
fn sense(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  var depth = depthAt(pixel);
  var found = vec4u(0u);
  if depth < skyDepth { found = vec4u(bitcast<vec3u>(surfaceAt(pixel).normal), surfaceAt(pixel).id); }
  let back = bitcast<vec3u>(-normalize(rayThrough(vec2f(pixel) + 0.5).direction));
  let ball = textureLoad(ballIds, min(pixel, textureDimensions(ballIds) - 1u), 0).x;
  if ball != 0u { found = vec4u(back, ball); }
  let water = sightAt(pixel);
  if water.surface < depth {
    depth = water.surface;
    found = vec4u(bitcast<vec3u>(select(water.normal, -water.normal, water.fromBelow)), waters[water.surfaceBody].id);
  }
  let smoke = profileAt(pixel, depth);
  if smoke.total.a > 0.5 {
    depth = min(depth, halfHiddenAt(smoke));
    found = vec4u(back, textureLoad(smokeExtent, smoke.cell, 0).w);
  }
  textureStore(firstOut, pixel, found);
  textureStore(depthOut, pixel, vec4f(depth));
}
