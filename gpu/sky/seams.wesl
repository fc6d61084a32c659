// SwiftShader copies a cube's edges into its faces' borders only when a draw samples it. Until then, a compute pass
// reads whatever was in memory there. This draw covers no pixel.
import package::core::samplers::clampSampler;

var drawnCube: texture_cube<f32>;

@vertex
fn main() -> @builtin(position) vec4f {
  return textureSampleLevel(drawnCube, clampSampler, vec3f(1.0), 0.0);
}
