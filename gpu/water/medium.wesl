// Water as a medium. Light is dimmed by Beer's law on its way down and on its way to the eye, and single scattering
// between is integrated in closed form. Radiance is kept divided by the square of the index, so it crosses unchanged.
import package::core::maths::{pi, square};
import package::sky::daylight::{ambient, daylight};
import package::water::body::waters;

// What lies in front of something: radiance that is added, and the share of its own that gets through.
struct WaterFog {
  glow: vec3f,
  clearness: vec3f,
}

// The scattering of the thickest bubbles, for each metre.
const thickestBubbles = 5.0;
// The metres that bubbles are driven down.
const bubbleDepth = 0.8;

fn behindFog(fog: WaterFog, color: vec4f) -> vec3f {
  return fog.glow * color.a + fog.clearness * color.rgb;
}

// Fresnel's equations for unpolarised light. `ratio` is the far side's index over the near side's.
fn fresnel(cosine: f32, ratio: f32) -> f32 {
  let under = ratio * ratio - 1.0 + cosine * cosine;
  if under <= 0.0 { return 1.0; }
  let g = sqrt(under);
  return 0.5 * square((g - cosine) / (g + cosine))
    * (1.0 + square((cosine * (g + cosine) - 1.0) / (cosine * (g - cosine) + 1.0)));
}

// The direction of the sun, seen from under level water.
fn sunFromBelow(body: u32) -> vec3f {
  let across = daylight.sunDirection.xz / waters[body].indexOfRefraction;
  return vec3f(across.x, sqrt(max(1.0 - dot(across, across), 1e-4)), across.y);
}

fn sunLetIn(body: u32) -> f32 {
  return 1.0 - fresnel(max(daylight.sunDirection.y, 1e-3), waters[body].indexOfRefraction);
}

// The mean of exp(−x) as x goes evenly from one value to the other.
fn meanClearness(first: vec3f, second: vec3f) -> vec3f {
  let change = max(abs(second - first), vec3f(1e-3));
  return exp(-min(first, second)) * (1.0 - exp(-change)) / change;
}

// The fog over `distance` metres along a unit `heading`, from `under` metres below the surface. `sunlit` is 0 in
// shadow.
fn waterFog(body: u32, under: f32, heading: vec3f, distance: f32, sunlit: f32) -> WaterFog {
  let extinction = waters[body].extinction;
  let path = min(distance, 1e4);
  let depths = max(vec2f(under, under - heading.y * path), vec2f(0.0));
  let toSun = sunFromBelow(body);
  let downward = daylight.sunIrradiance * saturate(daylight.sunDirection.y) * sunLetIn(body);
  // Henyey and Greenstein 1941.
  let g = waters[body].scatteringAnisotropy;
  let phase = (1.0 - g * g) / (4.0 * pi * pow(1.0 + g * g - 2.0 * g * dot(heading, toSun), 1.5));
  let fromSun = downward / toSun.y * phase * sunlit
    * meanClearness(extinction * depths.x / toSun.y, extinction * (depths.y / toSun.y + path));
  // The sky's light comes down within Snell's cone. Light that is scattered again comes from all round, and from beyond
  // a shadow.
  let albedo = waters[body].scattering / max(extinction, vec3f(1e-9));
  let skyward = ambient(vec3f(0.0, 1.0, 0.0));
  let diffuse = skyward * 0.28 * max(1.0 + 2.2 * g * heading.y, 0.1)
    + (skyward + downward / pi * mix(0.6, 1.0, sunlit)) * 0.16 * albedo / (1.0 - 0.75 * albedo);
  let fromSky = diffuse * meanClearness(extinction * depths.x, extinction * (depths.y + path));
  return WaterFog(waters[body].scattering * path * (fromSun + fromSky), exp(-extinction * path));
}

// The layer of bubbles and silt under churned water, `path` metres deep, where a white surface has the radiance
// `light`. Light is scattered in it many times, and takes the colour of what is not absorbed (Kubelka and Munk 1931).
fn bubbleFog(body: u32, bubbles: f32, path: f32, light: vec3f) -> WaterFog {
  let scattering = thickestBubbles * bubbles * bubbles;
  let absorption = waters[body].extinction - waters[body].scattering;
  let lost = sqrt(absorption / (absorption + 0.25 + 0.36 * scattering) + 0.01);
  let clearness = exp(-scattering * min(path, bubbleDepth));
  return WaterFog(light * (1.0 - clearness) * saturate((1.0 - lost) / (1.0 + lost)), vec3f(clearness));
}
