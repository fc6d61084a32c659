// The colour of each shape of sprite at a pixel.
import package::core::maths::{ease, square};
import package::core::view::view;
import package::effects::heat::flameRadiance;
import package::noise::noise::{billow, billowMean, perlin};
import package::particles::emitter::{chunkShape, flameShape, puffShape, sprayShape};
import package::particles::jet::jetAt;
import package::particles::sprite::{Sprite, sprites};
import package::sky::daylight::daylight;

// Lit as a ball with bumps. `place` is on the unit disc, with y down.
fn litBall(sprite: Sprite, place: vec2f, bumps: vec3f, wrap: f32) -> vec3f {
  let normal = normalize(vec3f(place, sqrt(saturate(1.0 - dot(place, place))) + 0.2) + bumps);
  let world = view.right * normal.x - view.up * normal.y - view.forward * normal.z;
  return sprite.shaded * (0.85 + 0.4 * world.y)
    + sprite.sunlit * saturate((dot(world, daylight.sunDirection) + wrap) / (1.0 + wrap));
}

// Three octaves of billows, which eddies tear more as it ages. Its fire lasts longest in their creases.
fn puffAt(sprite: Sprite, place: vec2f, across: vec2f, radius: f32) -> vec4f {
  let body = 1.0 - dot(place, place);
  let straight = vec3f(across, 0.45 * sqrt(body)) * 1.3 + sprite.grain;
  let eddy = perlin(straight * 0.9);
  let cell = straight + vec3f(eddy.z, -eddy.y, eddy.w) * (0.07 + 0.17 * sprite.state * sprite.state);
  let coarse = billow(cell);
  let middle = billow(cell * 2.6);
  // Finer than a few pixels, it would twinkle.
  var fine = vec4f(0.0);
  if radius > 14.0 {
    fine = (billow(cell * 6.3) - vec4f(billowMean, 0.0, 0.0, 0.0)) * saturate(0.07 * (radius - 14.0));
  }
  let height = 0.56 * coarse.x + 0.3 * middle.x + 0.17 * fine.x + 0.12 * eddy.x - 0.56;
  let thickness = 0.66 * body - 0.16 - 0.14 * sprite.state + height * (1.0 + 0.5 * sprite.state);
  let opacity = saturate(thickness / (0.2 + 0.6 * sprite.state * sprite.state + 1.5 / radius)) * ease(0.0, 0.3, body);
  let bumps = -(0.3 * coarse.yzw + 0.3 * middle.yzw + 0.26 * fine.yzw) * (1.15 - sprite.state);
  let lit = litBall(sprite, place * 0.75, bumps, 0.15 + sprite.state);
  let fire = saturate(
    0.05 + 0.45 * body
      - 1.3 * (0.56 * coarse.x + 0.3 * middle.x - 0.56) - 0.25 * fine.x + 0.45 * eddy.x + 0.25 * place.y
  );
  return vec4f(
    lit * (0.92 + height * (1.8 - 1.3 * sprite.state))
      + sprite.emission * fire * fire * vec3f(1.6, 0.5 + 1.3 * fire, 1.8 * fire),
    1.0,
  ) * opacity * opacity * (3.0 - 2.0 * opacity);
}

// A lump with a few flat faces and an uneven outline.
fn chunkAt(sprite: Sprite, place: vec2f, radius: f32) -> vec4f {
  let turn = mat2x2f(cos(sprite.state), sin(sprite.state), -sin(sprite.state), cos(sprite.state));
  let own = place * turn;
  let lumps = perlin(vec3f(own * 1.1, 0.0) + sprite.grain);
  let outline = length(own * vec2f(1.0, 1.3)) + 0.28 * lumps.x;
  let opacity = saturate((min(0.72 - outline, 1.0 - length(own))) * radius + 0.5);
  return vec4f(
    litBall(sprite, place, vec3f(turn * lumps.yz * 0.5, 0.0), 0.0) + sprite.emission * saturate(0.5 + lumps.x),
    1.0,
  ) * opacity;
}

