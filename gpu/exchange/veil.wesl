// Writes down how effects veil a surface at any depth, for the transparent objects that the host draws afterwards.
// The texture's first row describes a grid of cells over the viewport. Under it, each cell has a block of 4 × 3 texels:
// the number of its knots and the depth of its solid, then the knots, nearest first. A knot is a depth, and the
// radiance and the optical depth that lie in front of that. veiled.wgsl reads them.
import package::core::depth::depthAt;
import package::core::maths::{largestHalf, packHalves};
import package::core::view::{skyDepth, view};
import package::exchange::placement::{ownPixel, placement};
import package::effects::flame_layer::flamesAt;
import package::particles::shapes::{Fragment, spriteAt};
import package::particles::specks::{Specks, specksAt};
import package::particles::sprite::{sprites, tileSide};
import package::particles::tiles::{advanced, cursorAt, mostVisits, rankAt, visitsOfCover};
import package::smoke::profile::{Profile, profileAt, smokeBefore};
import package::water::hit::{WaterHit, hasStretch};
import package::water::through::{SeenWater, throughWater, waterSeenAt};

struct Cells {
  counts: vec2u,
  // In the host's pixels.
  side: f32,
}

var<uniform> cells: Cells;
var opaqueMetres: texture_2d<f32>;
var veilOut: texture_storage_2d<rgba32uint, write>;

const blockWidth = 4u;
const blockHeight = 3u;
const mostKnots = blockWidth * blockHeight - 1u;
// The two knots of a step are this share of their depth from it.
const halfStep = 2e-4;
// Metres of water at which a knot is put, and beyond which it is taken to hide no more.
const shallow = 2.5;
const deep = 80.0;

// The depths of the knots, in order.
var<private> knotDepths: array<f32, mostKnots>;
var<private> knotCount: u32;
// What the sprites in front of each knot add, and what they let through.
var<private> spritesBefore: array<vec4f, mostKnots>;

fn addKnot(depth: f32) {
  var slot = knotCount;
  for (; slot > 0u && knotDepths[slot - 1u] > depth; slot--) { knotDepths[slot] = knotDepths[slot - 1u]; }
  knotDepths[slot] = depth;
  knotCount++;
}

// Four: at its ends, and where it has a third and two thirds of its opacity.
fn addSmokeKnots(smoke: Profile) {
  addKnot(smoke.start);
  addKnot(smoke.end);
  for (var share = 1.0 / 3.0; share < 0.9; share += 1.0 / 3.0) {
    var depth = 0.5 * (smoke.start + smoke.end);
    var stride = 0.25 * (smoke.end - smoke.start);
    for (var turn = 0; turn < 8; turn++) {
      depth += select(-stride, stride, smokeBefore(smoke, depth).a < share * smoke.total.a);
      stride *= 0.5;
    }
    addKnot(depth);
  }
}

// Up to four.
fn addWaterKnots(water: WaterHit, solid: f32) {
  let hasSurface = water.surface < skyDepth;
  if hasSurface {
    addKnot(water.surface * (1.0 - halfStep));
    addKnot(water.surface * (1.0 + halfStep));
  }
  if hasStretch(water) {
    addKnot(water.stretch.x);
    addKnot(min(water.stretch.x + shallow, water.stretch.y));
    if !hasSurface { addKnot(min(water.stretch.x + deep, water.stretch.y)); }
  } else if hasSurface {
    addKnot(min(water.surface + shallow, solid));
    addKnot(min(water.surface + deep, solid));
  }
}

// The mean of the summed glows over a cell, from nine of its pixels.
fn specksIn(cell: vec2u) -> Specks {
  var mean = Specks(vec3f(0.0), vec2f(skyDepth, 0.0));
  for (var tap = 0u; tap < 9u; tap++) {
    let place = placement.first + (vec2f(cell) + (vec2f(vec2u(tap % 3u, tap / 3u)) + 0.5) / 3.0) * cells.side;
    let own = specksAt(ownPixel(place, vec2u(view.size)), false);
    if own.depths.x == skyDepth { continue; }
    mean.radiance += own.radiance / 9.0;
    mean.depths = vec2f(min(mean.depths.x, own.depths.x), max(mean.depths.y, own.depths.y));
  }
  return mean;
}

