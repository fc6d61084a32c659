// A jet of water on the screen: a fan of fibres that break up into drops towards its tip and its edges.
import package::core::maths::ease;
import package::noise::noise::{billow, perlin};

// Opacity, and how squarely the light falls. `place` is in radii, across the jet and along it from its root.
// `radius` is in pixels, and `broken` runs from 0 for a sheet to 1 for scattered drops.
fn jetAt(place: vec2f, length: f32, radius: f32, broken: f32, grain: vec3f, noiseScale: f32) -> vec2f {
  let along = saturate(place.y / length);
  let across = place.x / mix(0.35, 1.0, along);
  let coarse = perlin(grain + noiseScale * vec3f(1.3 * across, 1.5 * along, 0.0));
  let fibres = coarse.x
    + 0.7 * perlin(grain.zxy + noiseScale * vec3f(4.0 * across + 0.3 * coarse.y, 3.5 * along, 0.0)).x
    * ease(2.0, 6.0, radius);
  let body = saturate(1.0 - across * across) * ease(0.0, 0.35, along) * ease(1.0, 0.55, along);
  let water = body * max(0.8 + fibres, 0.0) * (1.0 - 0.6 * broken);
  let cell = grain.yzx + vec3f(7.0 * place.x, 3.2 * place.y, 0.0) + 0.3 * coarse.yzw;
  let drops = mix(billow(cell).x, billow(2.7 * cell).x, 0.7 * ease(12.0, 30.0, radius));
  let beaded = ease(0.0, 0.3, drops - 0.95 + 0.5 * water) * ease(0.0, 0.15, water);
  return vec2f(
    mix(saturate(0.75 * water), 0.6 * beaded + 0.35 * saturate(water), ease(5.0, 14.0, radius)),
    0.6 + 0.25 * fibres,
  );
}
