// Paints decals onto a surface, in the order of their list.
import package::core::maths::{ease, random4};
import package::lights::decal_maps::decalTexel;
import package::lights::local::{Decal, bins, bitsAt, decals, localWords};
import package::lights::shadow::pastSolids;
import package::noise::noise::perlin;
import package::surfaces::land::soil;
import package::surfaces::patterns::surfacePointAt;
import package::surfaces::surface::Surface;

const discDecal = 0u;
const rectangleDecal = 1u;
const ringDecal = 2u;
const scorchDecal = 3u;
const earthDecal = 4u;
const rutsDecal = 5u;
const holeDecal = 6u;

// A charred heart, with soot thrown out from it in rays.
fn scorchCover(place: vec2f, seed: u32) -> f32 {
  let own = random4(seed, 0u, 0u).xyz * 8.0;
  let radius = length(place);
  let outward = place / max(radius, 1e-4);
  let rays = perlin(own + vec3f(outward * 2.2, radius * 0.6)).x
    + 0.7 * perlin(own + vec3f(outward * 7.0, radius * 1.1)).x
    + 0.4 * perlin(own + vec3f(outward * 19.0, radius * 2.5)).x;
  let blotches = perlin(own + vec3f(place * 5.0, 0.0)).x
    + 0.7 * perlin(own + vec3f(place * 17.0, 2.0)).x
    + 0.5 * perlin(own + vec3f(place * 47.0, 4.0)).x;
  return ease(0.85, 0.2, radius * (1.0 - 0.42 * rays) + 0.09 * blotches) * ease(1.0, 0.8, radius);
}

// The distance from the middle of a chipped patch, as a share of that to its ragged edge.
fn chippedRadius(place: vec2f, seed: u32) -> f32 {
  let outward = place / max(length(place), 1e-4);
  return length(place) / (0.72 + 0.4 * perlin(random4(seed, 0u, 0u).xyz * 8.0 + vec3f(outward * 1.7, 0.0)).x);
}

// The metres from a decal's centre along its axes. Each seed shifts them, so that no two decals have the same pattern.
fn metresAcross(decal: Decal, position: vec3f) -> vec3f {
  return (position - decal.position) * mat3x3f(
    normalize(decal.axes[0]), normalize(decal.axes[1]), normalize(decal.axes[2]),
  ) + f32(decal.seed % 64u) * 3.1;
}

// Ground that is trodden bare, or two tracks with grass between them.
fn wearCover(decal: Decal, place: vec2f, metres: vec3f) -> f32 {
  let ragged = 0.55 * perlin(metres / 2.9).x + 0.35 * perlin(metres / 0.7).x + 0.25 * perlin(metres / 0.17).x;
  let ruts = max(abs(abs(place.y) - 0.55) / 0.5, pow(abs(place.x) + 1e-6, 6.0));
  return ease(0.85, 0.42, select(length(place), ruts, decal.kind == rutsDecal) + 0.3 * ragged);
}

// An edge fades inward over `blur`, which is a share of the half extent and so differs between the axes of a long
// decal.
fn outlineCover(kind: u32, place: vec2f, blur: vec2f) -> f32 {
  if kind == rectangleDecal { return ease(1.0, 1.0 - blur.x, abs(place.x)) * ease(1.0, 1.0 - blur.y, abs(place.y)); }
  let radius = length(place);
  let outwardBlur = length(blur * normalize(abs(place) + 1e-6));
  let hole = select(1.0, ease(0.8 - outwardBlur, 0.8, radius), kind == ringDecal);
  return ease(1.0, 1.0 - outwardBlur, radius) * hole;
}

