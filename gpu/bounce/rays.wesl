// A probe's rays. `traceRays` finds what they meet, which holds until a solid changes; `lightHits` lights that
// directly; and `addBounce` adds to it the light of the bounce before.
import package::bounce::batch::{
  GlowSample, Surfel, glowSamples, glowWeights, rayCount, rayRadiance, refresh, refreshedProbe, surfels,
};
import package::bounce::beams::{Beam, beamFrom, lampBeam, sunBeam};
import package::bounce::blend::{Blend, blendAt, blendedLight};
import package::bounce::grid::{cellOf, homeOf, planeSide, probeAtlas, texelToward, tileOf};
import package::bounce::solid::noHit;
import package::bounce::trace::{clearanceOf, lampRay, planeOf, shadowRay, sightRay, surfaceHitBy, trace};
import package::core::maths::{directionAt, goldenTurns, luminance, pi, random4, square};
import package::lights::local::PointLight;
import package::sky::daylight::{ambient, glossySky};

struct Hit {
  // The weights of the probes that see it, as 16-bit fractions.
  probes: vec4u,
  albedo: vec3f,
  doubt: f32,
  glow: vec3f,
  beyond: f32,
  direct: vec3f,
  lift: f32,
}

var<storage, read_write> hits: array<Hit>;
var<storage> lamps: array<PointLight>;
var earlierAtlas: texture_2d<f32>;

// Shadow rays to point lights from each hit. With more lights than this, they are drawn by their strength.
const lampBeams = 4u;
// Samples of glowing things that compete for a hit's one shadow ray (Talbot et al. 2005, "Importance Resampling").
const glowCandidates = 8u;
// The sky is blurred about as wide as a ray's share of the sphere.
const skyRoughness = 0.3;

// The share of a glowing surface that is left to direct samples, and not to rays that happen to meet it: Veach's power
// heuristic, leaning to the rays, since those also place the light's edges.
fn sampledShare(density: f32, offset: vec3f, normal: vec3f) -> f32 {
  let ratio = density * dot(offset, offset) / max(abs(dot(normalize(offset), normal)), 0.25) * (pi / f32(rayCount));
  return 1.0 - 1.0 / (1.0 + square(min(ratio, 1e9)));
}

fn glowOn(point: GlowSample, place: vec3f, normal: vec3f) -> vec3f {
  let offset = point.place - place;
  let squared = dot(offset, offset) + 1e-12;
  let cosines = max(dot(offset, normal), 0.0) * max(-dot(offset, point.normal), 0.0) / squared;
  return point.radiance * (point.area * cosines / squared * sampledShare(1.0 / point.area, offset, point.normal));
}

fn glowBeam(place: vec3f, normal: vec3f, chance: vec2f) -> Beam {
  var total = 0.0;
  var left = chance.y;
  var beam = Beam();
  for (var candidate = 0u; candidate < glowCandidates; candidate++) {
    let point = glowSamples[u32((f32(candidate) + chance.x) * f32(rayCount / glowCandidates))];
    let light = glowOn(point, place, normal);
    if luminance(light) <= 0.0 { continue; }
    total += luminance(light);
    let odds = luminance(light) / total;
    if left < odds || odds == 1.0 {
      beam = beamFrom(point.place + point.normal * point.lift, place, light / luminance(light));
      left /= odds;
    } else {
      left = (left - odds) / (1.0 - odds);
    }
  }
  beam.light *= total * f32(rayCount / glowCandidates);
  return beam;
}

fn drawnLampBeam(turn: u32, place: vec3f, normal: vec3f, chance: f32) -> Beam {
  if refresh.lampCount <= lampBeams { return lampBeam(lamps[turn], place, normal); }
  var total = 0.0;
  for (var lamp = 0u; lamp < refresh.lampCount; lamp++) {
    total += luminance(lampBeam(lamps[lamp], place, normal).light);
  }
  var left = total * (f32(turn) + chance) / f32(lampBeams);
  for (var lamp = 0u; lamp < refresh.lampCount; lamp++) {
    let beam = lampBeam(lamps[lamp], place, normal);
    left -= luminance(beam.light);
    if left < 0.0 {
      return Beam(
        beam.origin,
        beam.direction,
        beam.length,
        beam.light * (total / luminance(beam.light) / f32(lampBeams)),
      );
    }
  }
  return Beam();
}

// A small opening lies in the plane of what surrounds it.
fn openingToward(probe: u32, direction: vec3f) -> Surfel {
  let first = min(vec2u(texelToward(direction, planeSide)), vec2u(planeSide - 2u));
  var plane = vec3f(0.0);
  for (var tap = 0u; tap < 4u; tap++) {
    let beside = textureLoad(probeAtlas, tileOf(probe) + first + vec2u(tap & 1u, tap >> 1u), 0).xyz;
    if dot(beside, direction) > max(dot(plane, direction), 1e-6) { plane = beside; }
  }
  return Surfel(direction / select(dot(plane, direction), 1.0, all(plane == vec3f(0.0))), 1u, plane);
}

