// A panorama as it lights the scene: with its sun taken out.
import package::sky::sky::{panoramaAt, sky, unturned};

struct MapLight {
  // Within this cone, what is over `ceiling` is the sun's.
  center: vec3f,
  leastCosine: f32,
  ceiling: vec3f,
  // The panorama's texels times this are radiance.
  scale: f32,
  // If the sun casts no shadow, its light is put back as a von Mises-Fisher lobe with this peak.
  glow: vec3f,
  direction: vec3f,
  sharpness: f32,
}

var<uniform> mapLight: MapLight;

fn mapRadiance(direction: vec3f) -> vec3f {
  let own = unturned(direction);
  var radiance = panoramaAt(own) * mapLight.scale;
  if dot(own, mapLight.center) > mapLight.leastCosine { radiance = min(radiance, mapLight.ceiling); }
  return (radiance + mapLight.glow * exp(mapLight.sharpness * (dot(own, mapLight.direction) - 1.0))) * sky.color;
}
