// The surfaces of open country. Plants are placed by the same functions that colour the ground under them.
import package::core::maths::{ease, luminance};
import package::core::scene::material::{highlandSurface, rockSurface, soilSurface};
import package::surfaces::patterns::{PatternSample, SurfacePoint, lumps, octave, resolved, stretched};

const earthColor = vec3f(0.15, 0.115, 0.07);
const cragColor = vec3f(0.15, 0.135, 0.105);
// The heights, in metres in a highland's own frame, at which meadow ends, trees end and snow starts.
const meadowLine = 25.0;
const treeLine = 300.0;
const snowLine = 430.0;

// The state of grassland at a point. Each member runs from 0 to 1.
struct Meadow {
  dryness: f32,
  // How far it is worn down to earth, and to rock.
  bare: f32,
  craggy: f32,
  // How high the grass stands.
  rank: f32,
}

fn meadowAt(point: SurfacePoint) -> Meadow {
  let region = octave(point, 61.0).x;
  let field = octave(point, 13.0).x;
  let patches = octave(point, 3.1).x;
  let clumps = octave(point, 0.7).x;
  let steepness = 1.0 - abs(point.normal.y);
  let dryness = saturate(0.42 + 0.4 * region + 0.4 * field + 0.3 * patches + 0.25 * clumps);
  let bare = ease(
    0.45,
    0.85,
    0.2 * region + 0.4 * field + 0.5 * patches + 0.35 * clumps + 1.9 * steepness + 14.0 * point.dug,
  );
  let craggy = ease(0.22, 0.3, steepness + 0.09 * patches + 0.07 * field + 0.04 * clumps - 4.0 * point.dug);
  return Meadow(dryness, bare, craggy, saturate(0.4 - 0.35 * field - 0.55 * patches - 0.7 * clumps));
}

fn grassColor(color: vec3f, dryness: f32) -> vec3f {
  return color * mix(vec3f(0.6, 0.8, 0.65), vec3f(2.0, 1.25, 1.7), dryness * dryness);
}

// How thickly trees stand, from 0 to 1.
fn woodedAt(point: SurfacePoint) -> f32 {
  let stands = 0.6 * octave(point, 190.0).x + 0.45 * octave(point, 47.0).x + 0.22;
  return ease(
    0.0,
    0.15,
    stands
      - ease(meadowLine, 0.64 * meadowLine, point.position.y)
      - 0.9 * ease(0.6, 1.3, point.position.y / treeLine)
      - 1.2 * ease(0.85, 0.62, point.normal.y),
  );
}

fn soil(point: SurfacePoint, color: vec3f) -> PatternSample {
  let broad = octave(point, 2.3);
  let clumps = octave(point, 0.41);
  // The position is bent, or the finer noises would be seen to repeat.
  var bent = point;
  bent.position += 0.09 * broad.yzw + 0.006 * clumps.yzw;
  let clods = octave(bent, 0.093);
  let grit = octave(bent, 0.023);
  let stones = lumps(bent, 0.13);
  let stony = ease(0.24, 0.28, stones.x + 0.12 * clumps.x + 0.08 * broad.x + 0.06 * clods.x - 0.07);
  let earth = color * (1.0 + 0.17 * broad.x + 0.16 * clumps.x + 0.25 * clods.x + 0.35 * grit.x);
  let slope = 0.04 * broad.yzw + 0.08 * clumps.yzw + 0.1 * clods.yzw + 0.1 * grit.yzw + 0.6 * stony * stones.yzw;
  return PatternSample(
    mix(earth, vec3f(1.1, 1.0, 0.85) * luminance(color) * (1.35 + clods.x), 0.8 * stony),
    0.0,
    slope,
    0.0,
  );
}