@compute @workgroup_size(64)
fn traceRays(@builtin(global_invocation_id) invocation: vec3u) {
  let probe = refreshedProbe(invocation.y);
  let ray = probe * rayCount + invocation.x;
  let home = homeOf(cellOf(probe));
  // A Fibonacci spiral, turned differently for each probe, so that their errors cancel.
  let chance = random4(probe, 0u, 0u);
  let direction = directionAt(
    fract(f32(invocation.x) * goldenTurns) + chance.x,
    1.0 - 2.0 * (f32(invocation.x) + chance.y) / f32(rayCount),
  );
  surfels[ray] = openingToward(probe, direction);
  if home.w == 0.0 { return; }
  let rayHit = trace(home.xyz, direction, noHit, sightRay);
  if rayHit.distance == noHit { return; }
  let surface = surfaceHitBy(home.xyz, direction, rayHit);
  let offset = surface.place - home.xyz + 1e-9;
  surfels[ray] = Surfel(offset, 0u, planeOf(home.xyz, surface));
  let blend = blendAt(surface.place, surface.normal);
  var weights = mat2x4f(
    blend.weights[0] * blend.seen[0] * blend.seen[0],
    blend.weights[1] * blend.seen[1] * blend.seen[1],
  );
  weights *= 1.0 / (dot(weights[0] + weights[1], vec4f(1.0)) + 1e-30);
  let probes = vec4u(
    pack2x16unorm(weights[0].xy),
    pack2x16unorm(weights[0].zw),
    pack2x16unorm(weights[1].xy),
    pack2x16unorm(weights[1].zw),
  );
  let glow = surface.glow * (1.0 - sampledShare(surface.density, offset, surface.normal));
  hits[ray] = Hit(probes, surface.albedo, blend.doubt, glow, blend.beyond, vec3f(0.0), clearanceOf(surface, rayHit));
}

@compute @workgroup_size(64)
fn lightHits(@builtin(global_invocation_id) invocation: vec3u) {
  let probe = refreshedProbe(invocation.y);
  let ray = probe * rayCount + invocation.x;
  let home = homeOf(cellOf(probe));
  let surfel = surfels[ray];
  let isHit = surfel.escaped == 0u;
  let normal = -normalize(select(surfel.offset, surfel.plane, isHit));
  let place = home.xyz + surfel.offset;
  let lifted = place + normal * hits[ray].lift;
  let chance = random4(ray, 1u, 0u);
  var irradiance = vec3f(0.0);
  // One loop holds every shadow ray, so that `trace` is compiled once. The first is the probe's own, to one sample.
  let beams = select(1u, 3u + min(refresh.lampCount, lampBeams), isHit);
  for (var turn = select(2u, 0u, refresh.sampleCount > 0u); turn < beams; turn++) {
    var beam = sunBeam(lifted, normal);
    if turn == 0u {
      let point = glowSamples[invocation.x];
      beam = beamFrom(
        point.place + point.normal * point.lift,
        home.xyz,
        vec3f(sampledShare(1.0 / point.area, point.place - home.xyz, point.normal)),
      );
      beam.light *= f32(home.w > 0.0 && dot(home.xyz - point.place, point.normal) > 0.0);
    } else if turn == 1u {
      beam = glowBeam(place, normal, chance.xy);
    } else if turn > 2u {
      beam = drawnLampBeam(turn - 3u, place, normal, chance.z);
    }
    if any(beam.light > vec3f(0.0)) {
      if turn == 1u || turn > 2u { beam = beamFrom(beam.origin, lifted, beam.light); }
      beam.light *= f32(
        trace(beam.origin, beam.direction, beam.length, select(shadowRay, lampRay, turn > 2u)).distance == beam.length
      );
    }
    if turn == 0u { glowWeights[ray] = beam.light.x; } else { irradiance += beam.light; }
  }
  if isHit {
    hits[ray].direct = hits[ray].glow + hits[ray].albedo * (irradiance / pi + hits[ray].beyond * ambient(normal));
    rayRadiance[ray] = hits[ray].direct;
  } else {
    rayRadiance[ray] = glossySky(surfel.offset, skyRoughness) * f32(home.w > 0.0);
  }
}

@compute @workgroup_size(64)
fn addBounce(@builtin(global_invocation_id) invocation: vec3u) {
  let probe = refreshedProbe(invocation.y);
  let ray = probe * rayCount + invocation.x;
  let surfel = surfels[ray];
  if surfel.escaped != 0u { return; }
  let hit = hits[ray];
  let probes = mat2x4f(
    vec4f(unpack2x16unorm(hit.probes.x), unpack2x16unorm(hit.probes.y)),
    vec4f(unpack2x16unorm(hit.probes.z), unpack2x16unorm(hit.probes.w)),
  );
  let place = homeOf(cellOf(probe)).xyz + surfel.offset;
  let blend = Blend(probes, mat2x4f(vec4f(1.0), vec4f(1.0)), hit.doubt, hit.beyond);
  let light = blendedLight(earlierAtlas, refresh.corner, refresh.side, blend, place, -normalize(surfel.plane), 1u);
  rayRadiance[ray] = hit.direct + hit.albedo * light.rgb * (1.0 - hit.beyond);
}
