// Glowing spheres, added to the picture. Positions are relative to the camera.

import reprise::core::depth::depthAt;
import reprise::core::radiance::radianceAt;
import reprise::core::view::{outsidePicture, rayThrough};
import reprise::noise::noise::valueNoise;

struct Shield {
  center: vec3f,
  radius: f32,
  color: vec3f,
  age: f32,
}

var<storage> shields: array<Shield>;
var result: texture_storage_2d<rgba16float, write>;

// A shield glows where a surface is within this many metres behind it.
const seamWidth = 0.3;
// The size of the ripples on a shield, in metres, and how fast they rise, in metres a second.
const rippleSize = 0.5;
const rippleSpeed = 0.6;

// How brightly a point on a shield glows, which is most where it is seen edge on.
fn skinGlow(shield: Shield, point: vec3f, direction: vec3f) -> f32 {
  let outward = point - shield.center;
  let grazing = 1.0 - abs(dot(normalize(outward), normalize(direction)));
  let ripple = valueNoise((outward - vec3f(0.0, rippleSpeed * shield.age, 0.0)) / rippleSize);
  return (0.05 + grazing * grazing * grazing) * (0.5 + ripple);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if outsidePicture(id.xy) { return; }
  let ray = rayThrough(vec2f(id.xy) + 0.5);
  let depth = depthAt(id.xy);
  var radiance = radianceAt(id.xy);
  for (var index = 0u; index < arrayLength(&shields); index++) {
    let shield = shields[index];
    let speed = length(ray.direction);
    let nearest = dot(shield.center - ray.origin, ray.direction) / (speed * speed);
    let miss = distance(ray.origin + ray.direction * nearest, shield.center);
    if miss >= shield.radius { continue; }
    let halfChord = sqrt(shield.radius * shield.radius - miss * miss) / speed;
    for (var side = -1.0; side <= 1.0; side += 2.0) {
      let crossing = nearest + side * halfChord;
      if crossing <= 0.0 || crossing > depth { continue; }
      let seam = max(1.0 - (depth - crossing) * speed / seamWidth, 0.0);
      radiance += shield.color * (skinGlow(shield, ray.origin + ray.direction * crossing, ray.direction) + seam);
    }
  }
  textureStore(result, id.xy, vec4f(radiance, 1.0));
}