fn coverOf(decal: Decal, position: vec3f, facing: vec3f, footprint: f32) -> f32 {
  let place = (position - decal.position) * decal.axes;
  if any(abs(place) >= vec3f(1.0)) { return 0.0; }
  let squareness = dot(facing, normalize(decal.axes[1]));
  let depthFade = ease(1.0, 0.8, abs(place.y));
  if decal.kind == scorchDecal {
    let cover = scorchCover(place.xz, decal.seed) * ease(1.0, 0.4, abs(place.y)) * ease(-0.6, 0.3, squareness);
    if cover == 0.0 { return 0.0; }
    return cover * pastSolids(decal.map, decal.source, position, facing);
  }
  if decal.kind == holeDecal {
    return ease(1.0, 0.85, chippedRadius(place.xz, decal.seed)) * depthFade * ease(0.05, 0.3, squareness);
  }
  if decal.kind >= earthDecal {
    return wearCover(decal, place.xz, metresAcross(decal, position)) * depthFade * ease(0.4, 0.7, squareness);
  }
  let blur = max(1.5 * footprint * vec2f(length(decal.axes[0]), length(decal.axes[2])), vec2f(1e-6));
  return outlineCover(decal.kind, place.xz, blur) * depthFade * ease(0.05, 0.3, squareness);
}

fn isOn(decal: Decal, solid: u32) -> bool {
  var first = decal.solids.x;
  for (var span = decal.solids.y - first; span > 1u; span -= span / 2u) {
    first += select(0u, span / 2u, localWords[first + span / 2u] <= solid);
  }
  return decal.solids.y == 0u || localWords[first] == solid;
}

// How much of the ground at a point the decals leave without grass.
fn baredAt(pixel: vec2u, position: vec3f, facing: vec3f) -> f32 {
  var bared = 0.0;
  for (var word = bins.lightWords; word < bins.words; word++) {
    for (var bits = bitsAt(pixel, word); bits != 0u; bits &= bits - 1u) {
      let decal = decals[(word - bins.lightWords) * 32u + firstTrailingBit(bits)];
      let opacity = decal.opacity * decalTexel(decal, position, 0.01).a;
      bared = max(bared, opacity * coverOf(decal, position, facing, 0.01));
    }
  }
  return bared;
}

fn withDecals(bare: Surface, pixel: vec2u, position: vec3f, footprint: f32) -> Surface {
  var surface = bare;
  for (var word = bins.lightWords; word < bins.words; word++) {
    for (var bits = bitsAt(pixel, word); bits != 0u; bits &= bits - 1u) {
      let decal = decals[(word - bins.lightWords) * 32u + firstTrailingBit(bits)];
      if !isOn(decal, surface.id) { continue; }
      var cover = decal.opacity * coverOf(decal, position, surface.facing, footprint);
      let texel = decalTexel(decal, position, footprint);
      var color = decal.color * texel.rgb;
      cover *= texel.a;
      if decal.kind == holeDecal && cover > 0.0 {
        // It is a shallow cone round a dark bore.
        let place = (position - decal.position) * decal.axes;
        let inward = -(normalize(decal.axes[0]) * place.x + normalize(decal.axes[2]) * place.z);
        let radius = chippedRadius(place.xz, decal.seed);
        color *= mix(0.03, 0.55 + 0.6 * radius, ease(0.26, 0.36, mix(length(place.xz), radius, 0.3)));
        surface.normal = normalize(surface.normal + 0.6 * cover * inward / max(length(inward), 1e-4));
      } else if decal.kind >= earthDecal && cover > 0.0 {
        // It wears away only what grows.
        cover *= ease(0.0, 0.2, bare.leafy);
        let metres = metresAcross(decal, position);
        let earth = soil(surfacePointAt(metres, surface.facing, 1.5 * footprint), color);
        let smears = f32(decal.kind == rutsDecal) * perlin(metres * vec3f(0.3, 0.0, 7.0)).x
          * ease(0.1, 0.03, footprint);
        color = earth.albedo * (1.0 + 0.5 * smears) * mix(1.25, 0.9, cover);
        surface.normal = normalize(mix(surface.normal, surface.facing - earth.slope * vec3f(1.0, 0.0, 1.0), cover));
      }
      surface.albedo = mix(surface.albedo, color, cover);
      surface.leafy *= 1.0 - cover;
      surface.roughness = mix(surface.roughness, 0.95, cover);
      surface.metallic *= 1.0 - cover;
      if decal.kind == scorchDecal { surface.specular *= 1.0 - 0.8 * cover; }
    }
  }
  return surface;
}
