// Falling water. Each strand is laid into the spray as a few Gaussian splats (Zwicker et al. 2001, "EWA Splatting"),
// which add up to a sheet with no seams. Noise that falls with the water opens it into ropes, and then into drops.
import package::core::maths::{ease, pi, random4, square};
import package::core::view::{pixelOf, pixelSize, view};
import package::noise::noise::perlin;
import package::sky::daylight::daylight;
import package::water::spray::{addMist, mayShow, nearestDepth, sunAt};

struct Strand {
  // Where it left the bed, and its m³ a second for each metre across.
  start: vec3f,
  discharge: f32,
  // That place from the middle of its body of water, and its level velocity.
  lip: vec2f,
  velocity: vec2f,
  // The seconds since its last water left, and its first.
  ages: vec2f,
  width: f32,
  // The number of strands whose mist it carries.
  mist: f32,
}

struct Falling {
  gravity: f32,
  // The water's time. It starts again at `patternSeconds`, after which the noise repeats.
  time: f32,
}

var<storage> strands: array<Strand>;
var<uniform> falling: Falling;

const patternSeconds = 64.0;
const splatLanes = 64u;
// A strand has this many splats of its sheet, and one more of mist.
const sheetSplats = 2u;
// A splat's standard deviation over the distance to the next, and the standard deviations at which it ends.
const overlap = 0.62;
const splatReach = 2.7;

// The optical depth of the sheet and how bright it is, at a place along its lip and an age.
fn sheetAt(strand: Strand, lip: vec2f, age: f32, pixel: f32) -> vec2f {
  let cell = vec3f(lip.x, falling.time - age, lip.y);
  let kept = 1.0 - smoothstep(vec2f(0.3), vec2f(1.2), pixel * vec2f(9.0, 27.0));
  let ropes = perlin(cell * vec3f(3.7, 1.625, 3.7));
  let lumps = perlin(cell * vec3f(9.0, 11.0, 9.0) + 0.2 * age * ropes.yzw).x * kept.x;
  let drops = perlin(cell * vec3f(27.0, 63.0, 27.0) + 0.3 * age * ropes.wyz).x * kept.y;
  // A thicker sheet holds together for longer.
  let broken = ease(0.0, 0.35 + 2.2 * sqrt(strand.discharge), age);
  let pattern = 0.8 * ropes.x + lumps * mix(0.7, 1.0, broken) + drops * mix(0.25, 0.9, broken);
  let aerated = ease(-0.05, 0.6, age + 0.25 * pattern);
  let fullness = sqrt(min(strand.discharge / 0.1, 1.2));
  return vec2f(
    fullness * mix(0.2, 2.0, aerated) * mix(1.0, 1.7 * ease(-0.25, 0.55, pattern), mix(0.75, 1.0, broken)),
    saturate(0.55 + 0.3 * ropes.x + 0.7 * lumps + 0.6 * drops),
  );
}

@compute @workgroup_size(splatLanes)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let strand = strands[invocation.z];
  let isMist = invocation.y == sheetSplats;
  if isMist && strand.mist == 0.0 { return; }
  let span = (strand.ages.y - strand.ages.x) / select(f32(sheetSplats), 1.0, isMist);
  let age = strand.ages.x + span * (f32(invocation.y % sheetSplats) + 0.5);
  let speed = falling.gravity * max(age, 0.0);
  let fallen = 0.5 * speed * age;
  let center = strand.start + vec3f(strand.velocity.x * age, -fallen, strand.velocity.y * age);
  let course = normalize(strand.velocity + vec2f(1e-6, 0.0));
  let across = vec3f(-course.y, 0.0, course.x) * strand.width;
  let along = vec3f(strand.velocity.x, -speed, strand.velocity.y) * span;
  let thickness = select(0.25 * strand.width + 0.012 * fallen, 0.08 + 0.12 * min(fallen, 12.0), isMist);
  let reach = splatReach * (thickness + strand.width + length(along));
  let depth = dot(center, view.forward);
  if depth < view.near + 0.5 * reach || !mayShow(center, reach) { return; }

  let size = pixelSize(depth);
  let middle = pixelOf(center);
  let axes = overlap * mat2x2f(pixelOf(center + 0.1 * across) - middle, pixelOf(center + 0.1 * along) - middle) * 10.0;
  let blur = square(thickness / size) + 0.3;
  let spread = axes * transpose(axes) + mat2x2f(blur, 0.0, 0.0, blur);
  let area = determinant(spread);
  let inverse = mat2x2f(spread[1].y, -spread[0].y, -spread[0].y, spread[0].x) * (1.0 / area);
  // A sheet that is seen edge on is thicker, but only so much.
  let peak = min(strand.width * length(along) / (size * size * 2.0 * pi * sqrt(area)), 0.8);
  let half = splatReach * sqrt(vec2f(spread[0].x, spread[1].y));
  let first = max(floor(middle - half), vec2f(0.0));
  let box = vec2u(max(min(ceil(middle + half), view.size) - first, vec2f(0.0)));
  let facing = abs(dot(normalize(cross(across, along)), daylight.sunDirection));
  let sunlit = sunAt(center + 0.2 * daylight.sunDirection) * mix(0.55, 1.0, facing);
  let mist = strand.mist * 0.45 * sqrt(strand.discharge) * min(fallen, 8.0);
  for (var index = invocation.x; index < box.x * box.y; index += splatLanes) {
    let pixel = vec2u(first) + vec2u(index % box.x, index / box.x);
    let offset = vec2f(pixel) + 0.5 - middle;
    let pull = inverse * offset;
    let weight = exp(-0.5 * dot(offset, pull)) - exp(-0.5 * splatReach * splatReach);
    if weight <= 0.0 { continue; }
    // The point of the strand that the pixel most likely shows, in its widths and its lengths.
    let within = overlap * (pull * axes);
    let own = dot(center + across * within.x + along * within.y, view.forward);
    let shown = ease(-thickness, thickness, textureLoad(nearestDepth, pixel, 0).x - own);
    if shown == 0.0 { continue; }
    let since = age + within.y * span;
    var look: vec2f;
    if isMist {
      let drifting = center - strand.start + (view.right * offset.x - view.up * offset.y) * size;
      let billows = perlin(vec3f(strand.lip.x, falling.time, strand.lip.y) + drifting).x;
      look = vec2f(mist * max(1.0 + 1.5 * billows, 0.0), 0.8);
    } else {
      // Seen edge on, the pattern is spread over the sheet's thickness instead.
      let beside = offset.x * size * view.right.xz;
      let lip = strand.lip + across.xz * within.x + beside * saturate(blur / spread[0].x);
      look = sheetAt(strand, lip, since, size) * vec2f(ease(-0.08, 0.03, since), 1.0);
    }
    let dither = random4(pixel.x, pixel.y, invocation.z).x;
    addMist(pixel, max(own, view.near), 1.14 * peak * weight * shown * look.x, sunlit * look.y, dither);
  }
}
