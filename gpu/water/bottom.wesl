// The light that reaches solids under the water: dimmed on its way down, and gathered into caustics.
import package::core::depth::depthAt;
import package::core::maths::{ease, packHalves};
import package::core::view::{outsidePicture, pixelSize, rayThrough, skyDepth};
import package::noise::noise::perlin;
import package::water::body::{dynamicCount, lensCount, roomIn, turnedInto, waterList, waters};
import package::water::current::{currentAt, driftAt, driftCopies, flows};
import package::water::dry::pastDry;
import package::water::medium::{sunFromBelow, sunLetIn};
import package::water::underwater_light::UnderwaterLight;
import package::water::waves::surfaceOver;

var sunOut: texture_storage_2d<rgba16float, write>;
var skyOut: texture_storage_2d<rg32uint, write>;

// A wall or floor that is within this many metres of the water's edge counts as being in it.
const margin = 0.02;
// The share of an even sky's light that the surface lets in.
const skyLetIn = 0.934;

// Short waves act as lenses. This finds the point of the surface whose ray lands on `place`, and gives one over
// the area that they spread its light on, which is 1 on average.
fn causticAt(body: u32, place: vec2f, power: f32, blur: f32) -> f32 {
  var source = place;
  var stretch = vec3f(1.0, 1.0, 0.0);
  for (var turn = 0u; turn < dynamicCount(4u); turn++) {
    var shift = vec2f(0.0);
    stretch = vec3f(1.0, 1.0, 0.0);
    for (var index = 0u; index < lensCount; index++) {
      let lens = waters[body].lenses[index];
      let angle = dot(lens.xy, source) + lens.z;
      shift += lens.xy * (lens.w * power * sin(angle));
      stretch += lens.xyx * lens.xyy * (lens.w * power * cos(angle));
    }
    source = mix(source, place - shift, 0.8);
  }
  let area = stretch.x * stretch.y - stretch.z * stretch.z;
  return sqrt((1.0 + blur * blur) / (area * area + blur * blur));
}

// How wet the ground is that flowing water has covered, up to a little over its level. The edge is ragged, so that no
// cell shows.
fn wetnessAt(body: u32, position: vec3f) -> f32 {
  let current = currentAt(body, position.xz);
  let cell = 2.0 * waters[body].halfExtents.x / waters[body].gridSize.x;
  let own = vec3f(turnedInto(body, position.xz - waters[body].center.xz), 0.0) / cell;
  let ragged = 0.16 * perlin(own * 0.6).x + 0.08 * perlin(own * 2.3).x;
  let over = position.y - current.level;
  // Under the water, its darkness gives way to the water's own.
  return ease(0.1, 0.75, current.wetness * (1.0 + 2.0 * ragged)) * ease(1.8 * cell, 0.8 * cell, over + ragged * cell)
    * ease(-0.3, -0.05, over);
}

fn causticsOver(body: u32, position: vec3f, place: vec2f, power: f32, blur: f32) -> f32 {
  var velocity = vec2f(0.0);
  if flows(body) { velocity = currentAt(body, position.xz).velocity; }
  var light = 0.0;
  for (var copy = 0u; copy < select(1u, driftCopies, flows(body)); copy++) {
    let drift = driftAt(body, copy, place, velocity);
    if drift.z > 0.0 { light += drift.z * causticAt(body, drift.xy, power, blur); }
  }
  return light;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let pixel = invocation.xy;
  if outsidePicture(pixel) { return; }
  let depth = depthAt(pixel);
  let ray = rayThrough(vec2f(pixel) + 0.5);
  let position = ray.origin + ray.direction * depth;
  var underwater = UnderwaterLight(vec3f(1.0), vec3f(1.0), 0.0);
  for (var body = 0u; body < waterList.count && depth < skyDepth; body++) {
    let height = position.y - waters[body].center.y;
    if height < -waters[body].depth - margin || any(roomIn(body, position.xz) < vec2f(-margin)) { continue; }
    if flows(body) { underwater.wetness = max(underwater.wetness, wetnessAt(body, position)); }
    if height > waters[body].crest { continue; }
    let surface = surfaceOver(body, position);
    let under = surface.x - position.y;
    let washed = surface.y * ease(0.05, 0.0, under) * ease(1.3, 1.1, height / (waters[body].runUp + 1e-6));
    underwater.wetness = max(underwater.wetness, washed);
    if under <= 0.0 || pastDry(ray, depth) > depth { continue; }
    let toSun = sunFromBelow(body);
    let entered = ease(0.0, waters[body].shorelineFadeDepth + 1e-6, under);
    underwater.sky = mix(1.0, skyLetIn, entered) * exp(-waters[body].extinction * under);
    underwater.sun = mix(1.0, sunLetIn(body), entered) * exp(-waters[body].extinction * under / toSun.y);
    // Caustics take some depth to come into focus, and the sun's width blurs them further down.
    let scale = waters[body].causticScale;
    let strength = waters[body].causticStrength * exp(-under / (10.0 * scale))
      * ease(0.16, 0.03, pixelSize(depth) / scale);
    if strength > 0.01 {
      let blur = 0.14 + 3.0 * pixelSize(depth) / scale + 0.02 * under / scale;
      underwater.sun *= mix(
        1.0,
        causticsOver(body, position, position.xz - toSun.xz * height / toSun.y, 1.0 - exp(-3.0 * under / scale), blur),
        strength,
      );
    }
    break;
  }
  textureStore(sunOut, pixel, vec4f(underwater.sun, 1.0));
  textureStore(skyOut, pixel, packHalves(vec4f(underwater.sky, underwater.wetness)));
}
