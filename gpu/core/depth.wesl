// The depth of the nearest surface that has been drawn so far, in metres along the view axis.

var sceneDepth: texture_2d<f32>;

fn depthAt(pixel: vec2u) -> f32 {
  return textureLoad(sceneDepth, pixel, 0).x;
}
