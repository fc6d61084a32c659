// Works out each pixel's surface from the triangle that it sees. The pixel's ray and its two neighbours' are met with
// the triangle's plane, which gives exact depth and texture gradients (Schied and Dachsbacher 2015).
// It runs once for all that has no textures, and once for each set of textures.
import package::core::maths::{largestHalf, unpackDirection};
import package::core::scene::material::{materials, plainSurface};
import package::core::scene::meshes::{Vertex, colorOf};
import package::core::scene::placement::placements;
import package::core::view::{outsidePicture, rayThrough, skyDepth, view};
import package::solids::instance::{Instance, instances, vertexOf};
import package::solids::textures::{
  baseColorMap, baseColorSampler, emissiveMap, emissiveSampler, normalMap, normalSampler, occlusionMap,
  occlusionSampler, roughnessMetalMap, roughnessMetalSampler,
};
import package::surfaces::patterns::{SurfacePoint, patternAt};
import package::surfaces::surface::{Surface, packFirst, packSecond};

struct Batch {
  corner: vec2u,
  textureSet: u32,
}

var<uniform> batch: Batch;
var visibility: texture_2d<u32>;
var firstOut: texture_storage_2d<rgba32uint, write>;
var secondOut: texture_storage_2d<rgba32uint, write>;
var depthOut: texture_storage_2d<r32float, write>;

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

