// Procedural detail for a material's `surface`. Each octave fades out as a pixel grows past it, so nothing sparkles.
import package::common::maths::{ease, luminance, random4};
import package::noise::noise::{billow, swell};

// A point of a solid, in its own axes and in metres.
struct Spot {
  position: vec3f,
  normal: vec3f,
  // Metres that the pixel covers.
  footprint: f32,
  // From the centre of a box, and its half extents; for other shapes these are very large.
  fromCenter: vec3f,
  halfExtents: vec3f,
  // Metres of earth that a crater has moved here.
  dug: f32,
}

struct Finish {
  albedo: vec3f,
  roughness: f32,
  // The gradient of the bumps' height.
  slope: vec3f,
}

// A turn that lines the noise's lattice up with no axis and no diagonal.
const skew = mat3x3f(0.8, 0.36, -0.48, -0.6, 0.48, -0.64, 0.0, 0.8, 0.6);

fn resolved(spot: Spot, size: f32) -> f32 {
  return ease(0.9, 0.25, spot.footprint / size);
}

// Noise with features `size` metres across: its value, then its gradient.
fn octave(spot: Spot, size: f32) -> vec4f {
  let noise = swell(skew * spot.position / size + size);
  return vec4f(noise.x, noise.yzw * skew) * resolved(spot, size);
}

fn lumps(spot: Spot, size: f32) -> vec4f {
  let noise = billow(skew * spot.position / size + size);
  return vec4f(noise.x - 0.65, noise.yzw * skew) * resolved(spot, size);
}

// Metres to the nearest edge of a box.
fn edgeDistance(spot: Spot) -> f32 {
  let room = spot.halfExtents - abs(spot.fromCenter) + abs(spot.normal) * 1e6;
  return min(room.x, min(room.y, room.z));
}

// Rounds a box's edges, for the light only.
fn bevel(spot: Spot, width: f32) -> vec3f {
  let nearness = saturate(1.0 - (spot.halfExtents - abs(spot.fromCenter)) / max(width, spot.footprint));
  return -sign(spot.fromCenter) * nearness * min(width / spot.footprint, 1.0);
}

fn soil(spot: Spot, color: vec3f, roughness: f32) -> Finish {
  let broad = octave(spot, 3.1);
  let clumps = octave(spot, 0.55);
  let crumbs = lumps(spot, 0.13);
  let grit = octave(spot, 0.031);
  let stones = lumps(spot, 0.075);
  let stony = ease(0.2, 0.26, stones.x + 0.1 * clumps.x + 0.06 * broad.x - 0.06);
  let earth = color * (1.0 + 0.2 * broad.x + 0.16 * clumps.x + 0.28 * crumbs.x + 0.22 * grit.x);
  let slope = 0.05 * broad.yzw + 0.08 * clumps.yzw + 0.09 * crumbs.yzw + 0.1 * grit.yzw + 0.5 * stony * stones.yzw;
  return Finish(mix(earth, vec3f(luminance(color)) * (1.35 + clumps.x), 0.8 * stony), roughness, slope);
}

fn rock(spot: Spot, color: vec3f, roughness: f32) -> Finish {
  var layered = spot;
  layered.position.y *= 2.2;
  let slabs = lumps(layered, 2.9);
  let chips = lumps(layered, 0.63);
  let stains = octave(spot, 1.3);
  let pits = octave(spot, 0.16);
  let grain = octave(spot, 0.035);
  let tone = 1.0 + 0.45 * slabs.x + 0.4 * chips.x + 0.22 * pits.x + 0.2 * grain.x;
  return Finish(color * tone * (1.0 + stains.x * vec3f(0.26, 0.2, 0.1)), roughness, 0.2 * slabs.yzw + 0.17 * chips.yzw + 0.12 * pits.yzw + 0.08 * grain.yzw);
}

fn blend(first: Finish, second: Finish, share: f32) -> Finish {
  return Finish(mix(first.albedo, second.albedo, share), mix(first.roughness, second.roughness, share), mix(first.slope, second.slope, share));
}

