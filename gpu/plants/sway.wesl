// How wind and blast bend plants.
import package::core::maths::{ease, pi};
import package::noise::noise::perlin;

const mostBlasts = 4u;
const blastSectors = 32u;

struct Sway {
  wind: vec3f,
  // Seconds, which wrap when the gusts have come round again.
  clock: f32,
  blastCount: u32,
  // Where each is from the camera, and its age.
  blasts: array<vec4f, mostBlasts>,
  // The cube root of each one's charge.
  scales: vec4f,
  // For each sector, the metres that each one gets before a solid stops it.
  reaches: array<vec4f, blastSectors>,
}

var<uniform> sway: Sway;

const swayPeriod = 256.0;
// Seconds after which a plant has stopped ringing, and the scaled distance that a blast is felt to.
const ringing = 2.0;
const farthestBlast = 14.0;

// What the wind is multiplied by at a plant. `place` is fixed to the ground, and `wind` is along its axes. Gusts roll
// downwind, and each plant also flutters by its own `phase`.
fn gustAt(place: vec2f, wind: vec2f, phase: f32) -> f32 {
  let downwind = wind / (length(wind) + 1e-6);
  let rolled = vec2f(dot(place, downwind) / 4.0 - 0.75 * sway.clock, dot(place, downwind.yx * vec2f(1.0, -1.0)) / 7.0);
  let gust = perlin(vec3f(rolled, 0.21875 * sway.clock)).x;
  return (0.75 + 0.6 * gust) * (1.0 + 0.2 * sin(2.0 * pi * (1.75 * sway.clock + phase)));
}

// How far the blasts tilt a blade at a point, as a vector. It is thrown flat as the shock passes, and swings back.
fn blastTilt(root: vec3f) -> vec3f {
  var tilt = vec3f(0.0);
  for (var index = 0u; index < sway.blastCount; index++) {
    let offset = root - sway.blasts[index].xyz;
    let metres = length(offset) + 1e-6;
    let bearing = (atan2(offset.z, offset.x + 1e-20) / (2.0 * pi) + 1.0) * f32(blastSectors);
    let sectors = (u32(bearing) + vec2u(0u, 1u)) % blastSectors;
    // Blending the inverses follows a straight wall between two rays.
    let reach = 1.0 / mix(1.0 / sway.reaches[sectors.x][index], 1.0 / sway.reaches[sectors.y][index], fract(bearing));
    let age = max(sway.blasts[index].w - metres / 340.0, 0.0);
    let scaled = metres / sway.scales[index];
    let strength = 9.0 / (1.0 + scaled) * ease(farthestBlast, 0.5 * farthestBlast, scaled);
    if length(offset.xz) >= reach { continue; }
    tilt += offset / metres * strength * ease(0.0, 0.04, age) * exp(-3.0 * age)
      * cos(8.0 * age) * ease(ringing, 1.0, age);
  }
  return tilt;
}
