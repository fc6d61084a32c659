// Fire and smoke along any ray, from the coarse grids that light it: enough for what water mirrors and refracts.
import package::core::maths::{crossBox, pi};
import package::core::samplers::clampSampler;
import package::sky::daylight::daylight;
import package::smoke::volume::{
  absorption, fireHue, glowHue, localOf, mediumAtlas, ownLightAtlas, passedOn, placeOf, volumeList, volumes,
};

const glimpseSteps = 20;

// Radiance and opacity within `reach` metres. `skyLight` is the radiance of a white surface under the open sky.
fn smokeAlong(origin: vec3f, direction: vec3f, reach: f32, skyLight: vec3f) -> vec4f {
  var seen = vec4f(0.0);
  for (var index = 0u; index < volumeList.count && seen.a < 0.98; index++) {
    let local = localOf(index, origin);
    let span = clamp(
      crossBox(local, direction, volumes[index].low, volumes[index].high),
      vec2f(0.0),
      vec2f(reach * volumes[index].scale),
    );
    let step = (span.y - span.x) / f32(glimpseSteps);
    for (var number = 0; number < glimpseSteps && step > 0.0 && seen.a < 0.98; number++) {
      let place = placeOf(index, local + direction * (span.x + step * (f32(number) + 0.5)));
      let medium = textureSampleLevel(mediumAtlas, clampSampler, place, 0.0);
      if medium.x <= 0.0 { continue; }
      let light = textureSampleLevel(ownLightAtlas, clampSampler, place, 0.0);
      let white = daylight.sunIrradiance * (0.8 / pi * passedOn(light.x * absorption(index))) + skyLight * light.y;
      let fire = medium.y * fireHue(index, medium.z) + 0.3 * light.z * glowHue(index);
      seen += vec4f(mix(volumes[index].smokeColor, volumes[index].dustColor, medium.w) * white + fire, 1.0)
        * (1.0 - seen.a) * (1.0 - exp(-medium.x * step));
    }
  }
  return seen;
}