// Grass, worn to earth in patches, on slopes and in craters, and to rock where it is steep.
fn grassland(spot: Spot, color: vec3f, roughness: f32) -> Finish {
  let region = octave(spot, 83.0).x;
  let field = octave(spot, 17.0);
  let patches = octave(spot, 4.3);
  let clumps = octave(spot, 0.9);
  let tufts = lumps(spot, 0.21);
  let blades = octave(spot, 0.045);
  let fine = octave(spot, 0.017);
  let straw = color * vec3f(2.15, 1.38, 1.75);
  let dryness = saturate(0.4 + 0.5 * region + 0.45 * field.x + 0.3 * patches.x + 0.3 * clumps.x + 0.35 * blades.x);
  let tone = 1.0 + 0.14 * clumps.x + 0.42 * tufts.x + 0.45 * blades.x + 0.45 * fine.x;
  let slope = 0.03 * patches.yzw + 0.06 * clumps.yzw + 0.09 * tufts.yzw + 0.14 * blades.yzw + 0.1 * fine.yzw;
  var finish = Finish(mix(color * vec3f(0.72, 0.85, 0.75), straw, dryness) * tone, roughness, slope);
  let steepness = 1.0 - abs(spot.normal.y);
  let ragged = 0.3 * clumps.x - 0.35 * tufts.x + 0.2 * blades.x;
  let bare = ease(0.3, 0.62, 0.3 * region + 0.55 * field.x + 0.42 * patches.x + ragged + 2.2 * steepness + 14.0 * spot.dug);
  if bare > 0.0 { finish = blend(finish, soil(spot, vec3f(0.25, 0.19, 0.125) * (1.0 - 0.5 * saturate(5.0 * spot.dug)), roughness), bare); }
  let craggy = ease(0.2, 0.3, steepness + 0.08 * patches.x + 0.06 * field.x + 0.1 * ragged - 4.0 * spot.dug);
  if craggy > 0.0 { finish = blend(finish, rock(spot, vec3f(0.23, 0.21, 0.185), roughness), craggy); }
  return finish;
}

// Runs that rain leaves down a wall, from 0 to 1.
fn streaks(spot: Spot) -> f32 {
  var stretched = spot;
  stretched.position.y *= 0.07;
  return saturate(octave(stretched, 0.11).x + octave(stretched, 0.37).x) * (1.0 - abs(spot.normal.y));
}

fn concrete(spot: Spot, color: vec3f, roughness: f32) -> Finish {
  let stains = octave(spot, 1.1).x;
  let mottle = octave(spot, 0.21);
  let grain = octave(spot, 0.019);
  let pores = ease(0.27, 0.33, lumps(spot, 0.04).x + 0.06 * mottle.x - 0.03);
  let tone = (1.0 + 0.17 * stains + 0.12 * mottle.x + 0.13 * grain.x) * (1.0 - 0.3 * streaks(spot)) * (1.0 - 0.45 * pores);
  return Finish(color * tone, roughness, 0.025 * mottle.yzw + 0.05 * grain.yzw + bevel(spot, 0.025 + 0.025 * mottle.x));
}

