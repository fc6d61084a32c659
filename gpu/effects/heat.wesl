// The colour of fire, for flames and for the light that they cast.

// The radiance of flame, shaped like a black body's: dull red near a heat of 0.25, orange at 0.6, yellow at 0.9
// and white past 1.5.
fn flameRadiance(heat: f32) -> vec3f {
  let x = max(heat, 0.0);
  let red = 9.0 * x * x * x;
  let green = 0.04 + 0.32 * x * (0.45 + 0.55 * x);
  return vec3f(red, red * min(green, 0.88), red * min(green * green * green, 0.7));
}
