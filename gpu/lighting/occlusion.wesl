// How much of the sky nearby geometry hides, from the depth buffer (McGuire et al. 2012, "Scalable Ambient
// Obscurance"). Each pixel of a 4 × 4 block looks in other directions, and shade.wesl averages the block.
import package::core::depth::depthAt;
import package::core::maths::{bayer, pi, square, unpackDirection};
import package::core::view::{outsidePicture, pixelSize, pointAt, skyDepth, view};
import package::surfaces::surface::surfaceFirst;

// The depth's float, with openness in place of its lowest byte.
var opennessOut: texture_storage_2d<r32float, write>;

const taps = 8u;
// Geometry that is further off than this many metres hides nothing.
const reach = 1.2;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let depth = depthAt(pixel);
  let radius = min(reach / pixelSize(depth), 0.12 * view.size.y);
  var hidden = 0.0;
  if depth < skyDepth && radius > 1.5 {
    let position = pointAt(vec2f(pixel) + 0.5, depth);
    let facing = unpackDirection(textureLoad(surfaceFirst, pixel, 0).w);
    let turn = bayer(pixel);
    let span = radius * pixelSize(depth);
    for (var tap = 0u; tap < taps; tap++) {
      let angle = 2.0 * pi * (turn + f32(tap) * 0.381966);
      let share = (f32(tap) + bayer(pixel.yx + 1u)) / f32(taps);
      let other = floor(
        clamp(
          vec2f(pixel) + 0.5 + vec2f(cos(angle), sin(angle)) * (1.0 + radius * share * sqrt(share)),
          vec2f(0.0),
          view.size - 1.0,
        )
      );
      let offset = pointAt(other + 0.5, min(depthAt(vec2u(other)), depth + 4.0 * span)) - position;
      let distance = length(offset) + 1e-5;
      hidden += saturate(dot(offset, facing) / distance - 0.12) * saturate(1.0 - square(distance / (1.5 * span)));
    }
  }
  let openness = u32(255.0 * saturate(1.0 - 2.1 * hidden / f32(taps)) + 0.5);
  // The lowest byte of the depth gives way to the openness. A depth of 0 would make it a number that may be flushed.
  textureStore(opennessOut, pixel, vec4f(bitcast<f32>((bitcast<u32>(max(depth, 1e-9)) & 0xffffff00u) | openness)));
}