// Boards run level, and a box gets a frame round each face, which makes it a crate.
fn planks(spot: Spot, color: vec3f, roughness: f32) -> Finish {
  let boardWidth = 0.15;
  let frameWidth = 0.085;
  let room = spot.halfExtents - abs(spot.fromCenter) + abs(spot.normal) * 1e6;
  let edge = edgeDistance(spot);
  let onFrame = edge < frameWidth;
  var across = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(spot.normal.y) > 0.7);
  if onFrame { across = vec3f(room == vec3f(edge)); }
  let place = select(dot(spot.position, across) / boardWidth, dot(sign(spot.fromCenter), across * vec3f(3.5, 7.5, 11.5)), onFrame);
  let board = random4(bitcast<u32>(i32(floor(place))), u32(onFrame), 0u);
  var stretched = spot;
  stretched.position = spot.position * mix(vec3f(0.06), vec3f(1.0), across) + board.xyz * 9.0;
  let grain = octave(stretched, 0.012) + octave(stretched, 0.045);
  let toGap = min(abs(edge - frameWidth), select((0.5 - abs(fract(place) - 0.5)) * boardWidth, 1.0, onFrame));
  let gap = ease(0.005 + spot.footprint, 0.0, toGap) * min(0.012 / spot.footprint, 1.0);
  let tone = (select(0.9, 1.12, onFrame) + 0.4 * (board.w - 0.5) * resolved(spot, boardWidth)) * (1.0 + 0.24 * grain.x + 0.15 * octave(spot, 0.5).x);
  return Finish(color * tone * (1.0 - 0.85 * gap), roughness, 0.04 * grain.yzw * across + bevel(spot, 0.008));
}

fn wornPaint(spot: Spot, color: vec3f, roughness: f32) -> Finish {
  let fading = octave(spot, 0.8);
  let blotches = octave(spot, 0.17).x;
  let flecks = octave(spot, 0.03);
  let wear = 0.5 * fading.x + 0.45 * blotches + 0.35 * flecks.x + 0.45 * ease(0.05, 0.0, edgeDistance(spot));
  let rusty = ease(0.48, 0.62, wear);
  let grime = 0.3 * streaks(spot) + 0.18 * saturate(spot.normal.y * (0.6 + blotches));
  let paint = mix(color * (1.0 + 0.16 * fading.x + 0.08 * blotches), vec3f(0.17, 0.135, 0.095), grime);
  let slope = 0.012 * fading.yzw + 0.06 * rusty * flecks.yzw + bevel(spot, 0.018);
  return Finish(mix(paint, vec3f(0.1, 0.045, 0.022) * (1.0 + flecks.x), rusty), mix(roughness + 0.12 * blotches, 0.9, max(rusty, grime)), slope);
}

// Glazed squares, each of its own shade, with pale grout between.
fn tiles(spot: Spot, color: vec3f, roughness: f32) -> Finish {
  let side = 0.2;
  let place = (spot.fromCenter + spot.halfExtents * f32(spot.halfExtents.x < 1e6)) / side * step(abs(spot.normal), vec3f(0.7)) + 0.5 * step(vec3f(0.7), abs(spot.normal));
  let number = bitcast<vec3u>(vec3i(floor(place)));
  let tile = (random4(number.x, number.y, number.z) - 0.5) * resolved(spot, side);
  let room = (0.5 - abs(fract(place) - 0.5)) * side;
  let grout = mix(0.08, ease(0.004 + spot.footprint, 0.0, min(room.x, min(room.y, room.z))) * min(0.011 / spot.footprint, 1.0), resolved(spot, 0.5 * side));
  let glaze = color * (1.0 + 0.22 * tile.x + vec3f(0.2, 0.0, -0.08) * tile.y);
  return Finish(mix(glaze, vec3f(0.5, 0.5, 0.46) * sqrt(luminance(color)), grout), mix(roughness, 0.9, grout), 0.02 * tile.yzw + bevel(spot, 0.01));
}

// `surface` counts through the choices of the material component.
fn finishOf(surface: u32, spot: Spot, color: vec3f, roughness: f32) -> Finish {
  switch surface {
    case 1u: { return grassland(spot, color, roughness); }
    case 2u: { return soil(spot, color * (1.0 - 0.4 * saturate(5.0 * spot.dug)), roughness); }
    case 3u: { return rock(spot, color, roughness); }
    case 4u: { return concrete(spot, color, roughness); }
    case 5u: { return planks(spot, color, roughness); }
    case 6u: { return wornPaint(spot, color, roughness); }
    case 7u: { return tiles(spot, color, roughness); }
    default: { return Finish(color, roughness, vec3f(0.0)); }
  }
}
