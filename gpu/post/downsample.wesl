// Averages each square of a supersampled picture, as light.
import package::core::maths::srgbFromLinear;

var source: texture_2d<f32>;
var pictureOut: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
  if any(pixel.xy >= textureDimensions(pictureOut)) { return; }
  let side = textureDimensions(source).x / textureDimensions(pictureOut).x;
  var total = vec3f(0.0);
  for (var index = 0u; index < side * side; index++) {
    let shown = textureLoad(source, pixel.xy * side + vec2u(index % side, index / side), 0).rgb;
    total += select(pow((shown + 0.055) / 1.055, vec3f(2.4)), shown / 12.92, shown <= vec3f(0.04045));
  }
  textureStore(pictureOut, pixel.xy, vec4f(srgbFromLinear(total / f32(side * side)), 1.0));
}
