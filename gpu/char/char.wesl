// Chars the stage's surfaces, each of which knows its entity. The list of solids is in rising order of id.
import package::char::scars::{charred, scarred};
import package::core::depth::depthAt;
import package::core::view::{outsidePicture, pointAt, skyDepth};
import package::surfaces::surface::{packFirst, packSecond, surfaceAt};

var firstOut: texture_storage_2d<rgba32uint, write>;
var secondOut: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let depth = depthAt(pixel);
  if depth >= skyDepth { return; }
  var surface = surfaceAt(pixel);
  var range = vec2u(0u, arrayLength(&charred) - 1u);
  while range.x < range.y {
    let middle = (range.x + range.y) / 2u;
    range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), charred[middle].id < surface.id);
  }
  if charred[range.x].id == surface.id {
    surface = scarred(surface, charred[range.x], pointAt(vec2f(pixel) + 0.5, depth), depth);
  }
  textureStore(firstOut, pixel, packFirst(surface));
  textureStore(secondOut, pixel, packSecond(surface));
}
