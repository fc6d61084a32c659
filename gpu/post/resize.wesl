// Takes a picture to the size that it is shown at. Each square of a supersampled one is averaged, as light.
import package::core::maths::srgbFromLinear;

var source: texture_2d<f32>;
var pictureOut: texture_storage_2d<rgba8unorm, write>;

// Catmull and Rom's cubic keeps edges sharp. It is held within the nearest four texels, so that they do not ring.
fn enlarged(pixel: vec2u) -> vec3f {
  let size = vec2f(textureDimensions(source));
  let place = (vec2f(pixel) + 0.5) * size / vec2f(textureDimensions(pictureOut)) - 0.5;
  var total = vec3f(0.0);
  var least = vec3f(1.0);
  var most = vec3f(0.0);
  for (var index = 0u; index < 16u; index++) {
    let texel = floor(place) + vec2f(vec2u(index % 4u, index / 4u)) - 1.0;
    let color = textureLoad(source, vec2u(clamp(texel, vec2f(0.0), size - 1.0)), 0).rgb;
    let x = abs(texel - place);
    let weights = select(((2.5 - 0.5 * x) * x - 4.0) * x + 2.0, (1.5 * x - 2.5) * x * x + 1.0, x < vec2f(1.0));
    total += weights.x * weights.y * color;
    if all(x < vec2f(1.0)) {
      least = min(least, color);
      most = max(most, color);
    }
  }
  return clamp(total, least, most);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
  if any(pixel.xy >= textureDimensions(pictureOut)) { return; }
  if any(textureDimensions(source) < textureDimensions(pictureOut)) {
    textureStore(pictureOut, pixel.xy, vec4f(enlarged(pixel.xy), 1.0));
    return;
  }
  let side = textureDimensions(source).x / textureDimensions(pictureOut).x;
  var total = vec3f(0.0);
  for (var index = 0u; index < side * side; index++) {
    let shown = textureLoad(source, pixel.xy * side + vec2u(index % side, index / side), 0).rgb;
    total += select(pow((shown + 0.055) / 1.055, vec3f(2.4)), shown / 12.92, shown <= vec3f(0.04045));
  }
  textureStore(pictureOut, pixel.xy, vec4f(srgbFromLinear(total / f32(side * side)), 1.0));
}
