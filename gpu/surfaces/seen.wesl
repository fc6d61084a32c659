// The point of a triangle that a pixel sees. The pixel's ray and its two neighbours' are met with the triangle's plane,
// which gives exact depth and texture gradients (Schied and Dachsbacher 2015).
import package::core::maths::unpackDirection;
import package::core::scene::material::materials;
import package::core::scene::meshes::{Vertex, indices};
import package::core::view::{rayThrough, view};
import package::solids::instance::{indexOf, instances, vertexAt};
import package::solids::textures::uvOf;

struct Seen {
  instance: u32,
  corners: array<Vertex, 3>,
  // The corners' numbers within their mesh.
  numbers: vec3u,
  edges: mat2x3f,
  // The corners' weights, and how they change to the next pixels.
  weights: vec3f,
  rightward: vec3f,
  downward: vec3f,
  depth: f32,
  // The instance's axes, as unit vectors and their lengths.
  turn: mat3x3f,
  scale: vec3f,
  // The triangle's own normal and the smooth one, both on its front. `side` is −1 if its back is seen.
  front: vec3f,
  normal: vec3f,
  side: f32,
}

// The instance at each pixel, counted from 1, and its triangle.
var visibility: texture_2d<u32>;

// Three barycentric weights, then the depth (Möller and Trumbore 1997).
fn meet(pixel: vec2f, corner: vec3f, edges: mat2x3f) -> vec4f {
  let ray = rayThrough(pixel);
  let perpendicular = cross(edges[0], edges[1]);
  let approach = -dot(ray.direction, perpendicular);
  let offset = ray.origin - corner;
  let swept = cross(offset, ray.direction);
  let found = vec3f(dot(edges[1], swept), -dot(edges[0], swept), dot(offset, perpendicular))
    / select(approach, 1e-30, approach == 0.0);
  return vec4f(1.0 - found.x - found.y, found);
}

fn unitOr(vector: vec3f, otherwise: vec3f) -> vec3f {
  let size = length(vector);
  return select(otherwise, vector / size, size > 1e-18);
}

// In its mesh's frame.
fn positionOf(seen: Seen) -> vec3f {
  return mat3x3f(seen.corners[0].position, seen.corners[1].position, seen.corners[2].position) * seen.weights;
}

