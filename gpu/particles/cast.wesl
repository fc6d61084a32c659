// Adds each particle that casts a shadow to the map of sun_map.wesl, as a ball with billows. One workgroup does one.
import package::noise::noise::billow;
import package::particles::look::{looks, puffPattern};
import package::smoke::sun_map::{depthUnit, heightCode, inSunSpace, metresOfSunTexel, sunMap, sunTexelOf};
import package::particles::grain::grainOf;
import package::queries::effects::kernel::records::Particle;

struct Casters {
  count: u32,
}

var<uniform> casters: Casters;
var<storage> particles: array<Particle>;
var<storage, read_write> sunDepthsOut: array<atomic<u32>>;

const lanes = 64u;
const castersInRow = 32768u;

@compute @workgroup_size(lanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let slot = group.y * castersInRow + group.x;
  if slot >= casters.count { return; }
  let particle = particles[slot];
  if particle.lifetime <= 0.0 || particle.part != 0u || particle.opacity <= 0.0 || particle.size <= 0.0 { return; }
  let center = inSunSpace(particle.position);
  let middle = sunTexelOf(center.xy);
  let texel = metresOfSunTexel(middle + 0.5) - metresOfSunTexel(middle - 0.5);
  // One that is smaller than a texel is spread wider and thinner.
  let radii = clamp(vec2f(0.5 * particle.size), 1.2 * texel, sunMap.widest * texel);
  let thinning = min(0.25 * particle.size * particle.size / (radii.x * radii.y), 1.0);
  let thickest = -log(1.0 - 0.85 * saturate(particle.opacity)) * thinning;
  let isPuff = looks[particle.layer].pattern == puffPattern;
  let grain = grainOf(particle);
  let side = vec2f(f32(sunMap.side));
  let first = vec2u(clamp(sunTexelOf(center.xy - radii), vec2f(0.0), side));
  let size = vec2u(clamp(ceil(sunTexelOf(center.xy + radii)), vec2f(0.0), side)) - first;
  for (var index = lane; index < size.x * size.y; index += lanes) {
    let own = first + vec2u(index % size.x, index / size.x);
    let place = (metresOfSunTexel(vec2f(own) + 0.5) - center.xy) / radii;
    let body = 1.0 - dot(place, place);
    var share = body;
    if isPuff {
      let billows = billow(vec3f(1.3 * place, 0.0) + grain).x - 0.65;
      share = min(1.5 * body - 0.35 - 0.4 * particle.erosion + 1.3 * billows * thinning, 3.0 * body);
    }
    if share <= 0.0 { continue; }
    let word = 4u * (own.y * sunMap.side + own.x);
    let reach = 0.5 * particle.size * sqrt(body);
    atomicAdd(&sunDepthsOut[word], u32(thickest * min(share, 1.0) * depthUnit + 0.5));
    atomicMax(&sunDepthsOut[word + 1u], heightCode(center.z + reach));
    atomicMax(&sunDepthsOut[word + 2u], heightCode(reach - center.z));
  }
}
