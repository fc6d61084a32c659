// Tufts of grass. Each level has cells twice as wide as the last and reaches twice as far, and a tuft shrinks away
// before its level ends, so the picture holds about as many blades at every distance.
import package::core::depth::depthAt;
import package::core::maths::{ease, pi, random4};
import package::core::view::{pixelOf, pixelSize, pointAt, skyDepth, view};
import package::lights::decals::baredAt;
import package::plants::planting::{plantSamplesOut, planting, rowsBetween, siteAt, stepsBetween};
import package::plants::samples::{Leaf, firstSample, packLeaf, plants, whiteFlower, yellowFlower};
import package::plants::sway::{blastTilt, gustAt, sway};
import package::surfaces::land::meadowAt;
import package::surfaces::patterns::octave;
import package::surfaces::surface::surfaceAt;

// These three are in metres.
const finestCell = 0.0625;
const tallestGrass = 0.5;
const bladeWidth = 0.007;
// The tangent of a blade's tilt in a wind of 1 m/s.
const tiltPerSpeed = 0.11;
const blades = 4u;
const joints = 3u;
const levels = 5u;
// Tufts near the camera are large in the picture, so each tier inwards shares one among four times the invocations.
const tiers = 4u;
const grassLayers = levels * tiers;

// An end of a stroke: its place in the picture, its depth, and its half width in pixels.
fn endAt(position: vec3f, width: f32) -> vec4f {
  let depth = max(dot(position, view.forward), 0.05);
  return vec4f(pixelOf(position), depth, 0.5 * width / pixelSize(depth));
}

// Draws a stroke with a square brush. `lights` are the brightnesses at its two ends. Several invocations may share a
// stroke, and `share` gives this one's first row and its step between rows.
fn stroke(start: vec4f, end: vec4f, lights: vec2f, dryness: f32, heading: f32, share: vec2u) {
  let widest = max(start.w, end.w);
  let rows = rowsBetween(min(start.y, end.y) - widest, max(start.y, end.y) + widest);
  let rise = select(end.y - start.y, 1e-3, abs(end.y - start.y) < 1e-3);
  for (var row = rows.x + share.x; row < rows.y; row += share.y) {
    let along = (f32(row) + 0.5 - start.y) / rise;
    let here = mix(start, end, saturate(along));
    let reach = mix(start.xx, end.xx, saturate(along + vec2f(-here.w, here.w) / rise));
    let span = firstSample(vec2u(0u, row))
      + stepsBetween(min(reach.x, reach.y) - here.w, max(reach.x, reach.y) + here.w, plants.samples);
    let word = packLeaf(Leaf(mix(lights.x, lights.y, saturate(along)), dryness, heading), here.z, planting.ground);
    for (var sample = span.x; sample < span.y; sample++) { atomicMax(&plantSamplesOut[sample], word); }
  }
}