// `size` is in metres, so that a mountain's face breaks up as a boulder's does.
fn rock(point: SurfacePoint, color: vec3f, size: f32) -> PatternSample {
  let slabs = lumps(stretched(point, 0.45), 2.3 * size);
  let chips = lumps(stretched(point, 0.6), 0.57 * size);
  let stains = octave(point, 1.1 * size).x;
  let pits = octave(point, 0.16 * size);
  let grain = octave(point, 0.035 * size);
  let cracks = ease(-0.15, -0.4, min(slabs.x, chips.x + 0.08) + 0.1 * pits.x);
  let tone = (1.0 + 0.25 * slabs.x + 0.25 * chips.x + 0.25 * pits.x + 0.35 * grain.x)
    * (1.0 - 0.25 * cracks / sqrt(size));
  let lichen = ease(0.1, 0.6, 0.6 * point.normal.y - 0.4 - stains + 0.5 * pits.x + 0.3 * grain.x);
  let tint = mix(1.0 + stains * vec3f(0.34, 0.24, 0.1), vec3f(0.62, 0.72, 0.3), lichen);
  return PatternSample(
    color * tone * tint,
    0.0,
    0.26 * slabs.yzw + 0.13 * chips.yzw + 0.2 * pits.yzw + 0.1 * grain.yzw,
    0.0,
  );
}

fn blend(first: PatternSample, second: PatternSample, share: f32) -> PatternSample {
  return PatternSample(
    mix(first.albedo, second.albedo, share),
    first.roughness,
    mix(first.slope, second.slope, share),
    first.leafy * (1.0 - share),
  );
}

// Grass, worn to earth in patches, on slopes and in craters, and to rock where it is steep. Soil and rock are those
// parts alone.
fn land(surface: u32, given: SurfacePoint, plain: PatternSample) -> PatternSample {
  let isHighland = surface == highlandSurface;
  var point = given;
  var pattern = plain;
  var worn = vec2f(f32(surface == soilSurface), f32(surface == rockSurface));
  var colors = mat2x3f(plain.albedo, plain.albedo);
  var relief = vec4f(0.0);
  if all(worn == vec2f(0.0)) {
    if isHighland {
      // Gullies run down the slopes.
      relief = (
        lumps(stretched(point, 3.0), 70.0)
          + 0.8 * lumps(stretched(point, 2.5), 23.0)
          + 0.6 * lumps(stretched(point, 2.0), 8.0)
      ) * ease(1.0, 0.85, point.normal.y);
      point.normal.y -= 0.2 * relief.x + 0.3 * ease(treeLine, snowLine, point.position.y) - 0.04;
    }
    let meadow = meadowAt(point);
    let tufts = lumps(point, 0.19);
    let blades = octave(point, 0.04);
    // From near by, what is seen of the ground is the shade between the blades.
    let tone = (1.0 + 0.55 * tufts.x + 0.5 * blades.x - 0.5 * (meadow.rank - 0.4))
      * (1.0 - 0.3 * resolved(point, 0.25));
    pattern = PatternSample(
      grassColor(plain.albedo, meadow.dryness + 0.3 * blades.x) * tone,
      plain.roughness,
      0.11 * tufts.yzw + 0.12 * blades.yzw,
      0.8,
    );
    worn = smoothstep(
      vec2f(0.2),
      vec2f(0.8),
      vec2f(meadow.bare, meadow.craggy) + 0.4 * tufts.x * vec2f(f32(meadow.bare > 0.0), 0.0),
    );
    colors = mat2x3f(earthColor, cragColor);
  }
  if worn.x > 0.0 {
    pattern = blend(pattern, soil(point, colors[0] * (1.0 - 0.5 * saturate(5.0 * point.dug))), worn.x);
  }
  if worn.y > 0.0 { pattern = blend(pattern, rock(point, colors[1], select(1.0, 19.0, isHighland)), worn.y); }
  if isHighland {
    pattern.albedo = mix(
      pattern.albedo,
      plain.albedo * vec3f(0.16, 0.2, 0.3),
      woodedAt(given) * ease(0.05, 0.5, point.footprint),
    );
    let snow = ease(
      0.0,
      0.06,
      point.position.y / snowLine - 1.0 + 0.9 * (given.normal.y - 0.75) - 0.4 * relief.x - 0.2 * pattern.slope.y,
    );
    pattern = blend(pattern, PatternSample(vec3f(0.8, 0.82, 0.86), 0.0, vec3f(0.0), 0.0), snow);
    pattern.slope += 0.3 * relief.yzw;
  }
  return pattern;
}
