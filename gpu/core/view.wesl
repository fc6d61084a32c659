// The camera. Positions are relative to it, with the world's axes, and "depth" is metres along its view axis.

struct View {
  clipFromWorld: mat4x4f,
  right: vec3f,
  orthographic: u32,
  up: vec3f,
  near: f32,
  forward: vec3f,
  far: f32,
  extent: vec2f,
  size: vec2f,
}

var<uniform> view: View;

// The depth of a pixel that sees only sky.
const skyDepth = 1e30;

// `direction` is not a unit vector: the point at a depth is origin + direction × depth.
struct Ray {
  origin: vec3f,
  direction: vec3f,
}

fn rayThrough(pixel: vec2f) -> Ray {
  let place = (pixel / view.size * 2.0 - 1.0) * view.extent;
  let across = view.right * place.x - view.up * place.y;
  if view.orthographic != 0u { return Ray(across, view.forward); }
  return Ray(vec3f(0.0), view.forward + across);
}

fn pointAt(pixel: vec2f, depth: f32) -> vec3f {
  let ray = rayThrough(pixel);
  return ray.origin + ray.direction * depth;
}

// Metres that one pixel spans at a depth.
fn pixelSize(depth: f32) -> f32 {
  return 2.0 * view.extent.y / view.size.y * select(depth, 1.0, view.orthographic != 0u);
}

fn pixelOf(position: vec3f) -> vec2f {
  let across = vec2f(dot(position, view.right), -dot(position, view.up));
  return across / pixelSize(dot(position, view.forward)) + view.size * 0.5;
}

// The depth in metres that a value of the depth buffer stands for.
fn metresFrom(stored: f32) -> f32 {
  if view.orthographic != 0u { return mix(view.far, view.near, stored); }
  return 1.0 / mix(1.0 / view.far, 1.0 / view.near, stored);
}

fn outsidePicture(pixel: vec2u) -> bool {
  return any(vec2f(pixel) >= view.size);
}
