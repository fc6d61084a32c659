// The light that reaches a place other than straight from the sun or a lamp. Positions are relative to the camera.
import package::bounce::blend::{Blend, blendAt, blendedLight, coverageAt};
import package::bounce::grid::{lampCorner, lightCorner, lightSide, probeAtlas, probeGrid};
import package::bounce::sight::hiddenShare;
import package::bounce::solid::noHit;
import package::bounce::trace::{Struck, mirrorRay, shadowRay, struckBy, trace};
import package::common::maths::{discPoint, ease, frameAround, pi};
import package::lighting::local::{PointLight, irradianceFrom};
import package::sky::daylight::{ambient, daylight};

// A point asks for light from several directions in a row, and its probes are weighed once.
var<private> weighedFor = mat2x3f(vec3f(noHit), vec3f(0.0));
var<private> weighed: Blend;

const shadowTaps = 6u;

// As `blendedLight`, with the sky's share added.
fn probeLight(position: vec3f, facing: vec3f, normal: vec3f) -> vec4f {
  var light = vec4f(ambient(normal), 1.0);
  if probeGrid.unit == 0.0 { return light; }
  let place = position - probeGrid.origin;
  if any(position != weighedFor[0]) || any(facing != weighedFor[1]) {
    weighedFor = mat2x3f(position, facing);
    weighed = blendAt(place, facing);
  }
  if weighed.beyond == 1.0 { return light; }
  return weighed.beyond * light + blendedLight(probeAtlas, lightCorner, lightSide, weighed, place, normal);
}

// The radiance of a white matt surface. `facing` is the normal of the triangle itself.
fn ambientAt(position: vec3f, facing: vec3f, normal: vec3f) -> vec3f {
  return probeLight(position, facing, normal).rgb;
}

// The same, for smoke and particles.
fn ambientInAir(position: vec3f, normal: vec3f) -> vec3f {
  return probeLight(position, vec3f(0.0), normal).rgb;
}

// What a blurred reflection shows, given the sky in that direction: the probes' light, with as much of the sky's detail
// as is in sight.
fn mirroredAt(position: vec3f, facing: vec3f, direction: vec3f, sky: vec3f) -> vec3f {
  if probeGrid.unit == 0.0 { return sky; }
  let light = probeLight(position, facing, normalize(direction));
  return max(light.rgb + light.a * (sky - ambient(direction)), vec3f(0.0));
}

// The share of a point light that solids let through. Only the strongest are shadowed, and only near the probes.
// `facing` is zero in the air.
fn lampReaches(position: vec3f, facing: vec3f, light: PointLight) -> f32 {
  for (var lamp = 0u; lamp < probeGrid.lampCount; lamp++) {
    if any(probeGrid.lampPositions[lamp].xyz != light.position) { continue; }
    let coverage = coverageAt(position - probeGrid.origin);
    if coverage == 0.0 { break; }
    let offset = position - light.position + 1e-9;
    let axes = frameAround(normalize(offset));
    let spread = max(min(0.2 * light.radius / length(offset), 0.04), 3.0 / f32(probeGrid.lampSide));
    var hidden = vec2f(0.0, 0.02);
    for (var tap = 0u; tap < shadowTaps; tap++) {
      let aside = spread * discPoint(tap, shadowTaps);
      hidden += hiddenShare(lampCorner(lamp), probeGrid.lampSide, axes * vec3f(aside.x, 1.0, aside.y), offset, facing);
    }
    return 1.0 - coverage * ease(0.0, 0.8, hidden.x / hidden.y);
  }
  return 1.0;
}

// The radiance of what a ray meets in the world field, and the metres to it; `noHit` if there is nothing.
fn seenInField(position: vec3f, direction: vec3f) -> vec4f {
  var origin = position - probeGrid.origin;
  var struck = Struck();
  var found = vec4f(0.0);
  // The second turn is the sun's shadow ray.
  for (var turn = 0; turn < 2; turn++) {
    let strike = trace(origin, select(daylight.sunDirection, direction, turn == 0), noHit, select(shadowRay, mirrorRay, turn == 0));
    if turn == 1 {
      found += vec4f(daylight.sunIrradiance * max(dot(struck.normal, daylight.sunDirection), 0.0) * f32(strike.distance == noHit), 0.0);
      break;
    }
    found.w = strike.distance;
    if strike.distance == noHit { return found; }
    struck = struckBy(origin, direction, strike);
    origin = struck.place + struck.normal * (struck.lift + 1e-3 * probeGrid.unit + 1e-5 * strike.distance);
  }
  let there = struck.place + probeGrid.origin;
  for (var lamp = 0u; lamp < probeGrid.lampCount; lamp++) {
    let source = mat2x4f(probeGrid.lampPositions[lamp], probeGrid.lampIntensities[lamp]);
    let light = PointLight(source[0].xyz, source[0].w, source[1].xyz, source[1].w);
    let cosine = dot(struck.normal, normalize(light.position - there));
    if cosine > 0.0 { found += vec4f(irradianceFrom(light, light.position - there) * cosine * lampReaches(there, struck.normal, light), 0.0); }
  }
  return vec4f(struck.glow + struck.albedo * (found.rgb / pi + ambientAt(there, struck.normal, struck.normal)), found.w);
}

// What a sharp reflection shows of things that are off screen, given the sky in that direction.
fn tracedAt(position: vec3f, direction: vec3f, sky: vec3f) -> vec3f {
  if probeGrid.solidCount == 0u { return sky; }
  let seen = seenInField(position, direction);
  return select(seen.rgb, sky, seen.w == noHit);
}
