// Optional: with no stylised explosion in view, this is one texel of zero.

// The entity of the ball that each pixel sees, or 0.
var ballIds: texture_2d<u32>;

fn ballIdAt(pixel: vec2u) -> u32 {
  return textureLoad(ballIds, min(pixel, textureDimensions(ballIds) - 1u), 0).x;
}
