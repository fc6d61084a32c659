// Views of the workings: indirect light alone, the probes, and the world field.
import package::bounce::blend::lightOf;
import package::bounce::grid::{homeOf, probeGrid};
import package::bounce::lookup::ambientAt;
import package::bounce::solid::{crossBall, noHit};
import package::bounce::trace::{mirrorRay, surfaceHitBy, trace, voxelAt, voxelCenter};
import package::core::depth::depthAt;
import package::core::maths::{crossBox, largestHalf};
import package::core::radiance::radianceAt;
import package::core::view::{outsidePicture, rayThrough, skyDepth};
import package::surfaces::surface::surfaceAt;

struct Inspection {
  shown: u32,
}

const indirectView = 1u;
const probesView = 2u;
const fieldView = 3u;

var<uniform> inspection: Inspection;
var radianceOut: texture_storage_2d<rgba16float, write>;

// The radius of the ball that stands for a probe, in probe spacings.
const ballRadius = 0.09;
const unusedColor = vec3f(1.0, 0.0, 1.0);

// Each probe as a white ball in its own light. It never leaves the box round its lattice point, so those are walked.
fn withProbes(origin: vec3f, direction: vec3f, limit: f32, behind: vec3f) -> vec3f {
  let spacing = probeGrid.spacing;
  let radius = ballRadius * probeGrid.unit;
  let span = crossBox(origin, direction, -0.5 * spacing, (vec3f(probeGrid.counts) - 0.5) * spacing);
  var along = max(span.x, 0.0);
  for (var turn = 0; turn < 192 && along < min(span.y, limit); turn++) {
    let cell = min(vec3u(max((origin + direction * along) / spacing + 0.5, vec3f(0.0))), probeGrid.counts - 1u);
    let home = homeOf(cell);
    let met = crossBall((origin - home.xyz) / radius, direction / radius).x;
    if met > 0.0 && met < limit {
      return select(lightOf(cell, origin + direction * met - home.xyz), unusedColor, home.w == 0.0);
    }
    along = max(along, crossBox(origin, direction, (vec3f(cell) - 0.5) * spacing, (vec3f(cell) + 0.5) * spacing).y)
      + 1e-3 * probeGrid.unit;
  }
  return behind;
}

// What rays meet, lit from the eye, and chequered by voxel.
fn fieldSeen(origin: vec3f, direction: vec3f) -> vec3f {
  let rayHit = trace(origin, direction, noHit, mirrorRay);
  if rayHit.distance == noHit { return vec3f(0.0); }
  let surface = surfaceHitBy(origin, direction, rayHit);
  let voxel = voxelAt(surface.place + surface.normal * 0.01 * probeGrid.unit);
  let chequer = dot(voxel, vec3u(1u)) & u32(distance(voxelCenter(voxel), surface.place) < probeGrid.voxelSize);
  return surface.glow
    + surface.albedo * (0.25 + 0.75 * abs(dot(surface.normal, direction))) * (1.0 - 0.15 * f32(chequer));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let depth = depthAt(pixel);
  var radiance = vec3f(0.0);
  if inspection.shown == probesView {
    radiance = withProbes(
      ray.origin - probeGrid.origin,
      normalize(ray.direction),
      min(depth * length(ray.direction), noHit),
      radianceAt(pixel),
    );
  } else if inspection.shown == fieldView {
    if probeGrid.solidCount > 0u { radiance = fieldSeen(ray.origin - probeGrid.origin, normalize(ray.direction)); }
  } else if depth < skyDepth {
    let surface = surfaceAt(pixel);
    radiance = surface.albedo * ambientAt(ray.origin + ray.direction * depth, surface.facing, surface.normal);
  }
  textureStore(radianceOut, pixel, vec4f(min(radiance, vec3f(largestHalf)), 1.0));
}
