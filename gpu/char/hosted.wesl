// Chars a picture that a host has lit. Nothing says whose a pixel is, so it is taken to be of the solid whose box it is
// in, or of the ground that it lies on.
import package::char::scars::{charred, scarred};
import package::core::depth::depthAt;
import package::core::radiance::radianceAt;
import package::core::view::{outsidePicture, pixelSize, pointAt, skyDepth};
import package::ground::terrains::heightOver;
import package::sky::daylight::fogClearness;
import package::surfaces::surface::Surface;

var radianceOut: texture_storage_2d<rgba16float, write>;

const guessedAlbedo = 0.25;
// Metres by which a host's ground may differ from the world's.
const groundTolerance = 0.12;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let depth = depthAt(pixel);
  let position = pointAt(vec2f(pixel) + 0.5, depth);
  let margin = 0.01 + 0.5 * pixelSize(depth);
  var surface = Surface();
  var found = -1;
  for (var index = 0; depth < skyDepth && index < i32(arrayLength(&charred)); index++) {
    let axes = charred[index].axes;
    if charred[index].ground != 0u {
      if found >= 0 || abs(heightOver(charred[index].ground - 1u, position)) > groundTolerance + margin { continue; }
      surface.facing = axes[1];
      found = index;
      continue;
    }
    let offset = position - charred[index].position;
    let out = abs(offset * axes) - charred[index].halfExtents;
    let most = max(out.x, max(out.y, out.z));
    let bottom = -dot(abs(vec3f(0.0, 1.0, 0.0) * axes), charred[index].halfExtents);
    // What it stands on is not part of it.
    if most > margin || offset.y < bottom + 0.01 { continue; }
    surface.facing = normalize(axes * step(vec3f(most), out));
    found = index;
  }
  var radiance = radianceAt(pixel);
  if found >= 0 {
    surface.albedo = vec3f(guessedAlbedo);
    surface.normal = surface.facing;
    surface = scarred(surface, charred[found], position, depth);
    let burnt = radiance * surface.albedo / guessedAlbedo + surface.emissive;
    radiance = mix(radiance, burnt, fogClearness(length(position)));
  }
  textureStore(radianceOut, pixel, vec4f(radiance, 1.0));
}
