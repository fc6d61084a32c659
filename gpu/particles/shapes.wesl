// The colour of a sprite at a pixel.
import package::core::maths::{ease, linearFromSrgb, square, unpackHalves};
import package::core::view::{pixelSize, view};
import package::effects::heat::tintedFlame;
import package::noise::noise::perlin;
import package::particles::hooks::{OwnPixel, ownShade};
import package::particles::images::imagesAt;
import package::particles::look::{
  additiveBlend, glowPattern, imagePattern, jetPattern, litBlend, looks, puffPattern, solidPattern,
};
import package::particles::patterns::{Pattern, patternAt, plainPattern};
import package::effects::screen::softened;
import package::particles::spots::{Spot, spotOn};
import package::particles::sprite::{Sprite, formOf, sectorForm, segmentForm, spriteList, triangleForm, unsortedSprites};
import package::sky::daylight::daylight;

struct Fragment {
  // Radiance times opacity, and opacity.
  color: vec4f,
  // The pixels by which it shifts what is behind it.
  shift: vec2f,
  depth: f32,
}

// A flame's radiance, as a share of that of its heat.
const flameBrightness = 0.833;

// A segment of a ribbon fades from its own colours to those of the next.
fn spriteAlong(given: Sprite, along: f32) -> Sprite {
  var sprite = given;
  if formOf(sprite) != segmentForm { return sprite; }
  let next = unsortedSprites[sprite.number + 1u];
  sprite.sunlit = mix(sprite.sunlit, next.sunlit, along);
  sprite.shaded = mix(sprite.shaded, next.shaded, along);
  sprite.emission = mix(sprite.emission, next.emission, along);
  sprite.grain = mix(sprite.grain, next.grain, along);
  sprite.opacity = mix(sprite.opacity, next.opacity, along);
  sprite.heat = mix(sprite.heat, next.heat, along);
  sprite.erosion = mix(sprite.erosion, next.erosion, along);
  sprite.distortion = mix(sprite.distortion, next.distortion, along);
  sprite.age = mix(sprite.age, next.age, along);
  sprite.life = mix(sprite.life, next.life, along);
  return sprite;
}

fn litSurface(sprite: Sprite, spot: Spot, pattern: Pattern, isMirrored: bool) -> vec3f {
  var normal = spot.normal;
  if all(normal == vec3f(0.0)) {
    let height = sqrt(saturate(1.0 - dot(pattern.place, pattern.place)));
    let own = normalize(vec3f(pattern.place, height + 0.2) + pattern.bumps);
    let across = spot.turn * own.xy;
    normal = view.right * across.x - view.up * across.y - view.forward * own.z;
  }
  if isMirrored { normal.y = -normal.y; }
  let sun = saturate((dot(normal, daylight.sunDirection) + pattern.wrap) / (1.0 + pattern.wrap));
  return (sprite.shaded * (0.85 + 0.4 * normal.y) + sprite.sunlit * sun) * pattern.tone;
}

// The images hold how bright it is with the light from each of six sides.
fn litSixWays(sprite: Sprite, spot: Spot, images: mat2x4f) -> vec3f {
  let across = vec2f(dot(daylight.sunDirection, view.right), -dot(daylight.sunDirection, view.up)) * spot.turn;
  let sun = vec3f(across.x, -across.y, dot(daylight.sunDirection, view.forward));
  return sprite.shaded * dot(images[0].rgb + images[1].rgb, vec3f(1.0 / 6.0))
    + sprite.sunlit * dot(sun * sun, select(images[1].rgb, images[0].rgb, sun > vec3f(0.0)));
}

fn spriteAt(given: Sprite, pixel: vec2f, solidDepth: f32) -> Fragment {
  var spot = spotOn(given, pixel);
  let look = (given.style >> 8u) & 255u;
  let blend = (given.style >> 16u) & 255u;
  let isSpecial = given.style >= (1u << 24u);
  let isOnDisc = dot(spot.place, spot.place) < 1.0;
  let showing = softened(solidDepth - spot.depth, given.softness);
  if spot.depth == 0.0 || showing == 0.0 || !(isOnDisc || isSpecial) { return Fragment(); }
  let sprite = spriteAlong(given, spot.along);
  let layer = sprite.layer;
  spot.cell *= sprite.noiseScale;
  if formOf(sprite) == segmentForm && look == glowPattern { spot.slender = 0.0; }

  var pattern = plainPattern(f32(isOnDisc), 0.5 * spot.place, select(0.0, 1.0, all(spot.normal == vec3f(0.0))));
  var images = mat2x4f();
  var hasSixWays = false;
  if look == imagePattern {
    hasSixWays = looks[layer].sixWay.w != 0u;
    images = imagesAt(layer, spot.uv, sprite.frame, sprite.age, spot.radius);
    pattern.cover = images[0].a;
    if hasSixWays { pattern.glow = images[1].a; } else { spot.tint *= linearFromSrgb(images[0].rgb); }
  } else if isOnDisc && (formOf(sprite) != triangleForm || look != solidPattern) {
    pattern = patternAt(look, spot, sprite.grain, sprite.noiseScale, sprite.erosion);
  }
  if isSpecial { pattern.cover *= mix(1.0, square(dot(spot.place, spot.place)), looks[layer].rim); }
  let erodes = sprite.erosion > 0.0 && look != puffPattern && look != jetPattern;
  var shift = vec2f(0.0);
  if erodes || sprite.distortion != 0.0 {
    let noise = perlin(spot.cell * 1.7 + sprite.grain) + 0.4 * perlin(spot.cell * 4.3 + sprite.grain.zxy);
    let left = min(pattern.cover, 1.0) * (0.55 + 0.45 * noise.x) - sprite.erosion;
    if erodes { pattern.cover *= mix(1.0, ease(-0.05, 0.1, left), saturate(20.0 * sprite.erosion)); }
    // A ring is a lens, which bends light towards its band from both sides.
    shift = spot.turn * select(0.4 * noise.yz, 2.0 * spot.place, formOf(sprite) == sectorForm)
      * (sprite.distortion / pixelSize(spot.depth));
  }

  var radiance = sprite.shaded * pattern.tone;
  if hasSixWays { radiance = litSixWays(sprite, spot, images); }
  else if blend == litBlend && look == jetPattern { radiance = sprite.shaded * 1.15 + sprite.sunlit * pattern.tone; }
  else if blend == litBlend { radiance = litSurface(sprite, spot, pattern, sprite.number >= spriteList.particleCount); }
  radiance += sprite.emission * pattern.glow;
  if sprite.heat > 0.0 {
    let hue = unpackHalves(sprite.flameColor.xyxy).rgb;
    radiance += tintedFlame(sprite.heat * pattern.heat, hue) * (flameBrightness * sprite.clearness);
  }
  var color = vec4f(radiance * spot.tint, pattern.cover * sprite.opacity);
  if isSpecial && looks[layer].shader != 0u {
    let own = OwnPixel(spot.uv, color.rgb, color.a, sprite.age, sprite.life, sprite.random, looks[layer].inputs);
    color = max(ownShade(looks[layer].shader, own), vec4f(0.0));
  }
  let opacity = select(min(color.a, 1.0), color.a, blend == additiveBlend) * showing;
  let seen = vec4f(color.rgb, f32(blend != additiveBlend)) * opacity;
  return Fragment(seen, shift * min(opacity, 1.0), min(spot.depth, solidDepth));
}
