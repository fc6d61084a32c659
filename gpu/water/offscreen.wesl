// Finds what the surface shows of solids that are not in the picture, in the fields of a probe grid. It is a pass of
// its own because its registers would slow the shading of every scene that has no such grid.
import package::bounce::lookup::tracedAt;
import package::core::view::{outsidePicture, rayThrough, skyDepth};
import package::water::facet::facetOf;
import package::water::hit::waterHitAt;

// Radiance; and 0 for nothing, 1 for what is mirrored, or 2 for what is seen through Snell's window.
var offscreenOut: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  let hit = waterHitAt(pixel);
  if outsidePicture(pixel) || hit.surface >= skyDepth { return; }
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let facet = facetOf(hit, normalize(ray.direction));
  let isThrough = hit.fromBelow && facet.reflectance < 0.5;
  let radiance = tracedAt(
    ray.origin + ray.direction * hit.surface,
    select(facet.mirrored, facet.bent, isThrough),
    vec3f(-1.0),
  );
  textureStore(offscreenOut, pixel, vec4f(radiance, f32(radiance.r >= 0.0) * (1.0 + f32(isThrough))));
}
