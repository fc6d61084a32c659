// Turns the renderer's own textures into what `capture` returns.
import package::core::depth::depthAt;
import package::core::radiance::radianceAt;
import package::core::view::{outsidePicture, rayThrough, skyDepth};
import package::smoke::profile::{halfHiddenAt, profileAt, smokeExtent};
import package::stylized::ids::ballIdAt;
import package::surfaces::surface::surfaceAt;
import package::water::body::waters;
import package::water::hit::waterHitAt;

var valuesOut: texture_storage_2d<rgba32uint, write>;
var depthOut: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn radiance(@builtin(global_invocation_id) pixel: vec3u) {
  if outsidePicture(pixel.xy) { return; }
  textureStore(valuesOut, pixel.xy, bitcast<vec4u>(vec4f(radianceAt(pixel.xy), 1.0)));
}

// The normal and the id, and the depth. Smoke is seen where it has hidden half of what is behind, and faces the camera.
@compute @workgroup_size(8, 8)
fn geometry(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  var depth = depthAt(pixel);
  var found = vec4u(0u);
  if depth < skyDepth { found = vec4u(bitcast<vec3u>(surfaceAt(pixel).normal), surfaceAt(pixel).id); }
  let back = bitcast<vec3u>(-normalize(rayThrough(vec2f(pixel) + 0.5).direction));
  let ball = ballIdAt(pixel);
  if ball != 0u { found = vec4u(back, ball); }
  let water = waterHitAt(pixel);
  if water.surface < skyDepth {
    found = vec4u(bitcast<vec3u>(select(water.normal, -water.normal, water.fromBelow)), waters[water.surfaceBody].id);
  }
  let smoke = profileAt(pixel, depth);
  if smoke.total.a > 0.5 {
    depth = min(depth, halfHiddenAt(smoke));
    found = vec4u(back, textureLoad(smokeExtent, smoke.cell, 0).w);
  }
  textureStore(valuesOut, pixel, found);
  textureStore(depthOut, pixel, vec4f(depth));
}
