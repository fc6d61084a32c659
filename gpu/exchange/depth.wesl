// Works out what effects add to the host's depth buffer: a value for each of its pixels, or −1 where they add nothing.
import package::core::depth::depthAt;
import package::core::view::view;
import package::exchange::host_picture::hostMetres;
import package::exchange::placement::{ownPixel, placement, storedFrom};
import package::smoke::profile::{halfHiddenAt, profileAt};

var opaqueMetres: texture_2d<f32>;
var storedOut: texture_storage_2d<r32float, write>;

fn pixelAt(inViewport: vec2u) -> vec2u {
  return ownPixel(placement.first + vec2f(inViewport) + 0.5, vec2u(view.size));
}

fn keep(inViewport: vec2u, metres: f32) {
  let point = placement.first + vec2f(inViewport);
  if any(point > placement.last) { return; }
  let isNearer = metres < textureLoad(hostMetres, pixelAt(inViewport), 0).x;
  textureStore(storedOut, vec2u(point), vec4f(select(-1.0, storedFrom(metres), isNearer)));
}

// Only what nothing is seen through.
@compute @workgroup_size(8, 8)
fn opaque(@builtin(global_invocation_id) invocation: vec3u) {
  keep(invocation.xy, textureLoad(opaqueMetres, pixelAt(invocation.xy), 0).x);
}

// Water and thick smoke too.
@compute @workgroup_size(8, 8)
fn everything(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = pixelAt(invocation.xy);
  let reach = depthAt(pixel);
  keep(invocation.xy, min(reach, halfHiddenAt(profileAt(pixel, reach))));
}
