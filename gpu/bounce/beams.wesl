// Shadow rays, each with the irradiance that arrives if nothing stops it.
import package::bounce::solid::noHit;
import package::lights::local::{PointLight, irradianceFrom};
import package::sky::daylight::daylight;

struct Beam {
  origin: vec3f,
  direction: vec3f,
  length: f32,
  light: vec3f,
}

fn sunBeam(place: vec3f, normal: vec3f) -> Beam {
  return Beam(
    place,
    daylight.sunDirection,
    noHit,
    daylight.sunIrradiance * max(dot(daylight.sunDirection, normal), 0.0),
  );
}

// It starts at the source, so that a light inside its own bulb still shines.
fn beamFrom(source: vec3f, place: vec3f, light: vec3f) -> Beam {
  return Beam(source, normalize(place - source + 1e-9), distance(place, source), light);
}

fn lampBeam(lamp: PointLight, place: vec3f, normal: vec3f) -> Beam {
  var beam = beamFrom(lamp.position, place, irradianceFrom(lamp, lamp.position - place));
  beam.light *= max(-dot(beam.direction, normal), 0.0);
  return beam;
}
