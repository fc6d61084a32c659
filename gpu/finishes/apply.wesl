// Works out the finish at each pixel that sees one set of textures.
import package::core::maths::square;
import package::core::scene::material::materials;
import package::lighting::finish::{Finish, finishArea, packFinish};
import package::surfaces::seen::{bumped, coordinatesOf, sampledAt, seenAt, visibility};

struct Factors {
  corner: vec2u,
  textureSet: u32,
  transmission: f32,
  specularColor: vec3f,
  specular: f32,
  ior: f32,
  clearCoat: f32,
  clearCoatRoughness: f32,
  // 0 if the coat has no normal map.
  clearCoatNormalScale: f32,
  // Those of the first three textures below, and of the last three.
  layouts: vec3u,
  coatLayouts: vec3u,
}

var<uniform> factors: Factors;
var transmissionMap: texture_2d<f32>;
var transmissionSampler: sampler;
var specularMap: texture_2d<f32>;
var specularSampler: sampler;
var specularColorMap: texture_2d<f32>;
var specularColorSampler: sampler;
var clearCoatMap: texture_2d<f32>;
var clearCoatSampler: sampler;
var clearCoatRoughnessMap: texture_2d<f32>;
var clearCoatRoughnessSampler: sampler;
var clearCoatNormalMap: texture_2d<f32>;
var clearCoatNormalSampler: sampler;
var<storage, read_write> finishesOut: array<vec4u>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy + factors.corner;
  let place = pixel - finishArea.corner;
  if any(place >= finishArea.size) { return; }
  let triangle = textureLoad(visibility, pixel, 0).xy;
  if triangle.x == 0u || materials[triangle.x - 1u].textureSet != factors.textureSet { return; }
  let seen = seenAt(pixel, triangle);
  let passing = sampledAt(transmissionMap, transmissionSampler, seen, coordinatesOf(seen, factors.layouts.x)).r;
  let strength = sampledAt(specularMap, specularSampler, seen, coordinatesOf(seen, factors.layouts.y)).a;
  let color = sampledAt(specularColorMap, specularColorSampler, seen, coordinatesOf(seen, factors.layouts.z)).rgb;
  let coat = sampledAt(clearCoatMap, clearCoatSampler, seen, coordinatesOf(seen, factors.coatLayouts.x)).r;
  let roughnessUvs = coordinatesOf(seen, factors.coatLayouts.y);
  let coatRoughness = sampledAt(clearCoatRoughnessMap, clearCoatRoughnessSampler, seen, roughnessUvs).g;
  var coatNormal = seen.normal;
  if factors.clearCoatNormalScale != 0.0 {
    let scale = factors.clearCoatNormalScale;
    coatNormal = bumped(clearCoatNormalMap, clearCoatNormalSampler, seen, factors.coatLayouts.z, scale);
  }
  let faceOn = min(square((factors.ior - 1.0) / (factors.ior + 1.0)) * factors.specularColor * color, vec3f(1.0));
  let finish = Finish(
    faceOn - 0.04,
    1.0 - factors.specular * strength,
    coatNormal * seen.side,
    factors.clearCoat * coat,
    factors.clearCoatRoughness * coatRoughness,
    factors.transmission * passing,
  );
  finishesOut[place.y * finishArea.size.x + place.x] = packFinish(finish);
}
