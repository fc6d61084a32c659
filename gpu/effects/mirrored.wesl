// Particles as water mirrors them. They are drawn as a level mirror would show them, and each ray that leaves the
// waves looks that picture up where it is heading.
// Optional: with no particles over water, `screen` has no mirror.
import package::core::maths::ease;
import package::core::samplers::clampSampler;
import package::core::view::{pixelOf, view};
import package::effects::screen::{mirrorScale, mirroredPoint, nearDepth, screen};

// The upper half holds radiance times opacity, and opacity.
// The lower holds one over the depth, and 1, where there is any.
var mirroredParticles: texture_2d<f32>;

// How far waves bend a reflection depends on how far off its subject is.
// That is taken as this share of the way to the water.
const usualDistance = 0.3;

// Radiance and opacity within `reach` metres.
fn particlesAlong(origin: vec3f, direction: vec3f, reach: f32) -> vec4f {
  if screen.hasMirror == 0u { return vec4f(0.0); }
  let start = mirroredPoint(origin);
  let heading = direction * vec3f(1.0, -1.0, 1.0);
  let point = start + heading * (usualDistance * length(origin));
  if dot(point, view.forward) <= nearDepth() { return vec4f(0.0); }
  let size = vec2f(textureDimensions(mirroredParticles));
  let cell = clamp(pixelOf(point) / f32(mirrorScale), vec2f(0.5), size * vec2f(1.0, 0.5) - 0.5);
  let nearness = textureSampleLevel(mirroredParticles, clampSampler, cell / size + vec2f(0.0, 0.5), 0.0);
  if nearness.x <= 0.0 { return vec4f(0.0); }
  let distance = (nearness.y / nearness.x - dot(start, view.forward)) / max(dot(heading, view.forward), 0.05);
  return textureSampleLevel(mirroredParticles, clampSampler, cell / size, 0.0)
    * ease(1.3, 1.0, distance / (reach + 0.5));
}
