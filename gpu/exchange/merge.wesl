// Decides what goes back to each sample of the host's picture. One that the effects have left alone is not written.
// At an edge, the samples behind the nearest surface take the result of the neighbour that is nearest in depth.
import package::core::depth::depthAt;
import package::core::maths::packHalves;
import package::core::radiance::sceneRadiance;
import package::core::view::{outsidePicture, skyDepth, view};
import package::exchange::host_picture::{hostEdges, hostMetres, hostRadiance};
import package::exchange::placement::{ownPixel, placement};

// RGBA as half floats, for the nearest surface and for what is behind it.
var colorsOut: texture_storage_2d<rgba32uint, write>;
// The samples that get each of those, in 16 bits apiece.
var coverageOut: texture_storage_2d<r32uint, write>;
var hostColor: texture_storage_2d<rgba16float, write>;

// A step or two of a half float, which is as much as passing through a pass can change one.
const rounding = 0.0015;

fn isChanged(pixel: vec2u) -> bool {
  let before = textureLoad(hostRadiance, pixel, 0).rgb;
  return any(abs(textureLoad(sceneRadiance, pixel, 0).rgb - before) > rounding * abs(before) + 1e-6);
}

// On a see-through canvas, effects need opacity of their own. The result's alpha is what they let through;
// light that hides nothing, such as a spark's, is as opaque as it is bright.
fn mergedColor(pixel: vec2u) -> vec4f {
  let result = textureLoad(sceneRadiance, pixel, 0);
  let color = result.rgb;
  let before = textureLoad(hostRadiance, pixel, 0);
  var opacity = before.a;
  if opacity < 1.0 {
    let reach = depthAt(pixel);
    let change = abs(color - before.rgb);
    let cover = max(1.0 - result.a, saturate(max(change.r, max(change.g, change.b))));
    opacity = mix(opacity, 1.0, select(cover, 1.0, reach < textureLoad(hostMetres, pixel, 0).x));
  }
  return vec4f(color, opacity);
}

fn packedColor(pixel: vec2u) -> vec2u {
  return packHalves(mergedColor(pixel)).xy;
}

fn mostAlike(pixel: vec2u, metres: f32) -> vec2u {
  var offsets = array(
    vec2i(0), vec2i(1, 0), vec2i(-1, 0), vec2i(0, 1), vec2i(0, -1), vec2i(1), vec2i(-1), vec2i(1, -1), vec2i(-1, 1),
  );
  var best = pixel;
  var least = 4.0 * skyDepth;
  for (var index = 0; index < 9; index++) {
    let other = vec2u(clamp(vec2i(pixel) + offsets[index], vec2i(0), vec2i(view.size) - 1));
    let gap = abs(textureLoad(hostMetres, other, 0).x - metres);
    if gap < least {
      least = gap;
      best = other;
    }
  }
  return best;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let edge = textureLoad(hostEdges, pixel, 0).xy;
  var samples = select(0u, edge.x, isChanged(pixel));
  var behind = vec2u(0u);
  if edge.y != 0u {
    let other = mostAlike(pixel, bitcast<f32>(edge.y));
    behind = packedColor(other);
    if isChanged(other) { samples |= ~edge.x << 16u; }
  }
  textureStore(colorsOut, pixel, vec4u(packedColor(pixel), behind));
  textureStore(coverageOut, pixel, vec4u(samples));
}

// Where the host's texture is a storage one, it is written at once, with no render pass.
@compute @workgroup_size(8, 8)
fn direct(@builtin(global_invocation_id) invocation: vec3u) {
  let point = placement.first + vec2f(invocation.xy);
  if any(point > placement.last) { return; }
  let pixel = ownPixel(point + 0.5, vec2u(view.size));
  if isChanged(pixel) { textureStore(hostColor, vec2u(point), mergedColor(pixel)); }
}
