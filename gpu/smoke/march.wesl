// Marches every cloud along each ray at once. Each cloud keeps its own next sample, and the nearest of those is always
// taken first, so that overlapping clouds mix in depth order. A ray closes in on the carved surface as in sphere
// tracing (Hart 1996), so its samples follow the smoke: they need no jitter, and the result no blur.
import package::bounce::lookup::ambientInAir;
import package::core::depth::depthAt;
import package::core::maths::{crossBox, ease, largestHalf, luminance, pi};
import package::core::samplers::clampSampler;
import package::core::view::{Ray, pixelSize, rayThrough, skyDepth, view};
import package::noise::noise::{billow, billowMean};
import package::sky::daylight::{ambient, daylight, fogClearness, fogColor};
import package::smoke::holes::leftByHoles;
import package::smoke::lamps::lampsOnSmoke;
import package::smoke::medium::{coarseBillows, extinctionAt, heatAt, octaves, outermost};
import package::smoke::profile::{firstLevels, marching, secondLevels};
import package::smoke::volume::{fireOf, formAtlas, glowHue, isBehindWall, localOf, placeOf, volumeList, volumes};

var flowAtlas: texture_3d<f32>;
var lightAtlas: texture_3d<f32>;
var totalOut: texture_storage_2d<rgba16float, write>;
var extentOut: texture_storage_2d<rgba32uint, write>;
var nearKnotsOut: texture_storage_2d<rgba32uint, write>;
var farKnotsOut: texture_storage_2d<rgba32uint, write>;

// A key in the queue has eight bits for the cloud's number.
const mostVolumes = 256u;
// Below this, what is left of the light is given to the smoke.
const opaque = 0.03;
// A cloud's own flash dies away between these two of its times.
const flashEnd = vec2f(1.0, 1.6);

// The next samples of up to twelve clouds, nearest first; any more wait their turn. Each is a depth, which is ordered
// like its bits, with the cloud's number in the last eight of them.
struct Queue {
  first: vec4u,
  second: vec4u,
  third: vec4u,
}

const idle = 0xffffffffu;

// Puts `key` in the place of the nearest, and in order.
fn replaced(queue: Queue, key: u32) -> Queue {
  return Queue(
    min(max(vec4u(key), vec4u(0u, queue.first.yzw)), vec4u(queue.first.yzw, queue.second.x)),
    min(max(vec4u(key), queue.second), vec4u(queue.second.yzw, queue.third.x)),
    min(max(vec4u(key), queue.third), vec4u(queue.third.yzw, idle)),
  );
}

fn joined(queue: Queue, key: u32) -> Queue {
  return replaced(
    Queue(vec4u(0u, queue.first.xyz), vec4u(queue.first.w, queue.second.xyz), vec4u(queue.second.w, queue.third.xyz)),
    key,
  );
}

// The depth is rounded up, so that a ray always gets further.
fn keyOf(depth: f32, index: u32) -> u32 {
  return (bitcast<u32>(depth) | (mostVolumes - 1u)) + 1u + index;
}

// Few billows stand further out than this, in units of the cloud's `relief`.
const usualCrest = 0.13;

// A cloud at one point.
struct CloudSample {
  form: vec4f,
  // Where the noise is read, and how blotched it is there.
  flow: vec4f,
  // The height and slope of the first two octaves.
  billows: vec4f,
  // The third octave.
  fine: vec4f,
  inside: f32,
  // The width of a cell of the march.
  blur: f32,
}

// An octave fades out before it is too fine for the march, or it would twinkle.
fn octave(cell: vec3f, frequency: f32, blur: f32) -> vec4f {
  return (billow(cell) - vec4f(billowMean, 0.0, 0.0, 0.0)) * vec4f(1.0, vec3f(frequency))
    * saturate(1.6 - 2.6 * frequency * blur);
}

struct Lit {
  // The light from the sun and from the fire.
  radiance: vec3f,
  // The share of ambient light that is given back.
  open: vec3f,
}

