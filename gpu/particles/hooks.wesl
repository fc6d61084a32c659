// What a layer's own WGSL is given. programs.ts puts the calls to it in place of the two marked statements.
import package::noise::noise::{billow, perlin};

struct OwnParticle {
  position: vec3f,
  velocity: vec3f,
  size: f32,
  angle: f32,
  color: vec3f,
  opacity: f32,
  emission: vec3f,
  heat: f32,
  erosion: f32,
  frame: f32,
  age: f32,
  life: f32,
  random: f32,
  inputs: vec4f,
}

struct OwnPixel {
  uv: vec2f,
  color: vec3f,
  opacity: f32,
  age: f32,
  life: f32,
  random: f32,
  inputs: vec4f,
}

// A layer's functions may name both structs and both noises, so each of these keeps them all in its shader.
fn ownParticle(shader: u32, given: OwnParticle) -> OwnParticle {
  _ = perlin(given.position) + billow(given.position) + OwnPixel().inputs;
  let particleHooks = shader;
  return given;
}

fn ownShade(shader: u32, given: OwnPixel) -> vec4f {
  _ = perlin(given.color) + billow(given.color) + OwnParticle().inputs;
  let shadeHooks = shader;
  return vec4f(given.color, given.opacity);
}

// With an entry point this file is a shader, in which a layer's WGSL is first compiled alone.
@compute @workgroup_size(1)
fn check() {}
