// Where plants stand, and how they are drawn. Each has a cell of a grid that is fixed to the ground, and is scanned
// into the picture row by row, with no triangles.
import package::core::maths::random4;
import package::core::view::view;
import package::ground::terrains::{heightOver, noGround, terrains};
import package::surfaces::patterns::{SurfacePoint, surfacePointAt};

struct Planting {
  // The ground's axes, and the camera in its frame.
  axes: mat3x3f,
  eye: vec3f,
  ground: u32,
  // Invocations along a side of each level's grid.
  side: u32,
}

struct Site {
  root: vec3f,
  point: SurfacePoint,
  random: vec4f,
  seed: u32,
  // Whether there is ground here, and the plant may be in view.
  suits: bool,
}

var<uniform> planting: Planting;
var<storage, read_write> plantSamplesOut: array<atomic<u32>>;

// `place` counts cells from the camera's, and `size` bounds the plant.
fn siteAt(place: vec2i, cell: f32, salt: u32, size: f32) -> Site {
  let eye = planting.eye.xz / cell;
  let number = bitcast<vec2u>(vec2i(floor(eye)) + place);
  var site = Site();
  site.random = random4(number.x, number.y, salt);
  site.seed = u32(site.random.z * 16777216.0);
  let offset = (vec2f(place) + site.random.xy - fract(eye)) * cell;
  let level = planting.axes * vec3f(offset.x, 0.0, offset.y);
  let height = heightOver(planting.ground, level);
  site.root = level - planting.axes[1] * height;
  let depth = dot(site.root, view.forward) + size;
  let aside = abs(vec2f(dot(site.root, view.right), dot(site.root, view.up))) - size;
  if height == noGround || any(aside > depth * view.extent) { return site; }
  // Nothing grows under another terrain.
  for (var other = 0u; other < arrayLength(&terrains); other++) {
    if other != planting.ground && terrains[other].columns != 0u && heightOver(other, site.root) < 0.0 { return site; }
  }
  let slope = vec2f(
    heightOver(planting.ground, site.root + planting.axes[0] * size),
    heightOver(planting.ground, site.root + planting.axes[2] * size),
  ) / size;
  let normal = normalize(vec3f(select(slope, vec2f(0.0), slope > vec2f(1e3)), 1.0).xzy);
  site.point = surfacePointAt(planting.eye + vec3f(offset.x, -height, offset.y), normal, 0.0);
  site.suits = true;
  return site;
}

// The first row of pixels between two heights in the picture, and the one after the last.
fn rowsBetween(top: f32, bottom: f32) -> vec2u {
  return vec2u(ceil(clamp(vec2f(top, bottom), vec2f(0.0), view.size.yy) - 0.5));
}

// The same along a row, with `count` steps to a pixel.
fn stepsBetween(left: f32, right: f32, count: u32) -> vec2u {
  return vec2u(ceil(clamp(vec2f(left, right), vec2f(0.0), view.size.xx) * f32(count) - 0.5));
}
