// Reads the host's picture, with its depth in metres. Of a multisampled pixel it takes the nearest surface alone,
// since a colour mixed with what is behind would leave a fringe once water or smoke has covered that.
import package::core::maths::largestHalf;
import package::core::view::{outsidePicture, pixelSize, skyDepth};
import package::exchange::placement::{depthFrom, hostPixel};

var singleColor: texture_2d<f32>;
var singleDepth: texture_depth_2d;
var sampledColor: texture_multisampled_2d<f32>;
var sampledDepth: texture_depth_multisampled_2d;
// These three become the textures of host_picture.wesl.
var radianceOut: texture_storage_2d<rgba16float, write>;
var metresOut: texture_storage_2d<r32float, write>;
var edgesOut: texture_storage_2d<rg32uint, write>;

// Samples are on one surface if their depths are within the width of this many pixels.
const surfaceThickness = 6.0;

fn keep(pixel: vec2u, color: vec4f, metres: f32, samples: u32, behind: f32) {
  textureStore(radianceOut, pixel, min(color, vec4f(largestHalf)));
  textureStore(metresOut, pixel, vec4f(metres));
  textureStore(edgesOut, pixel, vec4u(samples, bitcast<u32>(behind), 0u, 0u));
}

@compute @workgroup_size(8, 8)
fn singleSampled(@builtin(global_invocation_id) invocation: vec3u) {
  if outsidePicture(invocation.xy) { return; }
  let source = hostPixel(invocation.xy);
  keep(invocation.xy, textureLoad(singleColor, source, 0), depthFrom(textureLoad(singleDepth, source, 0)), 1u, 0.0);
}

@compute @workgroup_size(8, 8)
fn multisampled(@builtin(global_invocation_id) invocation: vec3u) {
  if outsidePicture(invocation.xy) { return; }
  let source = hostPixel(invocation.xy);
  let count = textureNumSamples(sampledDepth);
  var nearest = skyDepth;
  for (var index = 0u; index < count; index++) {
    nearest = min(nearest, depthFrom(textureLoad(sampledDepth, source, index)));
  }
  var color = vec4f(0.0);
  var stored = 0.0;
  var samples = 0u;
  var behind = 0.0;
  for (var index = 0u; index < count; index++) {
    let own = textureLoad(sampledDepth, source, index);
    if depthFrom(own) - nearest > surfaceThickness * pixelSize(nearest) {
      behind = max(behind, depthFrom(own));
      continue;
    }
    color += textureLoad(sampledColor, source, index);
    stored += own;
    samples |= 1u << index;
  }
  let taken = f32(countOneBits(samples));
  keep(invocation.xy, color / taken, select(depthFrom(stored / taken), skyDepth, nearest >= skyDepth), samples, behind);
}
