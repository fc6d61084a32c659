// Sand: drifts, patches of ripples, and grains.
import package::core::maths::{ease, pi};
import package::surfaces::patterns::{PatternSample, SurfacePoint, lumps, octave, resolved};

// Metres from one ripple to the next, and the way that they run.
const rippleLength = 0.19;
const rippleCourse = vec3f(0.94, 0.0, 0.34);

fn sand(point: SurfacePoint, plain: PatternSample) -> PatternSample {
  let banks = octave(point, 9.0);
  let drifts = octave(point, 1.3);
  let dimples = lumps(point, 0.31);
  let grains = octave(point, 0.006) + 0.5 * octave(point, 0.03);
  // Ripples wander and fork, and are steeper on their lee. They lie only on ground that is level and undug.
  let phase = 2.0 * pi * (dot(point.position, rippleCourse) / rippleLength + 2.0 * drifts.x + 0.9 * dimples.x);
  let rippled = ease(-0.2, 0.4, banks.x + 0.4 * drifts.x) * ease(0.9, 0.98, point.normal.y) * ease(0.05, 0.0, point.dug)
    * resolved(point, 0.4 * rippleLength);
  let shade = 1.0 + 0.1 * banks.x + 0.07 * drifts.x + 0.2 * grains.x + 0.04 * rippled * sin(phase);
  return PatternSample(
    plain.albedo * shade * (1.0 - 0.3 * ease(0.0, 0.3, point.dug)),
    plain.roughness,
    0.05 * drifts.yzw + 0.06 * (1.0 - rippled) * dimples.yzw + 0.12 * grains.yzw
      + 0.16 * rippled * (cos(phase) + 0.4 * cos(2.0 * phase)) * rippleCourse,
    0.0,
  );
}
