// The picture as it has been drawn so far, in linear radiance.

var sceneRadiance: texture_2d<f32>;

fn radianceAt(pixel: vec2u) -> vec3f {
  return textureLoad(sceneRadiance, pixel, 0).rgb;
}
