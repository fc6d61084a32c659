// Sharp reflections in glossy surfaces: from the picture where it has them, and otherwise from the world field.
// Lighting has already added the probes' blur, so these passes add the difference.
import package::bounce::grid::probeGrid;
import package::bounce::lookup::{mirroredAt, tracedAt};
import package::core::depth::depthAt;
import package::core::maths::{bayer, discPoint, ease, frameAround, largestHalf, square};
import package::core::radiance::sceneRadiance;
import package::core::view::{outsidePicture, pixelOf, pixelSize, rayThrough, skyDepth, view};
import package::lights::decals::withDecals;
import package::reflections::screen::traceScreen;
import package::sky::daylight::{fogClearness, glossySky};
import package::surfaces::surface::{Surface, faceOnReflectance, grazingReflectance, surfaceAt};

var changes: texture_2d<f32>;
var radianceOut: texture_storage_2d<rgba16float, write>;

const screenSteps = 24u;
// How far a ray is followed through the picture, in probe spacings.
const screenReach = 16.0;
// The roughness up to which one ray is a whole reflection.
const mirrorRoughness = 0.1;

// How much of a reflection is traced. On anything rougher, the probes' blur is about right.
fn sharpnessOf(surface: Surface) -> f32 {
  return ease(0.45, 0.25, surface.roughness) * f32(grazingReflectance(surface) > 0.0);
}

@compute @workgroup_size(8, 8)
fn traceReflections(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let depth = depthAt(pixel);
  let surface = surfaceAt(pixel);
  var change = vec4f(0.0);
  if depth < skyDepth && sharpnessOf(surface) > 0.0 {
    let ray = rayThrough(vec2f(pixel) + 0.5);
    let position = ray.origin + ray.direction * depth;
    let mirrored = reflect(normalize(ray.direction), surface.normal);
    // Each pixel of a 4 × 4 block takes another direction of the lobe, and `addReflections` averages the block.
    let aside = discPoint(u32(bayer(pixel) * 16.0), 16u) * 2.0 * square(surface.roughness)
      * f32(surface.roughness > mirrorRoughness);
    var direction = frameAround(mirrored) * vec3f(aside.x, 1.0, aside.y);
    direction = normalize(direction + surface.facing * max(0.02 - dot(direction, surface.facing), 0.0));
    let origin = position + surface.facing * pixelSize(depth);
    let found = traceScreen(origin, direction, screenSteps, screenReach * probeGrid.unit, 1e9);
    // The picture cannot tell how thick things are. The field can, so only a ray that ends on a surface is believed.
    let end = origin + direction * found.distance;
    let endDepth = dot(end, view.forward);
    let trust = found.trust
      * ease(8.0, 4.0, abs(depthAt(vec2u(pixelOf(end))) - endDepth) / max(pixelSize(endDepth), 1e-6));
    let sky = glossySky(mirrored, surface.roughness);
    var seen = found.radiance;
    if trust < 1.0 {
      seen = mix(tracedAt(position + surface.facing * 0.01 * probeGrid.unit, direction, sky), seen, trust);
    }
    change = vec4f(min(seen - mirroredAt(position, surface.facing, mirrored, sky), vec3f(largestHalf)), 1.0);
  }
  textureStore(radianceOut, pixel, change);
}

@compute @workgroup_size(8, 8)
fn addReflections(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  var radiance = textureLoad(sceneRadiance, pixel, 0);
  var change = textureLoad(changes, pixel, 0);
  if change.w > 0.0 {
    let depth = depthAt(pixel);
    let ray = rayThrough(vec2f(pixel) + 0.5);
    let bare = surfaceAt(pixel);
    if bare.roughness > mirrorRoughness {
      change = vec4f(0.0);
      for (var index = 0; index < 16; index++) {
        let other = vec2u(clamp(vec2i(pixel) + vec2i(index & 3, index >> 2u) - 2, vec2i(0), vec2i(view.size) - 1));
        let beside = surfaceAt(other);
        change += textureLoad(changes, other, 0) * f32(beside.id == bare.id && dot(beside.facing, bare.facing) > 0.8);
      }
    }
    let surface = withDecals(bare, pixel, ray.origin + ray.direction * depth, pixelSize(depth));
    // Schlick's Fresnel term, which roughness dulls at grazing angles.
    let faceOn = faceOnReflectance(surface);
    let grazing = max(vec3f(grazingReflectance(surface) * square(1.0 - surface.roughness)), faceOn);
    let fresnel = mix(faceOn, grazing, pow(clamp(1.0 + dot(normalize(ray.direction), surface.normal), 1e-6, 1.0), 5.0));
    let share = sharpnessOf(surface) * surface.occlusion * fogClearness(depth * length(ray.direction));
    radiance = vec4f(
      clamp(radiance.rgb + fresnel * share * change.rgb / change.w, vec3f(0.0), vec3f(largestHalf)),
      radiance.a,
    );
  }
  textureStore(radianceOut, pixel, radiance);
}
