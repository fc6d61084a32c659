// Things thrown: flight under gravity with linear drag against the wind, in closed form, and where it ends.
import package::common::maths::approach;
import package::particles::emitter::Emitter;

struct Terrain {
  // From the camera-relative world to column, height and row.
  gridFromWorld: mat4x4f,
  // Metres in a unit of height.
  heightScale: f32,
  columns: u32,
  rows: u32,
  firstHeight: u32,
}

var<storage> terrains: array<Terrain>;
var<storage> terrainHeights: array<f32>;

// In the emitter's units. `drag` is the time in which it loses all but 1/e of its speed through the air.
struct Throw {
  start: vec3f,
  velocity: vec3f,
  drag: f32,
}

fn flown(emitter: Emitter, thrown: Throw, time: f32) -> vec3f {
  let coasting = thrown.drag * approach(time, thrown.drag);
  let terminal = emitter.gravity * thrown.drag * emitter.size + emitter.wind * emitter.pace;
  return emitter.position + (thrown.start + thrown.velocity * coasting) * emitter.size + terminal * (time - coasting);
}

// Metres above the ground. Terrain has the same two triangles to a cell as when it is drawn.
fn clearance(emitter: Emitter, position: vec3f) -> f32 {
  if emitter.terrain != 0u {
    let terrain = terrains[emitter.terrain - 1u];
    let place = (terrain.gridFromWorld * vec4f(position, 1.0)).xyz;
    let last = vec2f(f32(terrain.columns), f32(terrain.rows)) - 1.0;
    if any(place.xz < vec2f(0.0)) || any(place.xz >= last) { return 1e9; }
    let within = fract(place.xz);
    let corner = terrain.firstHeight + u32(place.z) * terrain.columns + u32(place.x);
    let isFar = within.x + within.y > 1.0;
    let base = terrainHeights[corner + select(0u, terrain.columns + 1u, isFar)];
    let sides = vec2f(terrainHeights[corner + 1u], terrainHeights[corner + terrain.columns]) - base;
    return (place.y - base - dot(sides, select(within, 1.0 - within.yx, isFar))) * terrain.heightScale;
  }
  return position.y - emitter.ground - dot(emitter.slope, position.xz - emitter.position.xz);
}

// When it first comes down to `height` metres above the ground, or `latest` if it has not by then. The search does
// not depend on the age, so the answer is the same in every frame.
fn landingTime(emitter: Emitter, thrown: Throw, height: f32, latest: f32) -> f32 {
  let steps = 20;
  var span = vec2f(0.0);
  var aloft = false;
  for (var step = 1; step <= steps; step++) {
    let share = f32(step) / f32(steps);
    span = vec2f(span.y, latest * share * share);
    let isAbove = clearance(emitter, flown(emitter, thrown, span.y)) > height;
    // What starts in the ground has the first few steps to get out.
    if !isAbove && (aloft || step > 3) { break; }
    aloft = isAbove;
    if step == steps { return latest; }
  }
  for (var halving = 0; halving < 12; halving++) {
    let middle = 0.5 * (span.x + span.y);
    span = select(vec2f(span.x, middle), vec2f(middle, span.y), clearance(emitter, flown(emitter, thrown, middle)) > height);
  }
  return span.x;
}