// Takes a normal from its mesh's frame to the world.
fn placedNormal(seen: Seen, own: vec3f) -> vec3f {
  let instance = instances[seen.instance];
  let turn = seen.turn;
  let cofactors = mat3x3f(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
  return unitOr(cofactors * (own / seen.scale) * select(1.0, -1.0, instance.mirrored != 0u), seen.front);
}

// `triangle` is the pixel's value in `visibility`.
fn seenAt(pixel: vec2u, triangle: vec2u) -> Seen {
  var seen = Seen();
  seen.instance = triangle.x - 1u;
  let instance = instances[seen.instance];
  seen.numbers = vec3u(
    indexOf(seen.instance, triangle.y, 0u),
    indexOf(seen.instance, triangle.y, 1u),
    indexOf(seen.instance, triangle.y, 2u),
  );
  let corners = array(
    vertexAt(seen.instance, instance.baseVertex + seen.numbers.x),
    vertexAt(seen.instance, instance.baseVertex + seen.numbers.y),
    vertexAt(seen.instance, instance.baseVertex + seen.numbers.z),
  );
  let axes = mat3x3f(instance.matrix[0].xyz, instance.matrix[1].xyz, instance.matrix[2].xyz);
  let origin = instance.matrix[3].xyz + axes * corners[0].position;
  let edges = axes * mat2x3f(corners[1].position - corners[0].position, corners[2].position - corners[0].position);
  let center = vec2f(pixel) + 0.5;
  let met = meet(center, origin, edges);
  seen.corners = corners;
  seen.edges = edges;
  seen.rightward = meet(center + vec2f(1.0, 0.0), origin, edges).xyz - met.xyz;
  seen.downward = meet(center + vec2f(0.0, 1.0), origin, edges).xyz - met.xyz;
  // The rasteriser snaps corners to a grid, so a pixel's centre can lie a little outside its triangle.
  seen.weights = max(met.xyz, vec3f(0.0)) / dot(max(met.xyz, vec3f(0.0)), vec3f(1.0));
  let cornerDepths = dot(origin, view.forward) + vec3f(0.0, view.forward * edges);
  seen.depth = clamp(
    met.w,
    max(min(cornerDepths.x, min(cornerDepths.y, cornerDepths.z)), view.near),
    max(cornerDepths.x, max(cornerDepths.y, cornerDepths.z)),
  );
  seen.scale = vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
  seen.turn = mat3x3f(axes[0] / seen.scale.x, axes[1] / seen.scale.y, axes[2] / seen.scale.z);
  seen.front = unitOr(cross(normalize(edges[0]), normalize(edges[1])), -view.forward);
  seen.side = select(-1.0, 1.0, dot(seen.front, rayThrough(center).direction) <= 0.0);
  seen.normal = seen.front;
  if materials[seen.instance].hasNormals != 0u {
    let normals = mat3x3f(
      unpackDirection(corners[0].normal),
      unpackDirection(corners[1].normal),
      unpackDirection(corners[2].normal),
    );
    seen.normal = placedNormal(seen, normals * seen.weights);
  }
  return seen;
}

// The corners' texture coordinates in one of their mesh's layouts.
fn coordinatesOf(seen: Seen, number: u32) -> mat3x2f {
  let instance = seen.instance;
  if number == 0u {
    return mat3x2f(uvOf(instance, seen.corners[0]), uvOf(instance, seen.corners[1]), uvOf(instance, seen.corners[2]));
  }
  let more = materials[instance].moreUvs;
  let at = instances[instance].firstIndex + more.x + (number - 1u) * more.y + 2u * seen.numbers;
  return mat3x2f(
    bitcast<vec2f>(vec2u(indices[at.x], indices[at.x + 1u])),
    bitcast<vec2f>(vec2u(indices[at.y], indices[at.y + 1u])),
    bitcast<vec2f>(vec2u(indices[at.z], indices[at.z + 1u])),
  );
}

fn sampledAt(map: texture_2d<f32>, filtering: sampler, seen: Seen, uvs: mat3x2f) -> vec4f {
  return textureSampleGrad(map, filtering, uvs * seen.weights, uvs * seen.rightward, uvs * seen.downward);
}

// glTF's normal maps have green pointing up the image, against the direction in which v grows.
fn tangentFrame(seen: Seen, uvs: mat3x2f) -> mat3x3f {
  let normal = seen.normal;
  let first = uvs[1] - uvs[0];
  let second = uvs[2] - uvs[0];
  let orientation = select(-1.0, 1.0, first.x * second.y >= first.y * second.x);
  var along = seen.edges * vec2f(second.y, -first.y) * orientation;
  let upward = seen.edges * vec2f(second.x, -first.x) * orientation;
  var handedness = select(-1.0, 1.0, dot(cross(normal, along), upward) >= 0.0);
  if materials[seen.instance].hasTangents != 0u {
    let tangents = mat3x3f(
      unpackDirection(seen.corners[0].tangent),
      unpackDirection(seen.corners[1].tangent),
      unpackDirection(seen.corners[2].tangent),
    );
    along = seen.turn * (tangents * seen.weights * seen.scale);
    handedness = select(1.0, -1.0, (seen.corners[0].tangent & 1u) != instances[seen.instance].mirrored);
  }
  let tangent = unitOr(along - normal * dot(normal, along), vec3f(0.0));
  return mat3x3f(tangent, cross(normal, tangent) * handedness, normal);
}

// The smooth normal, as a normal map with one of the mesh's layouts turns it.
fn bumped(map: texture_2d<f32>, filtering: sampler, seen: Seen, number: u32, strength: f32) -> vec3f {
  let uvs = coordinatesOf(seen, number);
  let bump = sampledAt(map, filtering, seen, uvs).xyz * 2.0 - 1.0;
  return unitOr(tangentFrame(seen, uvs) * vec3f(bump.xy * strength, bump.z), seen.normal);
}
