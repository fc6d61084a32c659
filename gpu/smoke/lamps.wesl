// The light of point lights on the smoke along one ray. It is found once the march has ended, at four of its knots.
import package::core::maths::pi;
import package::core::view::{Ray, view};
import package::lights::local::{bins, bitsAt, pointLights};
import package::lights::shadow::irradianceAt;
import package::smoke::profile::{firstLevels, secondLevels};

// A light with a larger radius than this, in metres, is a ball of flame.
const largestBulb = 0.02;
// The share of a light behind thick smoke that still reaches its front.
const scatteredThrough = 0.12;

// The radiance of white smoke. `ray` starts where the smoke does, and `clearness` is what it leaves of the light behind
// it. A fireball is lit by its own glow, so flames light only the share of the smoke that has `cooled`.
fn lampsOnSmoke(pixel: vec2f, ray: Ray, nearKnots: vec4u, farKnots: vec4u, clearness: f32, cooled: f32) -> vec3f {
  let knots = vec4u(nearKnots.xz, farKnots.xz);
  // Each knot stands for the smoke between the levels on either side of its own.
  let after = vec4f(firstLevels.yw, secondLevels.y, 0.0);
  let shares = max(vec4f(1.0, after.xyz) - max(after, vec4f(clearness)), vec4f(0.0)) / (1.0 - clearness);
  let heading = normalize(ray.direction);
  var total = vec3f(0.0);
  for (var word = 0u; word < bins.lightWords; word++) {
    for (var bits = bitsAt(vec2u(min(pixel, view.size - 1.0)), word); bits != 0u; bits &= bits - 1u) {
      let light = pointLights[word * 32u + firstTrailingBit(bits)];
      let counts = select(1.0, cooled, light.radius > largestBulb);
      for (var knot = 0; knot < 4 && shares[knot] * counts > 0.0; knot++) {
        // Smoke too thin to pass a knot's level has that knot at its end, and is then taken at its middle.
        let depth = unpack2x16float(knots[knot]).x * select(1.0, 0.5, clearness > firstLevels.x);
        let position = ray.origin + ray.direction * depth;
        let behind = saturate(dot(normalize(light.position - position + 1e-6), heading));
        total += irradianceAt(light, position, vec3f(0.0)) * shares[knot] * counts
          * mix(1.0, max(clearness, scatteredThrough), behind);
      }
    }
  }
  return total * (0.5 / pi);
}
