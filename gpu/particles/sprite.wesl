// A particle as it lies on the screen, and its colour at a pixel.
import package::common::maths::{ease, square};
import package::common::view::view;
import package::effects::heat::flameRadiance;
import package::noise::noise::{billow, swell};
import package::particles::emitter::{chunkShape, flameShape, puffShape};
import package::sky::daylight::daylight;

struct Sprite {
  // In pixels.
  tail: vec2f,
  head: vec2f,
  // At the tail and at the head.
  radii: vec2f,
  depths: vec2f,
  // Its radiance on the side that faces the sun is `shaded` + `sunlit`.
  sunlit: vec3f,
  opacity: f32,
  shaded: vec3f,
  shape: u32,
  grain: vec3f,
  state: f32,
  emission: vec3f,
  // Metres over which it fades as it nears a surface.
  softness: f32,
}

struct SpriteList {
  count: u32,
  // Each column and each row of tiles has this many words, with a bit for each sprite from nearest to furthest.
  words: u32,
  columns: u32,
  rows: u32,
  // For a camera under water, the height of the surface over it and the index of refraction; otherwise zeros.
  overhead: vec2f,
}

var<uniform> spriteList: SpriteList;

const tileSide = 8u;

// Lit as a ball with bumps. `place` is on the unit disc, with y down.
fn litBall(sprite: Sprite, place: vec2f, bumps: vec3f, wrap: f32) -> vec3f {
  let normal = normalize(vec3f(place, sqrt(saturate(1.0 - dot(place, place))) + 0.2) + bumps);
  let world = view.right * normal.x - view.up * normal.y - view.forward * normal.z;
  return sprite.shaded * (0.85 + 0.3 * world.y) + sprite.sunlit * saturate((dot(world, daylight.sunDirection) + wrap) / (1.0 + wrap));
}

fn puffAt(sprite: Sprite, place: vec2f) -> vec4f {
  let body = 1.0 - dot(place, place);
  let cell = vec3f(place, 0.5 * sqrt(body)) * 1.25 + sprite.grain;
  let coarse = billow(cell);
  let fine = billow(cell * 2.7 - coarse.yzw * 0.07);
  let height = 0.66 * coarse.x + 0.34 * fine.x;
  let thickness = body * (0.25 + height) - 0.95 * (1.0 - height) * (0.55 + sprite.state);
  let opacity = ease(0.0, 0.16 + 0.6 * sprite.state, thickness) * ease(0.0, 0.25, body);
  let lit = litBall(sprite, place * 0.7, -(0.3 * coarse.yzw + 0.22 * fine.yzw) * (1.1 - sprite.state), 0.3 + sprite.state);
  return vec4f(lit * (0.6 + 0.5 * height) + sprite.emission * square(1.6 - 1.2 * height), 1.0) * opacity;
}

// A lump with a few flat faces and an uneven outline.
fn chunkAt(sprite: Sprite, place: vec2f, radius: f32) -> vec4f {
  let turn = mat2x2f(cos(sprite.state), sin(sprite.state), -sin(sprite.state), cos(sprite.state));
  let own = place * turn;
  let lumps = swell(vec3f(own * 1.1, 0.0) + sprite.grain);
  let outline = length(own * vec2f(1.0, 1.3)) + 0.28 * lumps.x;
  let opacity = saturate((min(0.72 - outline, 1.0 - length(own))) * radius + 0.5);
  return vec4f(litBall(sprite, place, vec3f(turn * lumps.yz * 0.5, 0.0), 0.0) + sprite.emission * saturate(0.5 + lumps.x), 1.0) * opacity;
}

// A tongue that is widest low down. Noise that climbs through it sways it, and eats ever deeper towards its tip.
fn flameAt(sprite: Sprite, across: f32, along: f32) -> vec4f {
  let cell = sprite.grain + vec3f(across * 0.75, along * 2.3, 0.0);
  let sway = swell(cell);
  let licks = swell(cell * vec3f(2.7, 1.7, 1.0) + vec3f(sway.y * 0.25, 0.0, 3.0)).x + 0.45 * swell(cell * vec3f(6.3, 3.3, 1.0) + sway.yzw * 0.3).x;
  let width = 1.75 * sqrt(along) * pow(1.0 - along, 0.85);
  let body = width - abs(across + 0.5 * sway.x * along) * 1.15;
  let fuel = (body + (0.16 + 0.34 * along) * licks - 0.18 * along) * ease(1.0, 0.75, abs(across)) * ease(0.0, 0.06, along) * ease(1.0, 0.9, along);
  let heat = sprite.state * (0.5 + 0.58 * ease(0.0, 0.75, fuel)) * (1.0 - 0.22 * along);
  return vec4f(flameRadiance(heat) * 0.55, 0.5) * ease(0.0, 0.14, fuel) * sprite.sunlit.x;
}

// Radiance times opacity, and opacity; `depth` is set to the sprite's depth here.
fn spriteAt(sprite: Sprite, pixel: vec2f, solidDepth: f32, depth: ptr<function, f32>) -> vec4f {
  let axis = sprite.head - sprite.tail;
  let span = length(axis);
  let heading = select(vec2f(0.0, -1.0), axis / span, span > 1e-3);
  let offset = pixel - sprite.tail;
  let along = saturate(dot(offset, heading) / max(span, 1e-3));
  let radius = mix(sprite.radii.x, sprite.radii.y, along);
  let place = (offset - axis * along) / radius;
  if dot(place, place) >= 1.0 { return vec4f(0.0); }
  if view.orthographic != 0u { *depth = mix(sprite.depths.x, sprite.depths.y, along); }
  else { *depth = 1.0 / mix(1.0 / sprite.depths.x, 1.0 / sprite.depths.y, along); }
  if *depth - sprite.softness > solidDepth { return vec4f(0.0); }
  switch sprite.shape {
    case puffShape: { return puffAt(sprite, place); }
    case chunkShape: { return chunkAt(sprite, place, radius); }
    case flameShape: {
      // Seen end on, a tongue is a patch as long as it is wide.
      let overhang = max(1.4 * radius - 0.5 * span, 0.0) / 1.4;
      let share = (dot(offset, heading) + overhang) / (span + 2.0 * overhang);
      if share <= 0.0 || share >= 1.0 { return vec4f(0.0); }
      return flameAt(sprite, dot(offset, vec2f(-heading.y, heading.x)) / radius, share) * ease(1.0, 0.8, length(place));
    }
    default: {
      let fading = mix(1.0, 0.1 + 0.9 * along * along, saturate(span / radius - 1.0));
      let core = square(1.0 - length(place));
      return vec4f(sprite.emission * core * (0.6 + 1.4 * core) * fading, 0.0);
    }
  }
}
