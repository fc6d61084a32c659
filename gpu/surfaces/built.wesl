// The surfaces of man-made things: concrete, masonry, their broken faces, planks, paint and tiles.
import package::core::maths::{ease, luminance, random4};
import package::surfaces::patterns::{PatternSample, SurfacePoint, lumps, octave, resolved, stretched};

// Metres to a box's edges, along the axes that lie in this face.
fn roomOf(point: SurfacePoint) -> vec3f {
  return point.halfExtents - abs(point.fromCenter) + abs(point.normal) * 1e6;
}

fn least(values: vec3f) -> f32 {
  return min(values.x, min(values.y, values.z));
}

// The offset from a box's corner, so that courses and tiles start whole.
fn fromCorner(point: SurfacePoint) -> vec3f {
  return point.fromCenter + point.halfExtents * f32(point.halfExtents.x < 1e6);
}

// Rounds a box's edges, for the light only.
fn bevel(point: SurfacePoint, width: f32) -> vec3f {
  let nearness = saturate(1.0 - (point.halfExtents - abs(point.fromCenter)) / max(width, point.footprint));
  return -sign(point.fromCenter) * nearness * min(width / point.footprint, 1.0);
}

// How much of the pixel a line of this half width covers, from `distance` metres off its middle.
fn seam(point: SurfacePoint, distance: f32, width: f32) -> f32 {
  return ease(width + point.footprint, 0.0, distance) * min(2.4 * width / point.footprint, 1.0);
}

// Runs that rain leaves down parts of a wall, from 0 to 1.
fn streaks(point: SurfacePoint, damp: f32) -> f32 {
  let tall = stretched(point, 9.0);
  return saturate(0.35 * octave(tall, 0.09).x + 0.7 * octave(tall, 0.43).x + 0.7 * damp) * (1.0 - abs(point.normal.y));
}

// Masonry is the same stuff in rough-faced blocks, laid in a running bond.
fn concrete(point: SurfacePoint, plain: PatternSample, isMasonry: bool) -> PatternSample {
  let stains = octave(point, 1.7).x;
  let mottle = octave(point, 0.23);
  let grain = octave(point, 0.021);
  let pores = ease(0.27, 0.33, lumps(point, 0.04).x + 0.06 * mottle.x - 0.04);
  let weathering = mix(vec3f(1.0), vec3f(0.5, 0.5, 0.44), streaks(point, stains + 0.3 * mottle.x));
  var tone = weathering * (1.0 - 0.12 * stains + 0.14 * mottle.x + 0.13 * grain.x) * (1.0 - 0.4 * pores);
  var slope = 0.008 * mottle.yzw + 0.025 * grain.yzw + bevel(point, 0.025 + 0.025 * mottle.x);
  if isMasonry {
    let size = vec2f(0.6, 0.8 / 3.0);
    let facing = abs(point.normal);
    let isLevel = facing.y > 0.9;
    let axes = mat2x3f(
      select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), facing.x > facing.z && !isLevel),
      vec3f(0.0, f32(!isLevel), f32(isLevel)),
    );
    var place = fromCorner(point) * axes / size;
    place.x += 0.41 * floor(place.y);
    let number = bitcast<vec2u>(vec2i(floor(place)));
    let stone = (random4(number.x, number.y, 1u) - 0.5) * resolved(point, size.y);
    let within = fract(place) - 0.5;
    let room = (0.5 - abs(within)) * size + 0.008 * mottle.x;
    let shoulders = saturate(1.0 - room / 0.045) * resolved(point, 0.1);
    tone *= (1.0 + 0.45 * stone.x + vec3f(0.14, 0.02, -0.14) * stone.y)
      * (1.0 - 0.6 * seam(point, min(room.x, room.y), 0.012));
    slope += 0.12 * mottle.yzw + axes * (0.22 * stone.zw - 0.7 * sign(within) * shoulders);
  }
  return PatternSample(plain.albedo * tone, plain.roughness, slope, 0.0);
}

// A broken face: ridges and hollows, with stones that stand out and dark pits where others were torn away.
fn fracture(point: SurfacePoint, plain: PatternSample) -> PatternSample {
  let ridges = lumps(point, 0.31);
  let chips = octave(point, 0.075);
  let stones = lumps(point, 0.034);
  let stone = ease(0.08, 0.16, stones.x + 0.08 * chips.x);
  let pit = ease(-0.14, -0.24, stones.x + 0.1 * chips.x);
  let tone = (1.0 + 0.7 * ridges.x + 0.25 * chips.x) * (1.0 - 0.45 * pit);
  let color = mix(plain.albedo, vec3f(luminance(plain.albedo)) * (0.85 + 0.9 * chips.x), 0.7 * stone);
  return PatternSample(color * tone, plain.roughness, 0.3 * ridges.yzw + 0.22 * chips.yzw + 0.14 * stones.yzw, 0.0);
}