// glTF's normal maps have green pointing up the image, against the direction in which v grows.
fn tangentFrame(
  instance: Instance,
  hasTangents: bool,
  corners: array<Vertex, 3>,
  weights: vec3f,
  edges: mat2x3f,
  normal: vec3f,
) -> mat3x3f {
  let first = corners[1].uv - corners[0].uv;
  let second = corners[2].uv - corners[0].uv;
  let orientation = select(-1.0, 1.0, first.x * second.y >= first.y * second.x);
  var along = edges * vec2f(second.y, -first.y) * orientation;
  var handedness = select(-1.0, 1.0, dot(cross(normal, along), edges * vec2f(second.x, -first.x) * orientation) >= 0.0);
  if hasTangents {
    let tangents = mat3x3f(
      unpackDirection(corners[0].tangent),
      unpackDirection(corners[1].tangent),
      unpackDirection(corners[2].tangent),
    );
    along = (instance.matrix * vec4f(tangents * weights, 0.0)).xyz;
    handedness = select(1.0, -1.0, (corners[0].tangent & 1u) != instance.mirrored);
  }
  let tangent = unitOr(along - normal * dot(normal, along), vec3f(0.0));
  return mat3x3f(tangent, cross(normal, tangent) * handedness, normal);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy + batch.corner;
  if outsidePicture(pixel) { return; }
  let seen = textureLoad(visibility, pixel, 0).xy;
  if seen.x == 0u {
    textureStore(depthOut, pixel, vec4f(skyDepth));
    return;
  }
  if materials[seen.x - 1u].textureSet != batch.textureSet { return; }
  let instance = instances[seen.x - 1u];
  let material = materials[seen.x - 1u];
  let corners = array(
    vertexOf(seen.x - 1u, seen.y, 0u),
    vertexOf(seen.x - 1u, seen.y, 1u),
    vertexOf(seen.x - 1u, seen.y, 2u),
  );
  let axes = mat3x3f(instance.matrix[0].xyz, instance.matrix[1].xyz, instance.matrix[2].xyz);
  let origin = instance.matrix[3].xyz + axes * corners[0].position;
  let edges = axes * mat2x3f(corners[1].position - corners[0].position, corners[2].position - corners[0].position);
  let center = vec2f(pixel) + 0.5;
  let met = meet(center, origin, edges);
  let rightward = meet(center + vec2f(1.0, 0.0), origin, edges).xyz - met.xyz;
  let downward = meet(center + vec2f(0.0, 1.0), origin, edges).xyz - met.xyz;
  // The rasteriser snaps corners to a grid, so a pixel's centre can lie a little outside its triangle.
  let weights = max(met.xyz, vec3f(0.0)) / dot(max(met.xyz, vec3f(0.0)), vec3f(1.0));
  let cornerDepths = dot(origin, view.forward) + vec3f(0.0, view.forward * edges);
  let depth = clamp(
    met.w,
    max(min(cornerDepths.x, min(cornerDepths.y, cornerDepths.z)), view.near),
    max(cornerDepths.x, max(cornerDepths.y, cornerDepths.z)),
  );

  let scale = vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
  let turn = mat3x3f(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z);
  let front = unitOr(cross(normalize(edges[0]), normalize(edges[1])), -view.forward);
  let side = select(-1.0, 1.0, dot(front, rayThrough(center).direction) <= 0.0);
  var normal = front;
  if material.hasNormals != 0u {
    let own = mat3x3f(
      unpackDirection(corners[0].normal),
      unpackDirection(corners[1].normal),
      unpackDirection(corners[2].normal),
    ) * weights;
    let cofactors = mat3x3f(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
    normal = unitOr(cofactors * (own / scale), front) * select(1.0, -1.0, instance.mirrored != 0u);
  }

  var color = vec4f(material.color, 1.0)
    * (mat3x4f(colorOf(corners[0]), colorOf(corners[1]), colorOf(corners[2])) * weights);
  var surface = Surface(
    vec3f(0.0),
    material.opacity,
    normal,
    front * side,
    material.emissive,
    1.0,
    material.roughness,
    material.metallic,
    material.specular,
    material.id,
    0.0,
  );
  let uvs = mat3x2f(corners[0].uv, corners[1].uv, corners[2].uv);
  let uv = uvs * weights;
  if batch.textureSet != 0u {
    let across = uvs * rightward;
    let down = uvs * downward;
    color *= textureSampleGrad(baseColorMap, baseColorSampler, uv, across, down);
    let roughnessMetal = textureSampleGrad(roughnessMetalMap, roughnessMetalSampler, uv, across, down);
    surface.roughness *= roughnessMetal.g;
    surface.metallic *= roughnessMetal.b;
    surface.emissive *= textureSampleGrad(emissiveMap, emissiveSampler, uv, across, down).rgb;
    surface.occlusion = mix(
      1.0,
      textureSampleGrad(occlusionMap, occlusionSampler, uv, across, down).r,
      material.occlusionStrength,
    );
    if material.normalScale != 0.0 {
      let bump = textureSampleGrad(normalMap, normalSampler, uv, across, down).xyz * 2.0 - 1.0;
      normal = unitOr(
        tangentFrame(instance, material.hasTangents != 0u, corners, weights, edges, normal)
          * vec3f(bump.xy * material.normalScale, bump.z),
        normal,
      );
    }
  }
  if material.surface != plainSurface {
    let fromCenter = mat3x3f(corners[0].position, corners[1].position, corners[2].position) * weights * scale;
    let spans = vec2f(length(edges * rightward.yz), length(edges * downward.yz));
    // Between the pixel's short and long side: the long one alone would blur all ground that is seen from low down.
    let footprint = max(mix(sqrt(spans.x * spans.y), max(spans.x, spans.y), 0.15), 1e-6);
    let halfExtents = select(vec3f(1e7), scale, material.isBox != 0u);
    let point = SurfacePoint(
      fromCenter + placements[seen.x - 1u].patternOffset,
      normal * turn,
      footprint,
      fromCenter,
      halfExtents,
      uv.x * f32(material.isTerrain),
    );
    let pattern = patternAt(material.surface, point, color.rgb, surface.roughness);
    let slope = turn * pattern.slope;
    normal = normalize(normal - (slope - normal * dot(slope, normal)));
    color = vec4f(pattern.albedo, color.a);
    surface.roughness = saturate(pattern.roughness);
    surface.leafy = pattern.leafy;
  }
  surface.albedo = color.rgb;
  // Foliage has the normals of the whole crown, whichever side of a leaf is seen.
  surface.normal = normal * select(side, 1.0, surface.leafy == 1.0);
  surface.emissive = min(surface.emissive, vec3f(largestHalf));
  surface.opacity *= select(f32(color.a >= material.cutoff || material.opacity == 1.0), color.a, material.blends != 0u);
  textureStore(firstOut, pixel, packFirst(surface));
  textureStore(secondOut, pixel, packSecond(surface));
  textureStore(depthOut, pixel, vec4f(depth));
}
