// The light that reaches a place other than straight from the sun or a lamp. Positions are relative to the camera.
import package::bounce::beams::{Beam, lampBeam, sunBeam};
import package::bounce::blend::{blendAt, blendedLight, roughLight};
import package::bounce::grid::{hasProbes, lightCorner, lightSide, probeAtlas, probeGrid};
import package::bounce::solid::noHit;
import package::bounce::trace::{HitSurface, clearanceOf, lampRay, mirrorRay, shadowRay, surfaceHitBy, trace};
import package::core::maths::pi;
import package::lights::local::PointLight;
import package::sky::daylight::ambient;

// Two radiances: of a white matt surface, and of a blurred reflection, which has the probes' light with as much of the
// detail of `sky`, the sky in that direction, as is in sight. `facing` is the normal of the triangle itself. One call
// gives both, since the probes are slow to weigh and slow to compile.
fn ambientAndMirrored(position: vec3f, facing: vec3f, normal: vec3f, direction: vec3f, sky: vec3f) -> mat2x3f {
  var lights = mat2x4f(vec4f(ambient(normal), 1.0), vec4f(0.0));
  if !hasProbes || probeGrid.unit == 0.0 { return mat2x3f(lights[0].rgb, sky); }
  let skyward = ambient(direction);
  lights[1] = vec4f(skyward, 1.0);
  let place = position - probeGrid.origin;
  let blend = blendAt(place, facing);
  for (var which = u32(all(normal == vec3f(0.0))); which < 2u && blend.beyond < 1.0; which++) {
    let toward = select(normal, normalize(direction), which == 1u);
    lights[which] = mix(
      blendedLight(probeAtlas, lightCorner, lightSide, blend, place, toward, 2u),
      lights[which],
      blend.beyond,
    );
  }
  return mat2x3f(lights[0].rgb, max(lights[1].rgb + lights[1].a * (sky - skyward), vec3f(0.0)));
}

fn ambientAt(position: vec3f, facing: vec3f, normal: vec3f) -> vec3f {
  return ambientAndMirrored(position, facing, normal, normal, vec3f(0.0))[0];
}

fn mirroredAt(position: vec3f, facing: vec3f, direction: vec3f, sky: vec3f) -> vec3f {
  return ambientAndMirrored(position, facing, vec3f(0.0), direction, sky)[1];
}

// The radiance of a white matt surface, for smoke and particles.
fn ambientInAir(position: vec3f, normal: vec3f) -> vec3f {
  let sky = ambient(normal);
  if !hasProbes || probeGrid.unit == 0.0 { return sky; }
  return roughLight(position - probeGrid.origin, vec3f(0.0), normal, sky);
}

// What a sharp reflection shows of things that are off screen, given the sky in that direction.
fn tracedAt(position: vec3f, direction: vec3f, sky: vec3f) -> vec3f {
  if probeGrid.solidCount == 0u { return sky; }
  var surface = HitSurface();
  var irradiance = vec3f(0.0);
  // One loop holds the ray, then the sun's shadow ray, then the lamps', so that `trace` is compiled once.
  for (var turn = 0u; turn < 2u + probeGrid.lampCount; turn++) {
    var beam = Beam(position - probeGrid.origin, direction, noHit, vec3f(1.0));
    var kind = mirrorRay;
    if turn == 1u {
      beam = sunBeam(surface.place, surface.normal);
      kind = shadowRay;
    } else if turn > 1u {
      let source = mat2x4f(probeGrid.lampPositions[turn - 2u], probeGrid.lampIntensities[turn - 2u]);
      let aim = probeGrid.lampBeams[turn - 2u];
      beam = lampBeam(
        PointLight(source[0].xyz - probeGrid.origin, source[0].w, source[1].xyz, source[1].w, aim, vec2u()),
        surface.place,
        surface.normal,
      );
      kind = lampRay;
    }
    if all(beam.light == vec3f(0.0)) { continue; }
    let rayHit = trace(beam.origin, beam.direction, beam.length, kind);
    if turn > 0u {
      irradiance += beam.light * f32(rayHit.distance == beam.length);
    } else if rayHit.distance == noHit {
      return sky;
    } else {
      surface = surfaceHitBy(beam.origin, direction, rayHit);
      surface.place += surface.normal * clearanceOf(surface, rayHit);
    }
  }
  return surface.glow + surface.albedo * (
    irradiance / pi + roughLight(surface.place, surface.normal, surface.normal, ambient(surface.normal))
  );
}