// Boards run level, and a box gets a frame round each face, which makes it a crate.
fn planks(point: SurfacePoint, plain: PatternSample) -> PatternSample {
  let boardWidth = 0.15;
  let frameWidth = 0.085;
  let room = roomOf(point);
  let edge = least(room);
  let onFrame = edge < frameWidth;
  var across = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(point.normal.y) > 0.7);
  if onFrame { across = vec3f(room == vec3f(edge)); }
  let place = select(
    dot(point.position, across) / boardWidth,
    dot(sign(point.fromCenter), across * vec3f(3.5, 7.5, 11.5)),
    onFrame,
  );
  let board = random4(bitcast<u32>(i32(floor(place))), u32(onFrame), 0u);
  var along = point;
  along.position = point.position * mix(vec3f(0.06), vec3f(1.0), across) + board.xyz * 9.0;
  let grain = octave(along, 0.012) + octave(along, 0.045);
  let gap = seam(
    point,
    min(abs(edge - frameWidth), select((0.5 - abs(fract(place) - 0.5)) * boardWidth, 1.0, onFrame)),
    0.005,
  );
  let weather = octave(point, 0.5).x;
  // The frame stands proud, and shades the boards beside it.
  let depth = select(0.9 * mix(0.6, 1.0, ease(0.0, 0.05, edge - frameWidth)), 1.1, onFrame);
  let tone = (depth + 0.5 * (board.w - 0.5) * resolved(point, boardWidth)) * (1.0 + 0.28 * grain.x + 0.2 * weather);
  let color = mix(
    plain.albedo,
    vec3f(luminance(plain.albedo)),
    saturate(0.15 - 0.5 * weather + 0.3 * board.x * resolved(point, boardWidth)),
  );
  return PatternSample(
    color * tone * (1.0 - 0.85 * gap),
    plain.roughness,
    0.05 * grain.yzw * across + bevel(point, 0.008),
    0.0,
  );
}

// At full roughness it is burnt out, and half rust.
fn wornPaint(point: SurfacePoint, plain: PatternSample) -> PatternSample {
  let fading = octave(point, 0.8);
  let blotches = octave(point, 0.15).x;
  let flecks = octave(point, 0.027);
  let wear = 0.42 * fading.x + 0.4 * blotches + 0.5 * flecks.x + 0.45 * ease(0.05, 0.0, least(roomOf(point)));
  let burnt = ease(0.9, 1.0, plain.roughness);
  let rusty = ease(0.46 - 0.6 * burnt, 0.6 - 0.3 * burnt, wear + 0.4 * burnt * fading.x);
  let grime = 0.4 * streaks(point, fading.x) + 0.25 * saturate(point.normal.y * (0.5 + blotches + 0.5 * flecks.x));
  // Dirt is about as dark as what it lies on.
  let dirt = vec3f(0.42, 0.31, 0.2) * sqrt(luminance(plain.albedo));
  let paint = mix(plain.albedo * (1.0 - 0.2 * fading.x + 0.12 * blotches + 0.08 * flecks.x), dirt, grime);
  let slope = 0.014 * fading.yzw + (0.01 + 0.06 * rusty) * flecks.yzw + bevel(point, 0.018);
  return PatternSample(
    mix(paint, vec3f(0.05, 0.025, 0.014) * (1.0 + flecks.x + burnt * vec3f(0.9, 0.7, 0.5) * (0.1 + blotches)), rusty),
    mix(plain.roughness + 0.14 * blotches, 0.9, max(rusty, grime)),
    slope,
    0.0,
  );
}

// Glazed squares, each of its own shade, with pale grout between.
fn tiles(point: SurfacePoint, plain: PatternSample) -> PatternSample {
  let side = 0.2;
  let place = fromCorner(point) / side * step(abs(point.normal), vec3f(0.7))
    + 0.5 * step(vec3f(0.7), abs(point.normal));
  let number = bitcast<vec3u>(vec3i(floor(place)));
  let tile = (random4(number.x, number.y, number.z) - 0.5) * resolved(point, side);
  let grout = mix(0.08, seam(point, least(0.5 - abs(fract(place) - 0.5)) * side, 0.004), resolved(point, 0.5 * side));
  let glaze = plain.albedo * (1.0 + 0.22 * tile.x + vec3f(0.2, 0.0, -0.08) * tile.y);
  return PatternSample(
    mix(glaze, vec3f(0.5, 0.5, 0.46) * sqrt(luminance(plain.albedo)), grout),
    mix(plain.roughness, 0.9, grout),
    0.02 * tile.yzw + bevel(point, 0.01),
    0.0,
  );
}
