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

// The rise of the ground for each column and each row, and the units of height above it. Terrain has the same two
// triangles to a cell as when it is drawn.
fn inclineUnder(index: u32, position: vec3f) -> vec3f {
  let terrain = terrains[index];
  let place = (terrain.gridFromWorld * vec4f(position, 1.0)).xyz;
  if terrain.columns == 0u { return vec3f(0.0, 0.0, place.y); }
  let last = vec2f(f32(terrain.columns), f32(terrain.rows)) - 1.0;
  if any(place.xz < vec2f(0.0)) || any(place.xz >= last) { return vec3f(0.0, 0.0, noGround / terrain.heightScale); }
  let within = fract(place.xz);
  let corner = terrain.firstHeight + u32(place.z) * terrain.columns + u32(place.x);
  let isFar = within.x + within.y > 1.0;
  let base = terrainHeights[corner + select(0u, terrain.columns + 1u, isFar)];
  let sides = vec2f(terrainHeights[corner + 1u], terrainHeights[corner + terrain.columns]) - base;
  return vec3f(select(sides, -sides.yx, isFar), place.y - base - dot(sides, select(within, 1.0 - within.yx, isFar)));
}

// Metres above it.
fn heightOver(index: u32, position: vec3f) -> f32 {
  return inclineUnder(index, position).z * terrains[index].heightScale;
}

// The unit normal of the ground under a point, and the metres above it.
fn groundUnder(index: u32, position: vec3f) -> vec4f {
  let incline = inclineUnder(index, position);
  let normal = vec4f(-incline.x, 1.0, -incline.y, 0.0) * terrains[index].gridFromWorld;
  return vec4f(normalize(normal.xyz), incline.z * terrains[index].heightScale);
}
