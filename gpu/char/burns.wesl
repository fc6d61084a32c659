// When each cell of a ground caught and went out. The grounds are numbered as those of terrains.wesl.
// Optional: it is read only for a ground that has burnt.
import package::core::maths::ease;

struct BurntGround {
  // From the camera-relative world to column and row, which are whole in the middle of a cell.
  columnFromWorld: vec4f,
  rowFromWorld: vec4f,
  counts: vec2u,
  firstCell: u32,
  // Seconds after its epoch.
  now: f32,
}

var<storage> burntGrounds: array<BurntGround>;
// Tile after tile, as burn-grid.ts has them.
var<storage> burnTimes: array<vec2f>;

const burnTile = 16u;

// The state of the ground at a point, blended from four cells.
struct GroundBurn {
  // The share of them that has caught. A cell that is about to catch counts in part.
  caught: f32,
  // Seconds since then.
  age: f32,
  // From 1 while it has fuel to 0, and the seconds since its flames ended; many if they were put out.
  alight: f32,
  sinceEnd: f32,
}

// Seconds in which a cell's flames grow, and in which they end.
const kindling = 0.6;
const dying = 1.0;

// How high the flames of a cell stand at an age, from 0 to 1.
fn flareAfter(age: f32) -> f32 {
  return 0.42 + 0.58 * exp(-age * age / 7.0);
}

fn flareOf(burn: GroundBurn) -> f32 {
  return burn.alight * flareAfter(burn.age);
}

fn burnAt(index: u32, position: vec3f) -> GroundBurn {
  let ground = burntGrounds[index];
  let place = vec4f(position, 1.0) * mat2x4f(ground.columnFromWorld, ground.rowFromWorld);
  let last = vec2f(ground.counts - 1u);
  var sum = vec4f(0.0);
  for (var corner = 0u; corner < 4u; corner++) {
    let near = floor(place) + vec2f(vec2u(corner & 1u, corner >> 1u));
    let cell = vec2u(clamp(near, vec2f(0.0), last));
    let tile = cell.y / burnTile * ((ground.counts.x + burnTile - 1u) / burnTile) + cell.x / burnTile;
    let times = burnTimes[ground.firstCell + (tile * burnTile + cell.y % burnTile) * burnTile + cell.x % burnTile];
    let shares = 1.0 - abs(place - near);
    let age = max(ground.now - times.x, 0.0);
    let left = abs(times.y) - ground.now;
    let alight = saturate(left / dying);
    let weight = shares.x * shares.y * f32(times.x > 0.0) * saturate(age / kindling);
    sum += weight * vec4f(1.0, age, alight, max(-left, 0.0) * select(1.0, 30.0, times.y < 0.0));
  }
  let beyond = max(-place, place - last);
  let within = ease(1.0, 0.5, max(beyond.x, beyond.y));
  return GroundBurn(sum.x * within, sum.y / max(sum.x, 1e-6), sum.z * within, sum.w / max(sum.x, 1e-6));
}
