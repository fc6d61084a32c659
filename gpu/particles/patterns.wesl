// The looks that need no texture.
import package::core::maths::{ease, square};
import package::noise::noise::{billow, billowMean, perlin};
import package::particles::jet::jetAt;
import package::particles::look::{
  chunkPattern, flamePattern, glowPattern, jetPattern, puffPattern, softPattern, solidPattern, starPattern, wispPattern,
};
import package::effects::screen::glowAt;
import package::particles::spots::Spot;

struct Pattern {
  cover: f32,
  // It is lit as a ball with bumps, at this place on the unit disc. Light wraps `wrap` past the edge of its shadow.
  place: vec2f,
  bumps: vec3f,
  wrap: f32,
  // These multiply its colour, its emission and its heat.
  tone: f32,
  glow: f32,
  heat: f32,
}

fn plainPattern(cover: f32, place: vec2f, wrap: f32) -> Pattern {
  return Pattern(cover, place, vec3f(0.0), wrap, 1.0, 1.0, 1.0);
}

// Three octaves of billows, which eddies tear more as it erodes. Its fire lasts longest in their creases.
fn puffAt(spot: Spot, grain: vec3f, erosion: f32) -> Pattern {
  let body = 1.0 - dot(spot.place, spot.place);
  let straight = (spot.cell + vec3f(0.0, 0.0, 0.45 * sqrt(body))) * 1.3 + grain;
  let eddy = perlin(straight * 0.9);
  let cell = straight + vec3f(eddy.z, -eddy.y, eddy.w) * (0.07 + 0.17 * erosion * erosion);
  let coarse = billow(cell);
  let middle = billow(cell * 2.6);
  // Finer than a few pixels, it would twinkle.
  var fine = vec4f(0.0);
  if spot.radius > 14.0 {
    fine = (billow(cell * 6.3) - vec4f(billowMean, 0.0, 0.0, 0.0)) * saturate(0.07 * (spot.radius - 14.0));
  }
  let height = 0.56 * coarse.x + 0.3 * middle.x + 0.17 * fine.x + 0.12 * eddy.x - 0.56;
  let thickness = 0.66 * body - 0.16 - 0.14 * erosion + height * (1.0 + 0.5 * erosion);
  let opacity = saturate(thickness / (0.2 + 0.6 * erosion * erosion + 1.5 / spot.radius)) * ease(0.0, 0.3, body);
  let fire = saturate(
    0.05 + 0.45 * body
      - 1.3 * (0.56 * coarse.x + 0.3 * middle.x - 0.56) - 0.25 * fine.x + 0.45 * eddy.x + 0.25 * spot.place.y
  );
  return Pattern(
    ease(0.0, 1.0, opacity),
    spot.place * 0.75,
    -(0.3 * coarse.yzw + 0.3 * middle.yzw + 0.26 * fine.yzw) * (1.15 - erosion),
    0.15 + erosion,
    0.92 + height * (1.8 - 1.3 * erosion),
    1.6 * fire * fire,
    0.2 + 1.15 * fire,
  );
}

// A lump with a few flat faces and an uneven outline.
fn chunkAt(spot: Spot, grain: vec3f) -> Pattern {
  let lumps = perlin(spot.cell * 1.1 + grain);
  let outline = length(spot.place * vec2f(1.0, 1.3)) + 0.28 * lumps.x;
  let cover = saturate(min(0.72 - outline, 1.0 - length(spot.place)) * spot.radius + 0.5);
  return Pattern(cover, spot.place, vec3f(lumps.yz * 0.5, 0.0), 0.0, 1.0, saturate(0.5 + lumps.x), 1.0);
}

