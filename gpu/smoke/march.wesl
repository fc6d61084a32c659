// Marches every cloud along each ray at once. Each cloud keeps its own next sample, and the nearest of those is
// always taken first, so that overlapping clouds mix in depth order and each can skip its own empty space.
import package::bounce::lookup::ambientInAir;
import package::common::maths::{bayer, crossBox, ease, largestHalf, luminance, pi};
import package::common::view::{rayThrough, skyDepth, view};
import package::effects::heat::flameRadiance;
import package::noise::noise::swell;
import package::sky::daylight::{ambient, clampSampler, daylight, fogClearness, fogColor};
import package::smoke::medium::{Billows, billowsAt, characterOf, coarseBillows, extinctionAt, fineBillows, heatAt, insideness, outermost};
import package::smoke::profile::{Marching, firstLevels, marching, secondLevels};
import package::smoke::volume::{atlasPlace, boxShare, formAt, lightSide, passedOn, volumeList, volumes};
import package::stage::surface::depthAt;

var lightAtlas: texture_3d<f32>;
var totalOut: texture_storage_2d<rgba16float, write>;
var extentOut: texture_storage_2d<rgba32uint, write>;
var knotsOut: texture_storage_2d<rgba32uint, write>;
var glowsOut: texture_storage_2d<rgba32uint, write>;

// Clouds that one ray follows at a time. Any more wait their turn, and so are ordered less exactly.
const lanes = 8u;
const idle = 1e30;
// Below this, what is left of the light is given to the smoke.
const opaque = 0.012;
// An optical depth over one step.
const faint = 0.35;
// How far towards the sun, in reliefs, a billow's own shadow is looked for.
const nearShadow = 0.24;

struct Light {
  sun: vec3f,
  // For thin smoke, which glows when the sun is behind it.
  forward: f32,
}

// A cloud at one point.
struct Probe {
  local: vec3f,
  form: vec4f,
  billows: Billows,
  fine: vec4f,
  inside: f32,
}

// The finest octave cannot add more than this.
const finest = 0.05;

fn probeAt(index: u32, local: vec3f, form: vec4f) -> Probe {
  let billows = billowsAt(index, local, form.z);
  var probe = Probe(local, form, billows, vec4f(0.0), insideness(characterOf(index), form, billows.height));
  if probe.inside > -finest {
    probe.fine = fineBillows(index, billows.grain);
    probe.inside += probe.fine.x;
  }
  return probe;
}

struct Lit {
  // From the sun and the fire.
  radiance: vec3f,
  // What it gives back of the light from all round; and the luminance of that, times the share that comes from above.
  open: vec4f,
}

fn litAt(index: u32, probe: Probe, light: Light) -> Lit {
  let character = characterOf(index);
  let local = probe.local;
  let form = probe.form;
  let billows = probe.billows;
  let fine = probe.fine;
  let height = billows.height + fine.x;
  let toSun = daylight.sunDirection * nearShadow * character.relief;
  let formToSun = formAt(index, local + toSun);
  let heightToSun = coarseBillows(index, billows.grain + toSun / volumes[index].radius, form.z).x;
  let insideToSun = insideness(character, formToSun, heightToSun);
  let baked = textureSampleLevel(lightAtlas, clampSampler, atlasPlace(index, boxShare(index, local + 1.5 * toSun), lightSide), 0.0);
  let near = textureSampleLevel(lightAtlas, clampSampler, atlasPlace(index, boxShare(index, local), lightSide), 0.0);

  // Dense smoke is shaded like a matt surface that faces the way it thins; thin smoke takes light from any side.
  let solidity = 1.0 - exp(-0.5 * character.extinction * form.w * character.relief);
  let thinning = (insideness(character, form, billows.height) - insideToSun) / nearShadow - 0.55 * dot(fine.yzw, daylight.sunDirection);
  let facing = mix(0.5 * light.forward, saturate(0.22 + 0.7 * thinning), solidity);
  let depth = 0.55 * baked.x + 0.7 * extinctionAt(character, formToSun, insideToSun) * nearShadow * character.relief;
  let sun = light.sun * (1.35 * facing + 0.1) * passedOn(depth * mix(0.3, 1.0, volumes[index].burns)) * baked.w;

  let upward = saturate(0.55 - 0.2 * (billows.slope.y + fine.z));
  let sheltered = mix(1.0, saturate(0.72 + 2.2 * height + 3.0 * fine.x), solidity);
  let glow = near.z * vec3f(1.0, 0.3, 0.06) * (1.3 - 0.6 * sheltered);
  // Fresh soot is darker than the smoke that it becomes.
  let albedo = mix(volumes[index].smokeColor, volumes[index].dustColor, form.z) * mix(1.0, 0.45, ease(0.0, 0.6, form.y));
  var radiance = albedo * (sun + glow);
  let open = albedo * sheltered * mix(0.2, 1.35, near.y);
  if form.y > 0.02 { radiance += flameRadiance(heatAt(form, max(probe.inside, 0.0) + 0.04, height + 1.3 * fine.x, billows.blotch + 0.35 * swell(billows.grain * 15.0 + fine.yzw * 0.12).x)); }
  return Lit(radiance, vec4f(open, upward * luminance(open)));
}

