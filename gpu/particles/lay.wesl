// Lights each particle, and lays it on the screen.
import package::bounce::lookup::ambientInAir;
import package::core::maths::{ease, packDirection, packHalves, pi};
import package::core::view::{pixelOf, pixelSize, view};
import package::effects::heat::tintedFlame;
import package::lights::local::{bins, bitsAt, pointLights};
import package::lights::shadow::irradianceAt;
import package::particles::grain::{grainOf, ownRandom};
import package::particles::look::{
  additiveBlend, chunkPattern, flamePattern, glowPattern, imagePattern, litBlend, looks, meshKind, puffPattern,
  ribbonKind, ringKind,  solidPattern, spriteKind,
};
import package::effects::screen::{apparent, capsuleOf, mirrorScale, nearDepth, screen, taper, thinnest};
import package::particles::table::effectTable;
import package::particles::sprite::{
  Sprite, billboardForm, quadForm, ringSectors, sectorForm, segmentForm, shortestAxis, spriteList, streakForm, tileSide,
  triangleForm, unseen,
};
import package::queries::effects::kernel::maths::{rotated, unitOr};
import package::queries::effects::kernel::records::{Particle, cameraFacing, fixedFacing};
import package::shadows::cascades::sunInAir;
import package::sky::daylight::{daylight, fogClearness, fogColor};
import package::smoke::shadow::sunPastSmoke;

var<storage> particles: array<Particle>;
var<storage, read_write> spritesOut: array<Sprite>;

// A sprite with its form filled in.
struct Laid {
  sprite: Sprite,
  // Left, top, right and bottom, in pixels. It is empty if the sprite cannot be seen.
  area: vec4f,
  depth: f32,
}

// The radiance of the side of a white ball that is seen, from the sky and from point lights.
fn lightAround(position: vec3f) -> vec3f {
  var light = ambientInAir(position, normalize(vec3f(-view.forward.x, 0.5, -view.forward.z)));
  let inFront = position + view.forward * max(nearDepth() - dot(position, view.forward), 0.0);
  let bin = vec2u(clamp(pixelOf(inFront), vec2f(0.0), view.size - 1.0));
  for (var word = 0u; word < bins.lightWords; word++) {
    for (var bits = bitsAt(bin, word); bits != 0u; bits &= bits - 1u) {
      let source = pointLights[word * 32u + firstTrailingBit(bits)];
      light += irradianceAt(source, position, vec3f(0.0)) * (0.3 / pi);
    }
  }
  return light;
}

fn isJoined(slot: u32, other: u32) -> bool {
  return other < spriteList.particleCount && particles[other].lifetime > 0.0
    && particles[other].strand == particles[slot].strand && looks[particles[other].layer].kind == ribbonKind;
}

// A unit vector, or zero for points that are too close to have a direction between them.
fn stepBetween(start: vec2f, end: vec2f) -> vec2f {
  let span = distance(start, end);
  return (end - start) * f32(span > shortestAxis) / max(span, shortestAxis);
}

// The way that a ribbon runs on the screen at one of its particles; zero at its ends.
fn headingAt(slot: u32, isMirrored: bool) -> vec2f {
  if !isJoined(slot, slot - 1u) || !isJoined(slot, slot + 1u) { return vec2f(0.0); }
  var pixels: array<vec2f, 3>;
  for (var index = 0u; index < 3u; index++) {
    let point = apparent(particles[slot - 1u + index].position, isMirrored);
    if dot(point, view.forward) < nearDepth() { return vec2f(0.0); }
    pixels[index] = pixelOf(point);
  }
  let sum = stepBetween(pixels[0], pixels[1]) + stepBetween(pixels[1], pixels[2]);
  return unitOr(vec3f(sum, 0.0), vec3f(0.0)).xy;
}

