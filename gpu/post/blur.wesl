// The filter that bloom is made with, and read with.
import package::core::samplers::clampSampler;

// Four bilinear taps on the diagonals, `reach` texels out.
fn around(image: texture_2d<f32>, place: vec2f, reach: f32) -> vec4f {
  let offset = reach / vec2f(textureDimensions(image));
  let mirrored = offset * vec2f(1.0, -1.0);
  let first = textureSampleLevel(image, clampSampler, place + offset, 0.0)
    + textureSampleLevel(image, clampSampler, place - offset, 0.0);
  return 0.25 * (
    first
      + textureSampleLevel(image, clampSampler, place + mirrored, 0.0)
      + textureSampleLevel(image, clampSampler, place - mirrored, 0.0)
  );
}
