// glTF's metallic-roughness model: Lambert, and GGX (Walter et al. 2007) with height-correlated Smith masking
// (Heitz 2014) and Schlick's Fresnel term.
import package::bounce::lookup::ambientAndMirrored;
import package::core::maths::{pi, square};
import package::sky::daylight::glossySky;
import package::surfaces::surface::{Surface, faceOnReflectance, grazingReflectance};

// Below this a highlight of a point source is narrower than a pixel, and brighter than a half float.
const leastRoughness = 0.06;

// Only the diffuse part lets light through, so only it is weighted by opacity.
fn diffuseAlbedo(surface: Surface) -> vec3f {
  return surface.albedo * (1.0 - surface.metallic) * surface.opacity * (1.0 - surface.transmission);
}

// Radiance towards the eye for each unit of irradiance from `light`.
fn reflected(surface: Surface, eye: vec3f, light: vec3f) -> vec3f {
  let toLight = dot(surface.normal, light);
  if toLight <= 0.0 { return vec3f(0.0); }
  let toEye = max(dot(surface.normal, eye), 1e-3);
  let halfway = normalize(eye + light + surface.normal * 1e-6);
  let alphaSquared = square(square(max(surface.roughness, leastRoughness)));
  let cosine = dot(surface.normal, halfway);
  let across = cross(surface.normal, halfway);
  let distribution = alphaSquared / (pi * square(dot(across, across) + cosine * cosine * alphaSquared));
  let masking = 0.5 / (
    toLight * sqrt(mix(toEye * toEye, 1.0, alphaSquared)) + toEye * sqrt(mix(toLight * toLight, 1.0, alphaSquared))
  );
  let fresnel = mix(
    faceOnReflectance(surface),
    vec3f(grazingReflectance(surface)),
    pow(max(1.0 - dot(eye, halfway), 1e-6), 5.0),
  );
  return toLight * (
    diffuseAlbedo(surface) / pi * (1.0 - (0.04 + surface.reflectanceShift.g) * surface.specular)
      + distribution * masking * fresnel * glossShare(surface)
  );
}

// Light that leaves pass on, yellowed, and mostly forwards.
fn transmitted(surface: Surface, eye: vec3f, light: vec3f) -> vec3f {
  let forwards = square(saturate(0.4 - 0.6 * dot(eye, light)));
  return surface.albedo * vec3f(1.15, 1.05, 0.5) * surface.leafy * (0.06 + 0.42 * forwards)
    * saturate(dot(surface.normal, light) + 0.7) / pi;
}

// Glass reflects however clear it is, but something that is fading out should not leave its highlights behind.
fn glossShare(surface: Surface) -> f32 {
  return mix(saturate(surface.opacity * 8.0), surface.opacity, surface.metallic);
}

// The split-sum approximation, with the fitted curve of Karis 2014, "Physically Based Shading on Mobile".
fn reflectedAmbient(surface: Surface, position: vec3f, eye: vec3f, openness: f32) -> vec3f {
  let toEye = saturate(dot(surface.normal, eye));
  let fit = surface.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
  let split = vec2f(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * toEye)) * fit.x + fit.y) + fit.zw;
  // Light that bounces more than once between facets is put back (Fdez-Agüera 2019).
  let once = faceOnReflectance(surface) * split.x + grazingReflectance(surface) * max(split.y, 0.0);
  let gloss = once * (1.0 + faceOnReflectance(surface) * (1.0 / (split.x + split.y) - 1.0));
  let direction = mix(reflect(-eye, surface.normal), surface.normal, square(surface.roughness) * 0.7);
  let lights = ambientAndMirrored(
    position,
    surface.facing,
    surface.normal,
    direction,
    glossySky(direction, surface.roughness),
  );
  return openness * (diffuseAlbedo(surface) * (1.0 - gloss) * lights[0] + gloss * lights[1] * glossShare(surface));
}
