// The radiance of flame, shaped like a black body's: dull red near a heat of 0.25, orange at 0.6, yellow at 0.9
// and white past 1.5. `heat.ts` has the same curve.
fn flameRadiance(heat: f32) -> vec3f {
  let x = max(heat, 0.0);
  let green = 0.04 + 0.32 * x * (0.45 + 0.55 * x);
  return 9.0 * x * x * x * vec3f(1.0, min(green, 0.88), min(green * green * green, 0.7));
}
