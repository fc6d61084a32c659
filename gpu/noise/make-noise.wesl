// Fills the textures of noise.wesl: cellular noise (Worley 1996) and gradient noise (Perlin 2002).
import package::core::maths::{directionAt, random4};
import package::noise::noise::noiseCells;
import package::queries::effects::kernel::lobes::billowPoint;

var billowOut: texture_storage_3d<rgba16float, write>;
var smoothOut: texture_storage_3d<rgba16float, write>;
var latticeOut: texture_storage_3d<rgba8unorm, write>;

fn wrappedCell(cell: vec3i) -> vec3u {
  return vec3u(cell & vec3i(i32(noiseCells) - 1));
}

fn cellular(place: vec3f) -> vec4f {
  // A soft minimum rounds the creases just enough for the gradient to be filtered.
  let sharpness = 18.0;
  var total = vec4f(0.0);
  for (var index = 0; index < 27; index++) {
    let cell = vec3i(floor(place)) + vec3i(index % 3, index / 3 % 3, index / 9) - 1;
    let offset = place - vec3f(cell) - billowPoint(wrappedCell(cell));
    total += exp(-sharpness * dot(offset, offset)) * vec4f(1.0, offset);
  }
  let scale = 1.35;
  return vec4f(saturate(1.0 + scale * log(total.x) / sharpness), -2.0 * scale * total.yzw / total.x);
}

fn gradientNoise(place: vec3f) -> f32 {
  let within = fract(place);
  let fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
  var total = 0.0;
  for (var index = 0; index < 8; index++) {
    let corner = vec3i(index & 1, (index >> 1u) & 1, index >> 2u);
    let cell = wrappedCell(vec3i(floor(place)) + corner);
    let random = random4(cell.x + 100u, cell.y, cell.z);
    let weight = mix(1.0 - fade, fade, vec3f(corner));
    // A little value noise keeps the lattice points from all being zero.
    total += weight.x * weight.y * weight.z
      * (dot(directionAt(random.x, random.y * 2.0 - 1.0), within - vec3f(corner)) + 0.5 * (random.z - 0.5));
  }
  return total * 1.9;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) texel: vec3u) {
  let place = (vec3f(texel) + 0.5) / vec3f(textureDimensions(billowOut)) * noiseCells;
  textureStore(billowOut, texel, cellular(place));
  textureStore(latticeOut, texel, random4(texel.x, texel.y, texel.z));
  let nudge = vec2f(0.01, 0.0);
  let value = gradientNoise(place);
  let beside = vec3f(
    gradientNoise(place + nudge.xyy),
    gradientNoise(place + nudge.yxy),
    gradientNoise(place + nudge.yyx),
  );
  textureStore(smoothOut, texel, vec4f(value, (beside - value) / nudge.x));
}
