// Terrains and planes as heights, for what lands on them and for the water over them.

struct Terrain {
  // From the camera-relative world to column, height and row.
  gridFromWorld: mat4x4f,
  // Metres in a unit of height.
  heightScale: f32,
  // 0 for a plane.
  columns: u32,
  rows: u32,
  firstHeight: u32,
}

var<storage> terrains: array<Terrain>;
var<storage> terrainHeights: array<f32>;

const noGround = 1e9;

// Metres above it. Terrain has the same two triangles to a cell as when it is drawn.
fn heightOver(index: u32, position: vec3f) -> f32 {
  let terrain = terrains[index];
  let place = (terrain.gridFromWorld * vec4f(position, 1.0)).xyz;
  if terrain.columns == 0u { return place.y * terrain.heightScale; }
  let last = vec2f(f32(terrain.columns), f32(terrain.rows)) - 1.0;
  if any(place.xz < vec2f(0.0)) || any(place.xz >= last) { return noGround; }
  let within = fract(place.xz);
  let corner = terrain.firstHeight + u32(place.z) * terrain.columns + u32(place.x);
  let isFar = within.x + within.y > 1.0;
  let base = terrainHeights[corner + select(0u, terrain.columns + 1u, isFar)];
  let sides = vec2f(terrainHeights[corner + 1u], terrainHeights[corner + terrain.columns]) - base;
  return (place.y - base - dot(sides, select(within, 1.0 - within.yx, isFar))) * terrain.heightScale;
}