// `forward` is for thin smoke, which glows when the sun is behind it.
fn litAt(index: u32, sample: CloudSample, light: vec4f, finest: vec4f, forward: f32) -> Lit {
  let form = sample.form;
  // Dense smoke is shaded like a matt surface that faces the way it thins; thin smoke takes light from any side.
  let solidity = 1.0 - exp(-0.45 * volumes[index].extinction * form.w);
  // Light goes through billows that are finer than its free path, and they do not show.
  let crisp = saturate(0.06 * volumes[index].extinction * form.w - 0.15);
  let billows = sample.billows + mix(0.11, 0.14, crisp) * sample.fine + 0.045 * crisp * finest;
  let bumps = billows.yzw * volumes[index].relief * mix(0.8, 0.55, form.z);
  let facing = (light.w - dot(bumps, daylight.sunDirection)) * inverseSqrt(1.0 + 0.7 * dot(bumps, bumps));
  let sheltered = mix(
    1.0,
    saturate(0.74 + 2.4 * billows.x + 0.2 * crisp * finest.x),
    solidity * mix(0.8, 1.0, volumes[index].burns) * (1.0 - 0.45 * form.z),
  );
  let sun = light.x * mix(
    0.62 * forward,
    1.55 * saturate(0.16 + 0.84 * facing) + 0.3 * (forward - 0.7),
    solidity * mix(0.55, 1.0, volumes[index].burns),
  ) * (0.45 + 0.65 * sheltered);
  let glow = light.z * glowHue(index) * (1.5 - 0.8 * sheltered);
  // Fresh soot, and earth that is still in lumps, are darker than the smoke and dust that they become.
  let albedo = mix(volumes[index].smokeColor, volumes[index].dustColor, form.z)
    * (1.0 - 0.6 * saturate(2.2 * abs(form.y)));
  var radiance = albedo * (daylight.sunIrradiance * (sun / pi) + glow);
  if form.y > 0.02 {
    radiance += fireOf(
      index,
      heatAt(form, sample.inside + 0.03, sample.billows.x, sample.flow.w, sample.fine.x + 0.55 * finest.x),
    );
  }
  return Lit(radiance, albedo * sheltered * mix(0.2, 1.45, light.y) * clamp(1.0 - 0.5 * solidity * bumps.y, 0.35, 1.9));
}

