// How each layer is drawn. components/effects/layer.ts explains most members.
// Optional: with no particles, none is read.

const spriteKind = 0u;
const ringKind = 1u;
const ribbonKind = 2u;
const meshKind = 3u;

const additiveBlend = 0u;
const blendedBlend = 1u;
const litBlend = 2u;

const glowPattern = 0u;
const softPattern = 1u;
const solidPattern = 2u;
const starPattern = 3u;
const puffPattern = 4u;
const chunkPattern = 5u;
const flamePattern = 6u;
const jetPattern = 7u;
const wispPattern = 8u;
const imagePattern = 9u;

struct Look {
  kind: u32,
  pattern: u32,
  blend: u32,
  facing: u32,
  flameColor: vec3f,
  noiseScale: f32,
  softness: f32,
  churn: f32,
  sortOffset: f32,
  rim: f32,
  isMirrored: u32,
  // Whether its mesh has no holes, so that the back of an opaque one is never seen.
  isClosed: u32,
  // Each corner of its mesh is three entries of the table: its position and U, its normal and V, and its colour.
  firstCorner: u32,
  // Which of the effects' own shaders it has, from 1.
  shader: u32,
  inputs: vec4f,
  // Each is its first texel, its width, its height and its count of levels, which is 0 if there is no such image.
  image: vec4u,
  motion: vec4u,
  sixWay: vec4u,
  repeat: vec2f,
  scroll: vec2f,
  frames: vec2u,
  blendsFrames: u32,
  motionScale: f32,
}

var<storage> looks: array<Look>;