// A tongue that is widest low down. Eddies climb through it, fold it, and tear pieces off towards its tip; it is
// brightest along the folds, where the sheet of flame is seen edge on. `slender` is its length over its width.
fn flameAt(sprite: Sprite, across: f32, along: f32, slender: f32, radius: f32) -> vec4f {
  let straight = sprite.grain + vec3f(across * 0.9, along * (1.3 - 0.35 * along) * min(slender, 2.6), 0.0);
  let sway = perlin(straight);
  let cell = straight * vec3f(2.3, 1.5, 1.0) + vec3f(sway.z, -0.6 * sway.y, 3.0) * (0.1 + 0.3 * along);
  let licks = perlin(cell);
  let shreds = perlin(cell * 2.4 + licks.zyw * vec3f(0.3, -0.3, 0.0)).x * saturate(0.12 * radius - 0.4);
  let turbulence = licks.x + 0.42 * shreds;
  let body = (0.85 - 0.8 * along) * ease(-0.12, 0.2, along)
    - 1.15 * square(across + 0.45 * sway.x * along)
    - 0.35 * along * abs(across);
  let fuel = body + (0.3 + 0.42 * along) * turbulence - 0.14 - 1.1 * square(saturate(2.8 * along - 1.8));
  let folds = square(saturate(1.0 - 2.2 * abs(turbulence - 0.1)));
  let heat = sprite.state * (0.47 + 0.3 * saturate(1.6 * fuel) + 0.3 * folds) * (1.0 - 0.2 * along);
  let cover = ease(0.0, 0.09 + 1.0 / radius, fuel) * ease(0.0, 0.16, along + 0.05 * turbulence - 0.03);
  return vec4f(flameRadiance(heat) * 0.6, 0.72) * cover * sprite.sunlit.x;
}

// Radiance times opacity, and opacity; `depth` is set to the sprite's depth here.
fn spriteAt(number: u32, pixel: vec2f, solidDepth: f32, depth: ptr<function, f32>) -> vec4f {
  let depths = sprites[number].depths;
  let axis = sprites[number].head - sprites[number].tail;
  let offset = pixel - sprites[number].tail;
  let along = saturate(dot(offset, axis) / max(dot(axis, axis), 1e-6));
  let radius = mix(sprites[number].radii.x, sprites[number].radii.y, along);
  let place = (offset - axis * along) / radius;
  if dot(place, place) >= 1.0 { return vec4f(0.0); }
  let sprite = sprites[number];
  let own = mix(
    depths.x,
    depths.y,
    select(along * depths.x / mix(depths.y, depths.x, along), along, view.orthographic != 0u),
  );
  let showing = sprite.opacity * ease(-0.6, 1.0, (solidDepth - own) / sprite.softness);
  if showing == 0.0 { return vec4f(0.0); }
  *depth = min(own, solidDepth);
  let span = length(axis);
  let heading = select(vec2f(0.0, -1.0), axis / span, span > 1e-3);
  switch sprite.shape {
    case puffShape: { return showing * puffAt(sprite, place, (offset - 0.5 * axis) / radius, radius); }
    case chunkShape: { return showing * chunkAt(sprite, place, radius); }
    case sprayShape: {
      let jet = jetAt(
        vec2f(dot(offset, vec2f(-heading.y, heading.x)), dot(offset, heading) + 0.7 * radius) / radius,
        span / radius + 1.4,
        radius,
        sprite.state,
        sprite.grain,
      );
      return showing * ease(1.0, 0.8, length(place)) * jet.x * vec4f(sprite.shaded * 1.15 + sprite.sunlit * jet.y, 1.0);
    }
    case flameShape: {
      // Seen end on, a tongue is a patch as long as it is wide.
      let overhang = max(radius - 0.35 * span, 0.0);
      let whole = span + 2.0 * overhang;
      let share = (dot(offset, heading) + overhang) / whole;
      if share <= 0.0 || share >= 1.0 { return vec4f(0.0); }
      return showing * ease(1.0, 0.8, length(place))
        * flameAt(sprite, dot(offset, vec2f(-heading.y, heading.x)) / radius, share, 0.5 * whole / radius, radius);
    }
    default: {
      let fading = mix(1.0, 0.1 + 0.9 * along * along, saturate(span / radius - 1.0));
      let core = square(1.0 - length(place));
      return vec4f(showing * sprite.emission * core * (0.6 + 1.4 * core) * fading, 0.0);
    }
  }
}
