// Tints, hazes and ripples a picture.
import package::core::depth::depthAt;
import package::core::radiance::sceneRadiance;
import package::core::samplers::clampSampler;
import package::core::view::{outsidePicture, view};
import package::sky::daylight::ambient;

struct Overlay {
  phases: vec4f,
  tint: vec3f,
  visibility: f32,
  distortion: f32,
}

var<uniform> overlay: Overlay;
var radianceOut: texture_storage_2d<rgba16float, write>;

// The share of the sky's light that the haze sends back.
const hazeAlbedo = 0.4;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  if outsidePicture(invocation.xy) { return; }
  let pixel = vec2f(invocation.xy) + 0.5;
  let place = pixel / view.size.y;
  let ripples = sin(vec4f(7.0, 19.0, 13.0, -23.0) * place.x + vec4f(17.0, 5.0, -29.0, 11.0) * place.y + overlay.phases);
  let moved = pixel + (0.65 * ripples.xy + 0.35 * ripples.zw) * overlay.distortion * view.size.y;
  let seen = textureSampleLevel(sceneRadiance, clampSampler, moved / view.size, 0.0).rgb;
  let clearness = exp(-min(depthAt(vec2u(clamp(moved, vec2f(0.5), view.size - 0.5))) / overlay.visibility, 50.0));
  let haze = hazeAlbedo * ambient(vec3f(0.0, 1.0, 0.0));
  textureStore(radianceOut, invocation.xy, vec4f(overlay.tint * mix(haze, seen, clearness), 1.0));
}