// The first round adds three knots, at the ends and in the middle of the sprites, the summed glows and the spray. The
// second sums the sprites as the composite does. They share a loop so that a sprite's shape is compiled once.
fn gatherSprites(pixel: vec2u, solid: f32, smoke: Profile, water: SeenWater, specks: Specks) {
  let tile = pixel / tileSide;
  var sum = vec4f(0.0, 0.0, 0.0, 1.0);
  var passed = 0u;
  for (var isSumming = false;; isSumming = true) {
    var span = specks.depths;
    if water.sprayDepth < skyDepth { span = vec2f(min(span.x, water.sprayDepth), max(span.y, water.sprayDepth)); }
    var weighted = vec2f(0.5 * (span.x + span.y), 1.0) * f32(span.x <= span.y);
    var visits = 0u;
    var flames = flamesAt(pixel, false);
    for (var cursor = cursorAt(tile); cursor.bits != 0u || flames.depth < skyDepth;) {
      // The flames take their turn among the sprites.
      var fragment = Fragment(flames.color, vec2f(0.0), flames.depth);
      if cursor.bits != 0u && bitcast<f32>(sprites[rankAt(cursor)].key) < flames.depth {
        fragment = spriteAt(sprites[rankAt(cursor)], vec2f(pixel) + 0.5, solid);
        cursor = advanced(cursor, tile);
      } else if flames.depth < skyDepth {
        flames.depth = skyDepth;
      } else {
        break;
      }
      let depth = fragment.depth;
      var color = fragment.color;
      visits += select(visitsOfCover, 1u, depth == 0.0);
      if visits > mostVisits { break; }
      if all(color <= vec4f(0.0)) { continue; }
      span = vec2f(min(span.x, depth), max(span.y, depth));
      weighted += vec2f(depth, 1.0) * (color.a + 0.01);
      if !isSumming { continue; }
      for (; passed < knotCount && knotDepths[passed] < depth; passed++) { spritesBefore[passed] = sum; }
      color = throughWater(water, pixel, color, depth);
      let before = smokeBefore(smoke, depth);
      sum = vec4f(sum.rgb + sum.a * (color.a * before.rgb + (1.0 - before.a) * color.rgb), sum.a * (1.0 - color.a));
    }
    if isSumming || weighted.y == 0.0 { break; }
    addKnot(span.x * (1.0 - halfStep));
    addKnot(weighted.x / weighted.y);
    addKnot(span.y * (1.0 + halfStep));
  }
  for (; passed < knotCount; passed++) { spritesBefore[passed] = sum; }
}

// The pixel in the middle of a cell, unless one near a corner sees much further.
fn pixelFor(cell: vec2u) -> vec2u {
  let middle = placement.first + (vec2f(cell) + 0.5) * cells.side;
  var best = ownPixel(middle, vec2u(view.size));
  for (var corner = 0u; corner < 4u; corner++) {
    let aside = (vec2f(vec2u(corner & 1u, corner >> 1u)) - 0.5) * (cells.side - 1.0);
    let other = ownPixel(middle + aside, vec2u(view.size));
    if textureLoad(opaqueMetres, other, 0).x > 1.2 * textureLoad(opaqueMetres, best, 0).x { best = other; }
  }
  return best;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let cell = invocation.xy;
  if any(cell >= cells.counts) { return; }
  if all(cell == vec2u(0u)) {
    let planes = select(placement.planes, placement.planes.yx, placement.reversed != 0u);
    textureStore(veilOut, vec2u(0u, 0u), bitcast<vec4u>(vec4f(placement.first, cells.side, f32(view.orthographic))));
    textureStore(veilOut, vec2u(1u, 0u), bitcast<vec4u>(vec4f(planes, vec2f(cells.counts))));
  }
  let pixel = pixelFor(cell);
  let solid = textureLoad(opaqueMetres, pixel, 0).x;
  let water = waterSeenAt(pixel);
  let specks = specksIn(cell);
  var smoke = profileAt(pixel, depthAt(pixel));
  if smoke.start < depthAt(pixel) {
    addSmokeKnots(smoke);
    smoke.total = throughWater(water, pixel, smoke.total, smoke.start);
  }
  addWaterKnots(water.hit, solid);
  gatherSprites(pixel, solid, smoke, water, specks);

  let number = cell.y * cells.counts.x + cell.x;
  let blocksAcross = textureDimensions(veilOut).x / blockWidth;
  let first = vec2u(number % blocksAcross * blockWidth, number / blocksAcross * blockHeight + 1u);
  textureStore(veilOut, first, vec4u(knotCount, bitcast<u32>(solid), 0u, 0u));
  for (var knot = 0u; knot < knotCount; knot++) {
    let depth = knotDepths[knot];
    let before = smokeBefore(smoke, depth);
    let inFront = spritesBefore[knot];
    // What water makes of an opaque black surface is what it adds; of white light alone, what it lets through.
    let glow = throughWater(water, pixel, vec4f(0.0, 0.0, 0.0, 1.0), depth).rgb;
    let clearness = throughWater(water, pixel, vec4f(1.0, 1.0, 1.0, 0.0), depth).rgb * (1.0 - before.a) * inFront.a;
    var light = inFront.rgb + inFront.a * (before.rgb + (1.0 - before.a) * glow);
    for (var half = 0u; half < 2u; half++) {
      let at = specks.depths[half];
      if at >= depth { continue; }
      light += throughWater(water, pixel, vec4f(0.5 * specks.radiance, 0.0), at).rgb * (1.0 - smokeBefore(smoke, at).a);
    }
    light = min(light, vec3f(largestHalf));
    let thickness = -log(max(clearness, vec3f(1e-30)));
    let packed = vec3u(packHalves(vec4f(light, thickness.r)).xy, pack2x16float(thickness.gb));
    let slot = knot + 1u;
    textureStore(veilOut, first + vec2u(slot % blockWidth, slot / blockWidth), vec4u(bitcast<u32>(depth), packed));
  }
}

// Marks the veil as empty.
@compute @workgroup_size(1)
fn clear() {
  textureStore(veilOut, vec2u(0u), vec4u(0u));
}