// The place and the depth of the furthest of the picture's pixels under this one. Nearer ones take their share from the
// profile. Among walls the ray must go through that very pixel, or it would reach that depth behind a wall.
fn furthestOf(cell: vec2u) -> vec3f {
  let scale = marching.downsample;
  let middle = (vec2f(cell) + 0.5) * f32(scale);
  var furthest = vec3f(middle, 0.0);
  var nearest = skyDepth;
  for (var row = 0u; row < scale; row++) {
    for (var column = 0u; column < scale; column++) {
      let pixel = min(cell * scale + vec2u(column, row), vec2u(view.size) - 1u);
      let depth = depthAt(pixel);
      nearest = min(nearest, depth);
      if depth > furthest.z { furthest = vec3f(vec2f(pixel) + 0.5, depth); }
    }
  }
  let isAimed = marching.hasWalls != 0u && furthest.z > nearest + 0.01;
  return vec3f(select(middle, furthest.xy, isAimed), min(furthest.z, view.far));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  if any(invocation.xy >= textureDimensions(totalOut)) { return; }
  // The longest rays skim the ground. Starting from the bottom keeps them from being the last to finish.
  let cell = vec2u(invocation.x, textureDimensions(totalOut).y - 1u - invocation.y);
  let furthest = furthestOf(cell);
  let pixel = furthest.xy;
  var ray = rayThrough(pixel);
  // Depths are counted from the nearest cloud, so that they are exact enough for a key however far off that is.
  ray.origin += ray.direction * marching.nearest;
  let stop = furthest.z - marching.nearest;
  let perPace = inverseSqrt(dot(ray.direction, ray.direction));
  let heading = ray.direction * perPace;
  let forward = 0.8 + 0.2 * pow(1.3 - 1.1 * dot(heading, daylight.sunDirection), -1.5);
  let cellWidth = vec2f(pixelSize(marching.nearest), pixelSize(1.0) - pixelSize(0.0)) * f32(marching.downsample);
  // It is lit from all round once, at the end. Until then the sky stands in for that, to share out radiance by depth.
  let skyLight = luminance(ambient(vec3f(0.0, 1.0, 0.0)));

  var queue = Queue(vec4u(idle), vec4u(idle), vec4u(idle));
  var scanned = 0u;
  var seen = Lit();
  var clearness = 1.0;
  var extent = vec2f(skyDepth, 0.0);
  var nearKnots = vec4u(0u);
  var farKnots = vec4u(0u);
  var seenIndex = 0u;
  var cooled = 0.0;
  while clearness > opaque {
    for (; scanned < volumeList.count && queue.third.w == idle; scanned++) {
      let area = volumes[scanned].area;
      if any(pixel < area.xy) || any(pixel > area.zw) { continue; }
      let span = crossBox(
        localOf(scanned, ray.origin),
        ray.direction * volumes[scanned].scale,
        volumes[scanned].low,
        volumes[scanned].high,
      );
      if max(span.x, 0.0) < min(span.y, stop) { queue = joined(queue, keyOf(max(span.x, 1e-6), scanned)); }
    }
    if queue.first.x == idle { break; }

    let index = queue.first.x % mostVolumes;
    let depth = bitcast<f32>(queue.first.x - index);
    let local = localOf(index, ray.origin + ray.direction * depth);
    let place = placeOf(index, local);
    let relief = volumes[index].relief;
    let scale = volumes[index].scale;
    var sample = CloudSample();
    sample.form = textureSampleLevel(formAtlas, clampSampler, place, 0.0);
    sample.flow = textureSampleLevel(flowAtlas, clampSampler, place, 0.0) + vec4f(local, 0.0);
    sample.blur = (cellWidth.x + cellWidth.y * depth) * scale;
    sample.inside = usualCrest - sample.form.x / relief;
    let own = volumes[index].grain + vec3f(1.1, -1.7, 0.6) * volumes[index].boiling;
    var height = 0.0;
    if sample.form.x < outermost * relief {
      sample.billows = coarseBillows(index, sample.flow.xyz, sample.form.z);
      sample.fine = octave(sample.flow.xyz * octaves.z + own, octaves.z, sample.blur);
      height = sample.billows.x + 0.14 * sample.fine.x;
      // The edge is blurred outward as much as inward. Billows come in smoothly, or the change of stride would show.
      sample.inside += (height + 0.8 * min(sample.blur, 0.08) - usualCrest)
        * saturate(7.0 * (outermost - sample.form.x / relief));
    }
    let room = (stop - depth) * scale / perPace;
    // In smoke, a stride dims the light by about the same share; what is already dim takes longer ones.
    let softness = volumes[index].softness + 0.06 * sample.form.z + 1.8 * sample.blur;
    let least = max(
      min(marching.stepDepth / (volumes[index].extinction * sample.form.w + 1e-3), volumes[index].step),
      0.55 * sample.blur,
    ) * 1.35 / (clearness + 0.35);
    let stride = min(max(-sample.inside * relief, least), room);
    let then = depth + stride * perPace / scale;
    let ahead = local + heading * stride;
    let leaves = stride >= room || any(ahead < volumes[index].low) || any(ahead > volumes[index].high);
    queue = replaced(queue, select(keyOf(then, index), idle, leaves));
    if sample.inside <= 0.0 || isBehindWall(index, place) { continue; }

    let light = textureSampleLevel(lightAtlas, clampSampler, place, 0.0);
    let finest = octave(sample.flow.xyz * octaves.w - own - sample.fine.yzw * 0.014, octaves.w, sample.blur);
    // Old smoke is left only in the creases of the billows, which eddies have drawn out.
    let wisp = mix(1.0, 2.5 * ease(0.1, -0.16, height + 0.06 * finest.x), volumes[index].wisps)
      * leftByHoles(index, local, height);
    let after = clearness * exp(-extinctionAt(index, sample.form, sample.inside, softness) * wisp * max(stride, 0.0));
    let lit = litAt(index, sample, light, finest, forward);
    seen.radiance += lit.radiance * (clearness - after);
    seen.open += lit.open * (clearness - after);
    cooled += max(ease(flashEnd.x, flashEnd.y, volumes[index].time), f32(volumes[index].isScreen))
      * (clearness - after);
    extent = vec2f(min(extent.x, depth), max(extent.y, then));
    // Every level not yet passed follows the march, and so ends up where it was passed, or at the end.
    let knot = vec4u(
      pack2x16float(
        min(vec2f(extent.y - extent.x, luminance(seen.radiance + skyLight * seen.open)), vec2f(largestHalf))
      )
    );
    nearKnots = select(nearKnots, knot, vec4f(clearness) > firstLevels);
    farKnots = select(farKnots, knot, vec4f(clearness) > secondLevels);
    if clearness > 0.5 { seenIndex = index; }
    clearness = after;
  }

  var total = vec4f(0.0);
  if clearness < 1.0 {
    extent += marching.nearest;
    let middle = extent.x + unpack2x16float(nearKnots.y).x;
    let around = ambientInAir(
      ray.origin + ray.direction * (middle - marching.nearest),
      normalize(vec3f(-heading.x, 0.6, -heading.z)),
    ) + lampsOnSmoke(
      pixel,
      Ray(ray.origin + ray.direction * (extent.x - marching.nearest), ray.direction),
      nearKnots,
      farKnots,
      clearness,
      cooled / (1.0 - clearness),
    );
    let opacity = min((1.0 - clearness) / (1.0 - opaque), 1.0);
    let radiance = mix(
      fogColor(heading),
      (seen.radiance + seen.open * around) / (1.0 - clearness),
      fogClearness(middle / perPace),
    );
    total = vec4f(min(radiance, vec3f(largestHalf)), 1.0) * opacity;
    textureStore(nearKnotsOut, cell, nearKnots);
    textureStore(farKnotsOut, cell, farKnots);
  }
  let known = select(
    stop + marching.nearest,
    skyDepth,
    clearness <= opaque || stop >= 0.999 * (view.far - marching.nearest),
  );
  textureStore(totalOut, cell, total);
  textureStore(
    extentOut,
    cell,
    vec4u(bitcast<vec3u>(vec3f(select(vec2f(skyDepth, 0.0), extent, clearness < 1.0), known)), volumes[seenIndex].id),
  );
}
