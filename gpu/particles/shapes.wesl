// The colour of a sprite at a pixel.
import package::core::maths::{ease, linearFromSrgb};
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
import package::particles::sprite::{Sprite, sectorForm, segmentForm, spriteList, sprites, triangleForm};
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
fn spriteAlong(number: u32, along: f32) -> Sprite {
  var sprite = sprites[number];
  if sprite.form != segmentForm { return sprite; }
  let next = sprites[number + 1u];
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

fn spriteAt(number: u32, pixel: vec2f, solidDepth: f32) -> Fragment {
  var spot = spotOn(number, pixel);
  if spot.depth == 0.0 { return Fragment(); }
  let layer = sprites[number].layer;
  let look = looks[layer].pattern;
  let isOnDisc = dot(spot.place, spot.place) < 1.0;
  if !isOnDisc && look != imagePattern && looks[layer].shader == 0u { return Fragment(); }
  let showing = softened(solidDepth - spot.depth, sprites[number].softness);
  if showing == 0.0 { return Fragment(); }
  let sprite = spriteAlong(number, spot.along);
  let blend = looks[layer].blend;
  spot.cell *= looks[layer].noiseScale;
  if sprite.form == segmentForm && look == glowPattern { spot.slender = 0.0; }

  var pattern = plainPattern(f32(isOnDisc), 0.5 * spot.place, select(0.0, 1.0, all(spot.normal == vec3f(0.0))));
  var images = mat2x4f();
  let hasSixWays = looks[layer].sixWay.w != 0u;
  if look == imagePattern {
    images = imagesAt(layer, spot.uv, sprite.frame, sprite.age, spot.radius);
    pattern.cover = images[0].a;
    if hasSixWays { pattern.glow = images[1].a; } else { spot.tint *= linearFromSrgb(images[0].rgb); }
  } else if isOnDisc && (sprite.form != triangleForm || look != solidPattern) {
    pattern = patternAt(look, spot, sprite.grain, looks[layer].noiseScale, sprite.erosion);
  }
  pattern.cover *= mix(1.0, pow(max(dot(spot.place, spot.place), 1e-9), 2.0), looks[layer].rim);
  let erodes = sprite.erosion > 0.0 && look != puffPattern && look != jetPattern;
  var shift = vec2f(0.0);
  if erodes || sprite.distortion != 0.0 {
    let noise = perlin(spot.cell * 1.7 + sprite.grain) + 0.4 * perlin(spot.cell * 4.3 + sprite.grain.zxy);
    let left = min(pattern.cover, 1.0) * (0.55 + 0.45 * noise.x) - sprite.erosion;
    if erodes { pattern.cover *= mix(1.0, ease(-0.05, 0.1, left), saturate(20.0 * sprite.erosion)); }
    // A ring is a lens, which bends light towards its band from both sides.
    shift = spot.turn * select(0.4 * noise.yz, 2.0 * spot.place, sprite.form == sectorForm);
  }

  var radiance = sprite.shaded * pattern.tone;
  if hasSixWays { radiance = litSixWays(sprite, spot, images); }
  else if blend == litBlend && look == jetPattern { radiance = sprite.shaded * 1.15 + sprite.sunlit * pattern.tone; }
  else if blend == litBlend { radiance = litSurface(sprite, spot, pattern, number >= spriteList.particleCount); }
  radiance += sprite.emission * pattern.glow;
  if sprite.heat > 0.0 {
    radiance += tintedFlame(sprite.heat * pattern.heat, looks[layer].flameColor) * (flameBrightness * sprite.clearness);
  }
  var color = vec4f(radiance * spot.tint, pattern.cover * sprite.opacity);
  if looks[layer].shader != 0u {
    let own = OwnPixel(spot.uv, color.rgb, color.a, sprite.age, sprite.life, sprite.random, looks[layer].inputs);
    color = max(ownShade(looks[layer].shader, own), vec4f(0.0));
  }
  let opacity = select(min(color.a, 1.0), color.a, blend == additiveBlend) * showing;
  return Fragment(
    vec4f(color.rgb, f32(blend != additiveBlend)) * opacity,
    shift * (sprite.distortion * min(opacity, 1.0) / pixelSize(spot.depth)),
    min(spot.depth, solidDepth),
  );
}