// The furthest of the picture's pixels under this one. Nearer ones take their share from the profile.
fn stopDepth(cell: vec2u) -> f32 {
  var furthest = 0.0;
  let scale = marching.downsample;
  for (var index = 0u; index < scale * scale; index++) {
    furthest = max(furthest, depthAt(min(cell * scale + vec2u(index % scale, index / scale), vec2u(view.size) - 1u)));
  }
  return min(furthest, view.far);
}

fn packEight(first: vec4f, second: vec4f) -> vec4u {
  let low = min(first, vec4f(largestHalf));
  let high = min(second, vec4f(largestHalf));
  return vec4u(pack2x16float(low.xy), pack2x16float(low.zw), pack2x16float(high.xy), pack2x16float(high.zw));
}

fn least(values: vec4f) -> f32 {
  return min(min(values.x, values.y), min(values.z, values.w));
}

// The first lane whose next sample is at `depth`, as two masks.
fn laneAt(next: mat2x4f, depth: f32) -> array<vec4<bool>, 2> {
  let first = vec4f(0.0, 1.0, 2.0, 3.0);
  let lane = least(min(select(vec4f(8.0), first, next[0] == vec4f(depth)), select(vec4f(8.0), first + 4.0, next[1] == vec4f(depth))));
  return array(first == vec4f(lane), first + 4.0 == vec4f(lane));
}

