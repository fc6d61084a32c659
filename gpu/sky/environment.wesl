// Turns the sky into cube maps that light surfaces: blurred for each roughness (Karis 2013, "Real Shading in
// Unreal Engine 4", with the filtered importance sampling of Křivánek and Colbert 2008), and cosine-weighted.
import package::core::maths::{directionAt, frameAround, goldenTurns, largestHalf, pi, square};
import package::core::samplers::clampSampler;
import package::sky::map_light::mapRadiance;
import package::sky::sky::{mapSky, sky, skyMap, skyRadiance};

struct Blur {
  roughness: f32,
}

var<uniform> blur: Blur;
var sourceCube: texture_cube<f32>;
var facesOut: texture_storage_2d_array<rgba16float, write>;

// The point of a cube that a texel lies at. It is not a unit vector: its largest part is 1.
fn cubePoint(texel: vec2f, face: u32, side: f32) -> vec3f {
  let p = texel / side * 2.0 - 1.0;
  var points = array(
    vec3f(1.0, -p.y, -p.x),
    vec3f(-1.0, -p.y, p.x),
    vec3f(p.x, 1.0, p.y),
    vec3f(p.x, -1.0, -p.y),
    vec3f(p.x, -p.y, 1.0),
    vec3f(-p.x, -p.y, -1.0),
  );
  return points[face];
}

fn facing(texel: vec3u, within: vec2f) -> vec3f {
  return normalize(cubePoint(vec2f(texel.xy) + within, texel.z, f32(textureDimensions(facesOut).x)));
}

fn store(texel: vec3u, total: vec4f) {
  if any(texel.xy >= textureDimensions(facesOut)) { return; }
  textureStore(facesOut, texel.xy, texel.z, min(total / total.w, vec4f(largestHalf)));
}

// A panorama is sampled about once a texel, so that a small bright sun in it is not missed.
@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) texel: vec3u) {
  let across = clamp(textureDimensions(skyMap).x / (3u * textureDimensions(facesOut).x) + 1u, 1u, 16u);
  var total = vec4f(0.0);
  for (var index = 0u; index < across * across; index++) {
    let direction = facing(texel, (vec2f(vec2u(index % across, index / across)) + 0.5) / f32(across));
    if sky.kind == mapSky { total += vec4f(mapRadiance(direction), 1.0); }
    else { total += vec4f(skyRadiance(direction), 1.0); }
  }
  store(texel, total);
}

@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) texel: vec3u) {
  store(texel, textureSampleLevel(sourceCube, clampSampler, facing(texel, vec2f(0.5)), 0.0));
}

@compute @workgroup_size(8, 8)
fn glossy(@builtin(global_invocation_id) texel: vec3u) {
  let normal = facing(texel, vec2f(0.5));
  let axes = frameAround(normal);
  let alphaSquared = max(square(square(blur.roughness)), 1e-6);
  let count = select(48u, 1u, blur.roughness == 0.0);
  let texelAngle = 4.0 * pi / (6.0 * square(f32(textureDimensions(sourceCube).x)));
  var total = vec4f(0.0);
  for (var index = 0u; index < count; index++) {
    let share = f32(index) / f32(count);
    let cosine = sqrt((1.0 - share) / (1.0 + (alphaSquared - 1.0) * share));
    let light = reflect(-normal, axes * directionAt(f32(index) * goldenTurns, cosine));
    let likelihood = alphaSquared / (4.0 * pi * square(cosine * cosine * (alphaSquared - 1.0) + 1.0));
    let level = max(0.5 * log2(1.0 / (f32(count) * likelihood * texelAngle)) + 1.0, 0.0);
    total += saturate(dot(light, normal)) * textureSampleLevel(sourceCube, clampSampler, light, level);
  }
  store(texel, total);
}

@compute @workgroup_size(8, 8)
fn matt(@builtin(global_invocation_id) texel: vec3u) {
  let normal = facing(texel, vec2f(0.5));
  let side = textureDimensions(sourceCube).x;
  var total = vec4f(0.0);
  for (var index = 0u; index < side * side * 6u; index++) {
    let point = cubePoint(vec2f(vec2u(index % side, index / side % side)) + 0.5, index / (side * side), f32(side));
    // The cosine, times the texel's solid angle.
    let weight = max(dot(point, normal), 0.0) / square(dot(point, point));
    total += weight * textureSampleLevel(sourceCube, clampSampler, point, 0.0);
  }
  store(texel, total);
}
