// How the surface at one pixel divides the ray that meets it.
import package::core::maths::square;
import package::water::body::waters;
import package::water::hit::WaterHit;
import package::water::medium::fresnel;

struct Facet {
  // On the side that is seen.
  normal: vec3f,
  // The far side's index of refraction over the near side's.
  ratio: f32,
  mirrored: vec3f,
  reflectance: f32,
  bent: vec3f,
}

fn facetOf(hit: WaterHit, heading: vec3f) -> Facet {
  let body = hit.surfaceBody;
  let ratio = select(waters[body].indexOfRefraction, 1.0 / waters[body].indexOfRefraction, hit.fromBelow);
  // Facets that face away are hidden, and of rough ones those that lean towards the eye are seen most.
  let own = select(hit.normal, -hit.normal, hit.fromBelow);
  let facing = -dot(own, heading);
  let leaning = max(sqrt(square(max(facing, 0.0)) + 0.35 * (hit.spread - square(waters[body].roughness))), 0.005);
  let normal = normalize(own - heading * (max(facing, leaning) - facing));
  var mirrored = reflect(heading, normal);
  // A ray that is sent back across the surface meets the next wave, and is turned again.
  mirrored.y = abs(mirrored.y) * select(1.0, -1.0, hit.fromBelow);
  // Froth is no mirror.
  let reflectance = fresnel(saturate(-dot(normal, heading)), ratio) * hit.presence
    * (1.0 - 0.7 * sqrt(hit.bubbles) * f32(!hit.fromBelow));
  return Facet(normal, ratio, mirrored, reflectance, refract(heading, normal, 1.0 / ratio));
}