fn laidCapsule(slot: u32, particle: Particle, isMirrored: bool) -> Laid {
  let look = looks[particle.layer];
  var laid = Laid();
  var ends = mat2x3f(particle.position + particle.tail, particle.position + particle.head);
  var radii = vec2f(0.5 * particle.size);
  // How far it reaches from its axis, in radii. An image fills a square.
  var reach = select(1.0, sqrt(2.0), look.pattern == imagePattern || look.shader != 0u);
  if look.kind == ribbonKind {
    let next = select(slot, slot + 1u, isJoined(slot, slot + 1u));
    ends[1] = particles[next].position;
    radii.y = 0.5 * particles[next].size;
    laid.sprite.style = segmentForm;
    laid.sprite.third = vec4f(headingAt(slot, isMirrored), headingAt(next, isMirrored));
    reach = select(1.5, 0.0, next == slot);
  } else if look.facing == cameraFacing {
    let longest = max(particle.proportions.x, particle.proportions.z);
    let turn = vec2f(cos(2.0 * pi * particle.angle), sin(2.0 * pi * particle.angle));
    let squeeze = longest / max(particle.proportions.xz, vec2f(1e-6));
    let flip = select(1.0, -1.0, isMirrored);
    radii *= longest;
    laid.sprite.style = billboardForm;
    laid.sprite.third = vec4f(turn.x, turn.y, -turn.y * flip, turn.x * flip) * squeeze.xyxy;
  } else {
    laid.sprite.style = streakForm;
    if look.pattern == glowPattern && any(particle.tail != particle.head) { radii.x *= taper; }
  }
  let least = thinnest * f32(select(1u, mirrorScale, isMirrored));
  let capsule = capsuleOf(apparent(ends[0], isMirrored), apparent(ends[1], isMirrored), radii, least);
  laid.sprite.first = vec4f(capsule.tail, capsule.head);
  laid.sprite.second = vec4f(capsule.radii, capsule.depths);
  laid.sprite.opacity = capsule.fading;
  if look.kind == ribbonKind {
    // Both ends of a segment have an opacity, which the segments on either side share.
    let point = apparent(particle.position, isMirrored);
    let depth = dot(point, view.forward);
    laid.sprite.opacity = min(radii.x / (pixelSize(max(depth, nearDepth())) * least), 1.0)
      * ease(0.3, 1.3, (depth - nearDepth()) / max(radii.x, 1e-6));
  }
  // A lump has too little detail to be seen from close by.
  if look.pattern == chunkPattern { laid.sprite.opacity *= ease(0.03, 0.018, radii.x / length(particle.position)); }
  let margins = capsule.radii * reach;
  if capsule.fading * reach > 0.0 {
    laid.area = vec4f(
      min(capsule.tail - margins.x, capsule.head - margins.y),
      max(capsule.tail + margins.x, capsule.head + margins.y),
    );
  }
  laid.depth = min(capsule.depths.x, capsule.depths.y);
  return laid;
}

// The pixels that the part of a quadrilateral beyond the near plane covers.
fn areaOfCorners(given: mat4x3f) -> vec4f {
  var corners = given;
  var area = vec4f(1e9, 1e9, -1e9, -1e9);
  for (var index = 0u; index < 8u; index++) {
    // Each end of each edge, brought along that edge to the near plane if it is behind it.
    var point = corners[(index / 2u + index % 2u) % 4u];
    let other = corners[(index / 2u + 1u - index % 2u) % 4u];
    let depths = view.forward * mat2x3f(point, other) - nearDepth();
    if max(depths.x, depths.y) <= 0.0 { continue; }
    if depths.x < 0.0 { point = mix(point, other, depths.x / (depths.x - depths.y)); }
    area = vec4f(min(area.xy, pixelOf(point)), max(area.zw, pixelOf(point)));
  }
  return area;
}

fn laidPlane(particle: Particle, isMirrored: bool) -> Laid {
  let look = looks[particle.layer];
  var laid = Laid();
  var turn = mat3x3f(
    rotated(particle.orientation, vec3f(1.0, 0.0, 0.0)),
    rotated(particle.orientation, vec3f(0.0, 1.0, 0.0)),
    rotated(particle.orientation, vec3f(0.0, 0.0, 1.0)),
  );
  if look.facing == cameraFacing {
    let right = view.right * cos(2.0 * pi * particle.angle) + view.up * sin(2.0 * pi * particle.angle);
    turn = mat3x3f(right, -view.forward, cross(view.forward, right));
  }
  if isMirrored { turn = mat3x3f(1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0) * turn; }
  let sizes = particle.size * particle.proportions;
  var origin = apparent(particle.position, isMirrored);
  var axes = mat2x3f(turn[0] * 0.5 * sizes.x, turn[2] * 0.5 * sizes.z);
  var outline = mat4x2f(-1.0, -1.0, 1.0, -1.0, 1.0, 1.0, -1.0, 1.0);
  laid.sprite.style = quadForm;
  if look.kind == ringKind {
    let angles = (f32(particle.part) + vec2f(0.0, 1.0)) * (2.0 * pi / ringSectors);
    let sides = mat2x2f(cos(angles.x), -sin(angles.x), cos(angles.y), -sin(angles.y));
    let radii = vec2f(1.0 - particle.thickness, 1.0 / cos(pi / ringSectors));
    outline = mat4x2f(sides[0] * radii.x, sides[0] * radii.y, sides[1] * radii.y, sides[1] * radii.x);
    laid.sprite.style = sectorForm;
  }
  if look.kind == meshKind {
    var corners = mat3x3f();
    for (var corner = 0u; corner < 3u; corner++) {
      let entry = look.firstCorner + 3u * (3u * particle.part + corner);
      corners[corner] = turn * (effectTable[entry].xyz * sizes);
      let normal = turn * (effectTable[entry + 1u].xyz / max(sizes, vec3f(1e-9)));
      laid.sprite.normals[corner] = packDirection(unitOr(normal, turn[1]));
    }
    origin += corners[0];
    axes = mat2x3f(corners[1] - corners[0], corners[2] - corners[0]);
    outline = mat4x2f(0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0);
    laid.sprite.style = triangleForm;
  }
  let normal = cross(axes[0], axes[1]);
  let squared = dot(normal, normal);
  let isBack = (dot(normal, select(origin, view.forward, view.orthographic != 0u)) > 0.0) != isMirrored;
  let isOpaque = look.blend != additiveBlend && particle.opacity >= 1.0 && particle.erosion == 0.0;
  if squared < 1e-30 || (isBack && isOpaque && look.isClosed != 0u) { return laid; }
  let corners = axes * outline + mat4x3f(origin, origin, origin, origin);
  laid.area = areaOfCorners(corners);
  laid.depth = max(dot(corners * vec4f(0.25), view.forward), nearDepth());
  laid.sprite.first = vec4f(origin, 0.5 * particle.size / pixelSize(laid.depth));
  laid.sprite.second = vec4f(cross(axes[1], normal) / squared, particle.thickness);
  laid.sprite.third = vec4f(cross(normal, axes[0]) / squared, 0.0);
  laid.sprite.opacity = 1.0;
  return laid;
}

