// Solids on the GPU's own rasteriser. These passes write depth and which triangle is seen (Burns and Hunt 2013,
// "The Visibility Buffer"); transparent layers are peeled off one by one (Everitt 2001).
import package::common::maths::bayer;
import package::stage::instance::{Vertex, baseColorMap, baseColorSampler, colorOf, instances, vertexOf, vertices};

struct Projection {
  clipFromWorld: mat4x4f,
}

var<uniform> projection: Projection;
// The instances of this pass, in the order of its draws.
var<storage> drawn: array<u32>;
var opaqueDepth: texture_2d<f32>;
var peeledDepth: texture_depth_2d;

struct Corner {
  @builtin(position) @invariant clip: vec4f,
  // The instance, counted from 1, and the triangle.
  @location(0) @interpolate(flat) seen: vec2u,
}

struct CutCorner {
  @builtin(position) @invariant clip: vec4f,
  @location(0) @interpolate(flat) seen: vec2u,
  @location(1) uvAlpha: vec3f,
}

fn clipOf(instance: u32, position: vec3f) -> vec4f {
  return projection.clipFromWorld * (instances[instance].matrix * vec4f(position, 1.0));
}

fn cutCorner(instance: u32, triangle: u32, vertex: Vertex) -> CutCorner {
  return CutCorner(clipOf(instance, vertex.position), vec2u(instance + 1u, triangle), vec3f(vertex.uv, colorOf(vertex).a));
}

fn alphaAt(corner: CutCorner) -> f32 {
  return corner.uvAlpha.z * textureSample(baseColorMap, baseColorSampler, corner.uvAlpha.xy).a;
}

// Without indices, since a fragment cannot ask which triangle it belongs to.
@vertex
fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> Corner {
  let instance = drawn[draw];
  return Corner(clipOf(instance, vertexOf(instance, index / 3u, index % 3u).position), vec2u(instance + 1u, index / 3u));
}

@vertex
fn placeCut(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> CutCorner {
  return cutCorner(drawn[draw], index / 3u, vertexOf(drawn[draw], index / 3u, index % 3u));
}

@vertex
fn placeCaster(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> @builtin(position) vec4f {
  return clipOf(drawn[draw], vertices[index].position);
}

@vertex
fn placeCutCaster(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> CutCorner {
  var corner = cutCorner(drawn[draw], 0u, vertices[index]);
  // What is nearer the sun than a 16-bit map reaches is flattened, not lost.
  corner.clip.z = min(corner.clip.z, 1.0);
  return corner;
}

@fragment
fn mark(corner: Corner) -> @location(0) vec2u {
  return corner.seen;
}

@fragment
fn markCut(corner: CutCorner) -> @location(0) vec2u {
  if alphaAt(corner) < instances[corner.seen.x - 1u].cutoff { discard; }
  return corner.seen;
}

@fragment
fn peelFirst(corner: Corner) -> @location(0) vec2u {
  if corner.clip.z < textureLoad(opaqueDepth, vec2u(corner.clip.xy), 0).x { discard; }
  return corner.seen;
}

@fragment
fn peel(corner: Corner) -> @location(0) vec2u {
  let pixel = vec2u(corner.clip.xy);
  if corner.clip.z < textureLoad(opaqueDepth, pixel, 0).x || corner.clip.z >= textureLoad(peeledDepth, pixel, 0) { discard; }
  return corner.seen;
}

// Something transparent stops its share of the shadow map's texels, and filtering makes that a lighter shadow.
@fragment
fn castCut(corner: CutCorner) {
  let instance = corner.seen.x - 1u;
  let alpha = alphaAt(corner);
  let opacity = instances[instance].opacity * select(1.0, alpha, instances[instance].blends != 0u);
  if alpha < instances[instance].cutoff || opacity < bayer(vec2u(corner.clip.xy)) { discard; }
}