// A tongue that is widest low down. Eddies climb through it, fold it, and tear pieces off towards its tip; it is
// brightest along the folds, where the sheet of flame is seen edge on.
fn flameAt(spot: Spot, grain: vec3f, noiseScale: f32) -> Pattern {
  // Seen end on, a tongue is a patch as long as it is wide.
  let overhang = max(1.0 - 0.35 * spot.slender, 0.0);
  let whole = spot.slender + 2.0 * overhang;
  let along = (spot.lengthwise.y + overhang) / whole;
  let across = spot.lengthwise.x;
  if along <= 0.0 || along >= 1.0 { return Pattern(); }
  let straight = grain + noiseScale * vec3f(across * 0.9, along * (1.3 - 0.35 * along) * min(0.5 * whole, 2.6), 0.0);
  let sway = perlin(straight);
  let cell = straight * vec3f(2.3, 1.5, 1.0) + vec3f(sway.z, -0.6 * sway.y, 3.0) * (0.1 + 0.3 * along);
  let licks = perlin(cell);
  let shreds = perlin(cell * 2.4 + licks.zyw * vec3f(0.3, -0.3, 0.0)).x * saturate(0.12 * spot.radius - 0.4);
  let turbulence = licks.x + 0.42 * shreds;
  let body = (0.85 - 0.8 * along) * ease(-0.12, 0.2, along)
    - 1.15 * square(across + 0.45 * sway.x * along)
    - 0.35 * along * abs(across);
  let fuel = body + (0.3 + 0.42 * along) * turbulence - 0.14 - 1.1 * square(saturate(2.8 * along - 1.8));
  let folds = square(saturate(1.0 - 2.2 * abs(turbulence - 0.1)));
  let cover = ease(0.0, 0.09 + 1.0 / spot.radius, fuel) * ease(0.0, 0.16, along + 0.05 * turbulence - 0.03);
  var pattern = plainPattern(0.72 * cover * ease(1.0, 0.8, length(spot.place)), vec2f(0.0), 1.0);
  pattern.heat = (0.47 + 0.3 * saturate(1.6 * fuel) + 0.3 * folds) * (1.0 - 0.2 * along);
  return pattern;
}

// Thin filaments, where folded noise passes through zero, in a faint haze.
fn wispAt(spot: Spot, grain: vec3f) -> Pattern {
  let eddy = perlin(spot.cell * 0.8 + grain);
  let cell = spot.cell * 1.3 + grain.zxy + 0.3 * vec3f(eddy.z, -eddy.y, eddy.w);
  let folded = perlin(cell).x + 0.35 * perlin(2.7 * cell).x * saturate(0.1 * spot.radius);
  let filament = square(square(saturate(1.0 - 1.7 * abs(folded))));
  let body = square(1.0 - dot(spot.place, spot.place));
  return plainPattern(body * (0.12 + 0.88 * filament) * saturate(0.9 + eddy.x), 0.5 * spot.place, 1.0);
}

// A small core, with four long rays and four short ones.
fn starAt(spot: Spot) -> Pattern {
  let out = length(spot.place);
  let place = abs(spot.place);
  let width = 0.035 * (1.0 - out) + 0.7 / spot.radius;
  let rays = saturate(1.0 - min(place.x, place.y) / width) * square(1.0 - out)
    + 0.5 * saturate(1.0 - 0.7 * abs(place.x - place.y) / width) * square(saturate(1.0 - 1.9 * out));
  return plainPattern(rays + glowAt(3.0 * out, 1.0, 0.0) + 0.06 * square(1.0 - out), spot.place, 1.0);
}

// `spot.place` is within the unit disc.
fn patternAt(pattern: u32, spot: Spot, grain: vec3f, noiseScale: f32, erosion: f32) -> Pattern {
  let out = length(spot.place);
  switch pattern {
    case glowPattern: { return plainPattern(glowAt(out, spot.along, spot.slender), spot.place, 1.0); }
    case softPattern: { return plainPattern(square(1.0 - out * out), 0.5 * spot.place, 1.0); }
    case solidPattern: { return plainPattern(saturate((1.0 - out) * spot.radius), spot.place, 0.0); }
    case starPattern: { return starAt(spot); }
    case puffPattern: { return puffAt(spot, grain, erosion); }
    case chunkPattern: { return chunkAt(spot, grain); }
    case flamePattern: { return flameAt(spot, grain, noiseScale); }
    case jetPattern: {
      let jet = jetAt(spot.lengthwise + vec2f(0.0, 0.7), spot.slender + 1.4, spot.radius, erosion, grain, noiseScale);
      var spray = plainPattern(jet.x * ease(1.0, 0.8, out), vec2f(0.0), 1.0);
      spray.tone = jet.y;
      return spray;
    }
    case wispPattern, default: { return wispAt(spot, grain); }
  }
}