fn painted(laid: Sprite, particle: Particle) -> Sprite {
  let look = looks[particle.layer];
  var sprite = laid;
  let center = particle.position + 0.5 * (particle.tail + particle.head);
  let clearness = fogClearness(length(center));
  let isSpecial = look.pattern == imagePattern || look.shader != 0u || look.rim > 0.0;
  sprite.style |= (look.pattern << 8u) | (look.blend << 16u) | (u32(isSpecial) << 24u);
  sprite.noiseScale = look.noiseScale;
  sprite.flameColor = packHalves(vec4f(look.flameColor, 0.0)).xy;
  sprite.layer = particle.layer;
  sprite.part = particle.part;
  sprite.opacity *= select(min(particle.opacity, 1.0), particle.opacity, look.blend == additiveBlend);
  sprite.softness = 0.5 * particle.size * look.softness;
  sprite.clearness = clearness;
  sprite.emission = particle.emission * clearness;
  // Only these two looks are hotter in some places than in others.
  if look.pattern == flamePattern || look.pattern == puffPattern { sprite.heat = particle.heat; }
  else { sprite.emission += tintedFlame(particle.heat, look.flameColor) * clearness; }
  sprite.grain = grainOf(particle);
  sprite.erosion = particle.erosion;
  sprite.frame = particle.frame;
  sprite.distortion = particle.distortion;
  sprite.age = particle.age;
  sprite.life = particle.life;
  sprite.random = ownRandom(particle);
  sprite.along = particle.along;
  sprite.shaded = particle.color;
  if look.blend == litBlend {
    let lifted = center + daylight.sunDirection * 0.3 * particle.size;
    let sun = daylight.sunIrradiance / pi * sunInAir(center) * sunPastSmoke(lifted, daylight.sunDirection);
    // Light goes on through what is white and thin.
    let isThin = look.pattern != chunkPattern && look.pattern != solidPattern && look.sixWay.w == 0u;
    let through = 0.45 * saturate(particle.color * particle.color) * f32(isThin);
    sprite.sunlit = particle.color * sun * (1.0 - through) * clearness;
    sprite.shaded *= lightAround(center) + sun * through;
  }
  sprite.shaded *= clearness;
  if look.blend != additiveBlend { sprite.shaded += fogColor(unitOr(center, view.forward)) * (1.0 - clearness); }
  return sprite;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let number = invocation.x;
  if number >= spriteList.count { return; }
  spritesOut[number].key = unseen;
  let slot = number % spriteList.particleCount;
  let isMirrored = number != slot;
  if particles[slot].lifetime <= 0.0 { return; }
  let particle = particles[slot];
  let look = looks[particle.layer];
  if isMirrored && look.isMirrored == 0u { return; }
  var laid = Laid();
  if look.kind == ribbonKind || (look.kind == spriteKind && look.facing != fixedFacing) {
    laid = laidCapsule(slot, particle, isMirrored);
  } else {
    laid = laidPlane(particle, isMirrored);
  }
  let isRibbon = look.kind == ribbonKind;
  let isSeen = all(laid.area.xy < min(view.size, laid.area.zw)) && all(laid.area.zw > vec2f(0.0))
    && laid.depth <= view.far && (isRibbon || laid.sprite.opacity * particle.opacity > 1e-4)
    && (!isMirrored || particle.position.y + 0.5 * particle.size > screen.mirrorLevel);
  // The segment before this one takes the colours of its far end from it.
  if !isSeen && !isRibbon { return; }
  var sprite = painted(laid.sprite, particle);
  // Positive floats are ordered like their bits.
  sprite.key = select(unseen, bitcast<u32>(max(laid.depth - look.sortOffset, 1e-6)), isSeen);
  let tiles = vec4u(clamp(laid.area, vec4f(0.0), view.size.xyxy - 1.0))
    / (tileSide * select(1u, mirrorScale, isMirrored));
  sprite.tiles = tiles.xz | ((tiles.yw + u32(isMirrored) * spriteList.pictureRows) << vec2u(16u));
  sprite.number = number;
  spritesOut[number] = sprite;
}
