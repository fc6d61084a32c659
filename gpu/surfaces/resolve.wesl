// Works out each pixel's surface from the triangle that it sees.
// It runs once for all that has no textures, and once for each set of textures.
import package::core::maths::largestHalf;
import package::core::scene::material::{materials, plainSurface};
import package::core::scene::meshes::colorOf;
import package::core::scene::placement::placements;
import package::core::view::{outsidePicture, skyDepth};
import package::ground::relief::reliefNormal;
import package::solids::instance::instances;
import package::solids::textures::{
  baseColorMap, baseColorSampler, coverAt, emissiveMap, emissiveSampler, normalMap, normalSampler, occlusionMap,
  occlusionSampler, roughnessMetalMap, roughnessMetalSampler,
};
import package::surfaces::patterns::{SurfacePoint, patternAt};
import package::surfaces::seen::{bumped, coordinatesOf, placedNormal, positionOf, sampledAt, seenAt, visibility};
import package::surfaces::surface::{Surface, packFirst, packSecond};

struct Batch {
  corner: vec2u,
  textureSet: u32,
  // Holes have not been cut from a transparent layer yet.
  isLayer: u32,
  // Those of the normal, roughness-metal, emissive and occlusion textures.
  layouts: vec4u,
}

var<uniform> batch: Batch;
var firstOut: texture_storage_2d<rgba32uint, write>;
var secondOut: texture_storage_2d<rgba32uint, write>;
var depthOut: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy + batch.corner;
  if outsidePicture(pixel) { return; }
  let triangle = textureLoad(visibility, pixel, 0).xy;
  if triangle.x == 0u {
    textureStore(depthOut, pixel, vec4f(skyDepth));
    return;
  }
  if materials[triangle.x - 1u].textureSet != batch.textureSet { return; }
  let material = materials[triangle.x - 1u];
  var seen = seenAt(pixel, triangle);
  let corners = seen.corners;
  let relief = instances[seen.instance].relief;
  if relief != 0u {
    let places = mat3x2f(corners[0].position.xz, corners[1].position.xz, corners[2].position.xz);
    let footprint = sqrt(length(places * seen.rightward) * length(places * seen.downward));
    seen.normal = placedNormal(seen, reliefNormal(relief - 1u, places * seen.weights, footprint));
  }
  var normal = seen.normal;
  var color = vec4f(material.color, 1.0)
    * (mat3x4f(colorOf(corners[0]), colorOf(corners[1]), colorOf(corners[2])) * seen.weights);
  var cover = f32(batch.isLayer == 0u || color.a >= material.cutoff);
  var surface = Surface(
    vec3f(0.0),
    material.opacity,
    normal,
    seen.front * seen.side,
    material.emissive,
    1.0,
    material.roughness,
    material.metallic,
    material.specular,
    material.id,
    0.0,
    vec3f(0.0),
    0.0,
  );
  if batch.textureSet != 0u {
    let uvs = coordinatesOf(seen, 0u);
    if batch.isLayer != 0u {
      cover = coverAt(uvs * seen.weights, uvs * seen.rightward, uvs * seen.downward, color.a, material.cutoff);
    }
    let base = sampledAt(baseColorMap, baseColorSampler, seen, uvs);
    let usesAlpha = material.blends != 0u || material.cutoff > 0.0;
    color *= vec4f(min(base.rgb / select(1.0, max(base.a, 1e-4), usesAlpha), vec3f(1.0)), base.a);
    let finish = sampledAt(roughnessMetalMap, roughnessMetalSampler, seen, coordinatesOf(seen, batch.layouts.y));
    surface.roughness *= finish.g;
    surface.metallic *= finish.b;
    surface.emissive *= sampledAt(emissiveMap, emissiveSampler, seen, coordinatesOf(seen, batch.layouts.z)).rgb;
    let openness = sampledAt(occlusionMap, occlusionSampler, seen, coordinatesOf(seen, batch.layouts.w)).r;
    surface.occlusion = mix(1.0, openness, material.occlusionStrength);
    if material.normalScale != 0.0 {
      normal = bumped(normalMap, normalSampler, seen, batch.layouts.x, material.normalScale);
    }
  }
  if material.surface != plainSurface {
    let fromCenter = positionOf(seen) * seen.scale;
    let spans = vec2f(length(seen.edges * seen.rightward.yz), length(seen.edges * seen.downward.yz));
    // Between the pixel's short and long side: the long one alone would blur all ground that is seen from low down.
    let footprint = max(mix(sqrt(spans.x * spans.y), max(spans.x, spans.y), 0.15), 1e-6);
    let halfExtents = select(vec3f(1e7), seen.scale, material.isBox != 0u);
    let point = SurfacePoint(
      fromCenter + placements[seen.instance].patternOffset,
      normal * seen.turn,
      footprint,
      fromCenter,
      halfExtents,
      dot(vec3f(corners[0].uv.x, corners[1].uv.x, corners[2].uv.x), seen.weights) * f32(material.isTerrain),
    );
    let pattern = patternAt(material.surface, point, color.rgb, surface.roughness);
    let slope = seen.turn * pattern.slope;
    normal = normalize(normal - (slope - normal * dot(slope, normal)));
    color = vec4f(pattern.albedo, color.a);
    surface.roughness = saturate(pattern.roughness);
    surface.leafy = pattern.leafy;
  }
  surface.albedo = color.rgb;
  // Foliage has the normals of the whole crown, whichever side of a leaf is seen.
  surface.normal = normal * select(seen.side, 1.0, surface.leafy == 1.0);
  if material.isUnlit != 0u {
    surface.emissive += surface.albedo;
    surface.albedo = vec3f(0.0);
    surface.metallic = 0.0;
    surface.specular = 0.0;
  }
  surface.emissive = min(surface.emissive, vec3f(largestHalf));
  surface.opacity *= select(cover, color.a, material.blends != 0u);
  textureStore(firstOut, pixel, packFirst(surface));
  textureStore(secondOut, pixel, packSecond(surface));
  textureStore(depthOut, pixel, vec4f(seen.depth));
}