fn withLane(values: mat2x4f, lane: array<vec4<bool>, 2>, value: f32) -> mat2x4f {
  return mat2x4f(select(values[0], vec4f(value), lane[0]), select(values[1], vec4f(value), lane[1]));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let cell = invocation.xy;
  if any(cell >= textureDimensions(totalOut)) { return; }
  let pixel = (vec2f(cell) + 0.5) * f32(marching.downsample);
  let ray = rayThrough(pixel);
  let pace = length(ray.direction);
  let heading = ray.direction / pace;
  let stop = stopDepth(cell);
  // The four cells of every 2 × 2 block start a quarter of a step apart.
  let stagger = (floor(bayer(cell) * 4.0) + 0.5) / 4.0;
  let cosine = dot(heading, daylight.sunDirection);
  let light = Light(daylight.sunIrradiance / pi, 0.8 + 0.2 * pow(1.3 - 1.1 * cosine, -1.5));

  var next = mat2x4f(vec4f(idle), vec4f(idle));
  var owners = mat2x4f();
  var busy = 0u;
  var scanned = 0u;
  var radiance = vec3f(0.0);
  var open = vec4f(0.0);
  // It is lit from all round once, at the end. Until then the sky stands in for that, to share out radiance by depth.
  let skyLight = luminance(ambient(vec3f(0.0, 1.0, 0.0)));
  var brightness = 0.0;
  var clearness = 1.0;
  var extent = vec2f(idle, 0.0);
  var knots = mat2x4f();
  var glows = mat2x4f();
  var seenId = 0u;
  var index = ~0u;
  var probe = Probe();
  loop {
    for (; scanned < volumeList.count && busy < lanes; scanned++) {
      let area = volumes[scanned].area;
      if any(pixel < area.xy) || any(pixel > area.zw) { continue; }
      let size = volumes[scanned].size;
      let span = crossBox((ray.origin - volumes[scanned].origin) / size, ray.direction / size, volumes[scanned].low, volumes[scanned].high);
      // Samples lie at fixed distances from the camera, so nothing changes as it crosses into a cloud's box.
      let step = volumes[scanned].step * size / pace;
      let first = (ceil(max(span.x, view.near) / step - stagger) + stagger) * step;
      if first >= min(span.y, stop) { continue; }
      let lane = laneAt(next, idle);
      next = withLane(next, lane, first);
      owners = withLane(owners, lane, f32(scanned));
      busy++;
    }
    if busy == 0u { break; }

    let depth = least(min(next[0], next[1]));
    let lane = laneAt(next, depth);
    let owner = u32(dot(select(vec4f(0.0), owners[0], lane[0]) + select(vec4f(0.0), owners[1], lane[1]), vec4f(1.0)));
    let insideBefore = select(-finest, probe.inside, owner == index);
    index = owner;
    let size = volumes[index].size;
    let step = volumes[index].step;
    let local = (ray.origin + ray.direction * depth - volumes[index].origin) / size;
    let form = formAt(index, local);
    let clearance = form.x - volumes[index].relief * outermost;
    // Thin dust, and what lies behind thick smoke, take every other sample: the odd ones in half of the cells.
    let isFaint = clearness < 0.3 || volumes[index].extinction * form.w * step < faint;
    let isEven = (u32(depth * pace / (step * size)) + cell.y) % 2u == 0u;
    let stride = step * max(floor(clearance / step) + 1.0, select(1.0, 2.0, isFaint && isEven));
    probe.inside = -form.x / volumes[index].relief;
    if clearance < 0.0 { probe = probeAt(index, local, form); }
    let then = depth + stride * size / pace;
    // Far from the camera a step can be lost in rounding, and the ray would never leave.
    let leaves = then >= stop || then == depth || any(abs(boxShare(index, local + heading * stride) - 0.5) > vec3f(0.5));
    next = withLane(next, lane, select(then, idle, leaves));
    busy -= u32(leaves);
    if probe.inside <= 0.0 { continue; }

    let character = characterOf(index);
    let opticalDepth = extinctionAt(character, probe.form, probe.inside) * stride;
    var shown = probe;
    // A sample that lands deep in thick smoke would show its dark inside, and differently for each staggered start.
    // It is lit where the ray met the skin, found between this sample and the one before.
    let skin = 0.6 * character.softness;
    let back = saturate((probe.inside - skin) / max(probe.inside - insideBefore, 1e-4)) * ease(0.3, 0.9, opticalDepth) * f32(insideBefore < skin);
    if back > 0.0 { shown = probeAt(index, probe.local - heading * back * volumes[index].step, formAt(index, probe.local - heading * back * volumes[index].step)); }
    let after = clearness * exp(-opticalDepth);
    let lit = litAt(index, shown, light);
    radiance += lit.radiance * (clearness - after);
    open += lit.open * (clearness - after);
    let brighter = luminance(radiance + skyLight * open.rgb) + 1e-6 * (1.0 - after);
    let advance = stride * volumes[index].size / pace;
    let entry = depth - 0.5 * advance;
    extent = vec2f(min(extent.x, entry), max(extent.y, entry + advance));
    // Every level not yet passed follows the march, and so ends up where it was passed, or at the end.
    for (var half = 0; half < 2; half++) {
      let levels = select(firstLevels, secondLevels, half == 1);
      let share = saturate((clearness - levels) / max(clearness - after, 1e-9));
      knots[half] = select(knots[half], entry + advance * share, vec4f(clearness) > levels);
      glows[half] = select(glows[half], mix(vec4f(brightness), vec4f(brighter), share), vec4f(clearness) > levels);
    }
    if clearness > 0.5 { seenId = volumes[index].id; }
    brightness = brighter;
    clearness = after;
    if clearness < opaque {
      radiance /= 1.0 - clearness;
      open /= 1.0 - clearness;
      clearness = 0.0;
      break;
    }
  }
  // The last sample stands for a whole step, which may reach past what stopped the ray.
  extent.y = min(extent.y, stop);

  if extent.x < idle {
    let middle = ray.origin + ray.direction * min(knots[0].y, stop);
    let upward = open.w / max(luminance(open.rgb), 1e-9);
    radiance += open.rgb * mix(ambientInAir(middle, vec3f(0.0, -1.0, 0.0)), ambientInAir(middle, vec3f(0.0, 1.0, 0.0)), upward);
    brightness = max(brightness, 1e-20);
    textureStore(knotsOut, cell, packEight(min(knots[0], vec4f(stop)) - extent.x, min(knots[1], vec4f(stop)) - extent.x));
    textureStore(glowsOut, cell, packEight(glows[0] / brightness, glows[1] / brightness));
    radiance = mix(fogColor(heading) * (1.0 - clearness), radiance, fogClearness(knots[0].y * pace));
  }
  textureStore(totalOut, cell, vec4f(min(radiance, vec3f(largestHalf)), 1.0 - clearness));
  textureStore(extentOut, cell, vec4u(bitcast<vec3u>(vec3f(extent, select(stop, skyDepth, clearness == 0.0 || stop == view.far))), seenId));
}
