// Solids on the GPU's own rasteriser. These passes write depth and which triangle is seen (Burns and Hunt 2013,
// "The Visibility Buffer"); transparent layers are peeled off one by one (Everitt 2001).
import package::core::maths::{bayer, goldenTurns};
import package::core::projection::projection;
import package::core::scene::material::materials;
import package::core::scene::meshes::{Vertex, colorOf};
import package::solids::instance::{instances, vertexAt, vertexOf};
import package::solids::textures::{baseColorMap, baseColorSampler, coverAt, uvOf};

// The depth buffers of the opaque solids, and of the transparent layer before this one.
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
  return CutCorner(
    clipOf(instance, vertex.position),
    vec2u(instance + 1u, triangle),
    vec3f(uvOf(instance, vertex), colorOf(vertex).a),
  );
}

fn alphaAt(corner: CutCorner) -> f32 {
  let sampled = textureSample(baseColorMap, baseColorSampler, corner.uvAlpha.xy).a;
  return corner.uvAlpha.z * select(sampled, 1.0, materials[corner.seen.x - 1u].textureSet == 0u);
}

// From afar, a pixel is kept by the chance that it is covered. Pixels take their turns in an even order (Roberts 2018),
// which differs between triangles so that two layers of leaves do not hide the same ones.
fn isHole(corner: CutCorner) -> bool {
  let material = materials[corner.seen.x - 1u];
  let uv = corner.uvAlpha.xy;
  let textured = coverAt(uv, dpdx(uv), dpdy(uv), corner.uvAlpha.z, material.cutoff);
  let cover = select(textured, f32(corner.uvAlpha.z >= material.cutoff), material.textureSet == 0u);
  let shift = f32((material.id + 7u * corner.seen.y) % 1021u) * goldenTurns;
  return cover <= fract(dot(floor(corner.clip.xy), vec2f(0.7548777, 0.5698403)) + shift);
}

// This draws without indices, since a fragment cannot ask which triangle it belongs to.
@vertex
fn place(@builtin(vertex_index) index: u32, @location(0) instance: u32) -> Corner {
  return Corner(
    clipOf(instance, vertexOf(instance, index / 3u, index % 3u).position),
    vec2u(instance + 1u, index / 3u),
  );
}

@vertex
fn placeCut(@builtin(vertex_index) index: u32, @location(0) instance: u32) -> CutCorner {
  return cutCorner(instance, index / 3u, vertexOf(instance, index / 3u, index % 3u));
}

@vertex
fn placeCaster(@builtin(vertex_index) index: u32, @location(0) instance: u32) -> @builtin(position) vec4f {
  return clipOf(instance, vertexAt(instance, index).position);
}

@vertex
fn placeCutCaster(@builtin(vertex_index) index: u32, @location(0) instance: u32) -> CutCorner {
  var corner = cutCorner(instance, 0u, vertexAt(instance, index));
  // What is nearer the sun than a 16-bit map reaches is flattened, not lost.
  corner.clip.z = min(corner.clip.z, 1.0);
  return corner;
}

@fragment
fn identify(corner: Corner) -> @location(0) vec2u {
  return corner.seen;
}

@fragment
fn identifyCut(corner: CutCorner) -> @location(0) vec2u {
  if isHole(corner) { discard; }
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
  if corner.clip.z < textureLoad(opaqueDepth, pixel, 0).x || corner.clip.z >= textureLoad(peeledDepth, pixel, 0) {
    discard;
  }
  return corner.seen;
}

// Something transparent stops its share of the shadow map's texels, and filtering makes that a lighter shadow.
@fragment
fn castCut(corner: CutCorner) {
  let instance = corner.seen.x - 1u;
  let material = materials[instance];
  let opacity = material.opacity * (1.0 - 0.85 * material.clearness)
    * select(1.0, alphaAt(corner), material.blends != 0u);
  if isHole(corner) || opacity < bayer(vec2u(corner.clip.xy)) { discard; }
}
