// Draws each line as a thin quad on the screen, and lays them over the picture. What is hidden is drawn faintly.
import package::core::depth::depthAt;
import package::core::radiance::radianceAt;
import package::core::view::{outsidePicture, pixelOf, pixelSize, view};

struct Line {
  start: vec3f,
  // In pixels.
  halfWidth: f32,
  end: vec3f,
  color: vec3f,
}

var<storage> lines: array<Line>;
var drawnLines: texture_2d<f32>;
var result: texture_storage_2d<rgba16float, write>;

const hiddenOpacity = 0.18;
// A line that lies on a surface shows if it is no more than this many pixels' worth of depth behind it.
const depthSlack = 8.0;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) color: vec3f,
  @location(1) depth: f32,
}

// Moves a point along its line until it is in front of the camera.
fn inFront(point: vec3f, other: vec3f) -> vec3f {
  let depths = vec2f(dot(point, view.forward), dot(other, view.forward));
  if depths.x >= view.near { return point; }
  return mix(point, other, (view.near - depths.x) / (depths.y - depths.x));
}

@vertex
fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
  let line = lines[instance];
  if max(dot(line.start, view.forward), dot(line.end, view.forward)) < view.near {
    return Corner(vec4f(0.0), line.color, 0.0);
  }
  let start = inFront(line.start, line.end);
  let end = inFront(line.end, line.start);
  let along = normalize(pixelOf(end) - pixelOf(start) + 1e-6);
  let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index];
  let point = select(start, end, corner > 1u);
  let pixel = pixelOf(point) + vec2f(-along.y, along.x) * select(-line.halfWidth, line.halfWidth, corner % 2u == 1u);
  let depth = dot(point, view.forward);
  let w = select(depth, 1.0, view.orthographic != 0u);
  return Corner(vec4f((pixel / view.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.5, 1.0) * w, line.color, depth);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
  let isHidden = corner.depth - depthSlack * pixelSize(corner.depth) > depthAt(vec2u(corner.clip.xy));
  return vec4f(corner.color, 1.0) * select(1.0, hiddenOpacity, isHidden);
}

@compute @workgroup_size(8, 8)
fn lay(@builtin(global_invocation_id) id: vec3u) {
  if outsidePicture(id.xy) { return; }
  let drawn = textureLoad(drawnLines, id.xy, 0);
  textureStore(result, id.xy, vec4f(radianceAt(id.xy) * (1.0 - drawn.a) + drawn.rgb, 1.0));
}