// Craters, decals and whatever lies on the ground keep the grass down. They are known only where the root is seen.
fn roomToGrow(root: vec3f) -> f32 {
  let pixel = vec2u(clamp(pixelOf(root), vec2f(0.0), view.size - 1.0));
  let depth = depthAt(pixel);
  let isHidden = depth >= skyDepth
    || dot(pointAt(vec2f(pixel) + 0.5, depth) - root, planting.axes[1]) > 1.5 * tallestGrass;
  return select(ease(0.0, 0.3, surfaceAt(pixel).leafy), 1.0, isHidden) * (1.0 - baredAt(pixel, root, planting.axes[1]));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let level = invocation.z % levels;
  let tier = tiers - 1u - invocation.z / levels;
  let team = 1u << tier;
  let half = i32(planting.side / team / 2u);
  let place = vec2i(invocation.xy / team) - half;
  let out = max(place, -1 - place) * i32(1u << level);
  let ring = max(out.x, out.y);
  if tier > 0u && ring >= half { return; }
  if tier + 1u < tiers && ring < half / 2 { return; }
  let member = invocation.x % team + invocation.y % team * team;
  let cell = finestCell * f32(1u << level);
  let site = siteAt(place, cell, level, tallestGrass);
  let distance = length(site.root);
  let depth = dot(site.root, view.forward);
  let end = cell * (0.5 * f32(planting.side) - 1.0) * mix(0.7, 1.0, site.random.w);
  var size = ease(end, 0.7 * end, distance) * ease(0.25, 0.9, depth) * ease(0.3, 0.12, pixelSize(depth));
  if !site.suits || size == 0.0 { return; }
  let meadow = meadowAt(site.point);
  let room = roomToGrow(site.root) * (1.0 - max(0.96 * meadow.bare, meadow.craggy));
  size *= ease(0.0, 0.2, room - 0.8 * site.random.z) * mix(0.45, 1.0, room);
  if size == 0.0 { return; }
  let tall = size * tallestGrass * mix(0.2, 0.8, meadow.rank * meadow.rank);
  let width = max(bladeWidth, 0.8 * pixelSize(depth)) * sqrt(size);
  // Far blades are a few pixels tall, and would sparkle with dark feet.
  let foot = mix(0.25, 0.6, ease(0.005, 0.04, pixelSize(depth)));
  let bloom = octave(site.point, 5.3).x;
  let wind = (sway.wind * planting.axes).xz;
  let push = wind * (tiltPerSpeed * gustAt(site.point.position.xz, wind, site.random.x))
    + (blastTilt(site.root) * planting.axes).xz;
  // However hard it is pushed, a blade only lies down, and keeps its length.
  let bent = push * inverseSqrt(1.0 + dot(push, push));
  let upright = sqrt(1.0 - 0.95 * dot(bent, bent));
  for (var blade = member % blades; blade < blades; blade += team * team) {
    let random = random4(site.seed, blade, 0u);
    let outward = planting.axes * vec3f(cos(2.0 * pi * random.x), 0.0, sin(2.0 * pi * random.x));
    // A few go to seed, and stand over the rest.
    let isStalk = random.w > 0.965;
    let flowers = isStalk && abs(bloom) > 0.25 + 0.6 * random.y;
    let height = tall * select(mix(0.55, 1.2, random.y), 1.3, isStalk) + 0.08 * size * f32(isStalk);
    let lean = select(0.15 + 0.85 * random.z, 0.2, isStalk);
    let dryness = saturate(meadow.dryness + 0.35 * (random.w - 0.5) + 0.4 * f32(isStalk));
    let light = mix(0.75, 1.0, site.random.w) * (1.0 - 0.25 * meadow.rank);
    var last = vec4f(0.0);
    for (var joint = 0u; joint <= joints + u32(flowers); joint++) {
      let isFlower = joint > joints;
      let along = min(f32(joint) / f32(joints), 1.0);
      let point = site.root
        + outward * (0.025 + height * lean * along * along * upright)
        + planting.axes * vec3f(bent.x, 0.0, bent.y) * height * along * (0.4 + 0.6 * along)
        + planting.axes[1] * height * along * (1.0 - 0.4 * lean * along) * upright;
      let next = endAt(point, select(width * (1.0 - 0.8 * along * along), 0.014 * size, isFlower));
      let lights = select(
        light * mix(vec2f(foot), vec2f(1.0), along - vec2f(1.0 / f32(joints), 0.0)),
        vec2f(0.9),
        isFlower,
      );
      let color = select(
        dryness + 0.12 * along * (1.0 - dryness),
        select(whiteFlower, yellowFlower, bloom > 0.0),
        isFlower,
      );
      if joint > 0u {
        stroke(
          select(last, next * vec4f(1.0, 1.0, 1.0, 0.2) + vec4f(0.0, 2.0 * next.w, 0.0, 0.0), isFlower),
          next,
          lights,
          color,
          random.x,
          vec2u(member, max(team * team, blades)) / blades,
        );
      }
      last = next;
    }
  }
}
