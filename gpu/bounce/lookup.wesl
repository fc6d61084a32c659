// The light that reaches a place other than straight from the sun or a lamp.
import package::sky::daylight::ambient;

// The radiance of a white matt surface. `facing` is the normal of the triangle itself.
fn ambientAt(position: vec3f, facing: vec3f, normal: vec3f) -> vec3f {
  return ambient(normal);
}

// The same, for smoke and particles.
fn ambientInAir(position: vec3f, normal: vec3f) -> vec3f {
  return ambient(normal);
}

// What a blurred reflection shows, given the sky in that direction.
fn mirroredAt(position: vec3f, facing: vec3f, direction: vec3f, sky: vec3f) -> vec3f {
  return sky;
}

// What a sharp reflection shows of things that are off screen, given the sky in that direction.
fn tracedAt(position: vec3f, direction: vec3f, sky: vec3f) -> vec3f {
  return sky;
}
