// The colour of fire, for flames and for the light that they cast.

// The radiance of flame in its brightest channel.
fn flameStrength(heat: f32) -> f32 {
  return 9.0 * pow(max(heat, 1e-9), 3.0);
}

// The share of that in green, for natural flame.
fn flameGreen(heat: f32) -> f32 {
  return min(0.04 + 0.32 * heat * (0.45 + 0.55 * heat), 0.88);
}

// One channel of flame of any hue, as a share of the brightest. It is `share` where natural flame has a green of 0.3.
fn flameShare(heat: f32, share: f32) -> f32 {
  return pow(max(share, 0.002), log(flameGreen(max(heat, 0.0))) / log(0.3));
}

// The radiance of flame, shaped like a black body's: dull red near a heat of 0.25, orange at 0.6, yellow at 0.9
// and white past 1.5.
fn flameRadiance(heat: f32) -> vec3f {
  let green = flameGreen(max(heat, 0.0));
  return flameStrength(heat) * vec3f(1.0, green, green * green * green);
}

// The same for any hue, which is deeper where it is cool and paler where it is hot.
fn tintedFlame(heat: f32, hue: vec3f) -> vec3f {
  if heat <= 0.0 { return vec3f(0.0); }
  let brightest = max(max(hue.r, hue.g), max(hue.b, 1e-9));
  let shares = hue / brightest;
  return flameStrength(heat) * brightest
    * vec3f(flameShare(heat, shares.r), flameShare(heat, shares.g), flameShare(heat, shares.b));
}
