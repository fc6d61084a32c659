// Works out every particle from its emitter, lights it, and lays it on the screen.
import package::bounce::lookup::ambientInAir;
import package::core::maths::{ease, pi};
import package::core::view::{pixelOf, pixelSize, view};
import package::lights::local::{bins, bitsAt, irradianceFrom, pointLights};
import package::particles::emitter::{
  Emitter, Particle, chunkShape, emitters, flameShape, puffShape, sprayShape, streakShape,
};
import package::particles::fire::{ember, fireSmoke, tongue};
import package::particles::gunfire::{hitFlash, muzzleFlash, tracer};
import package::particles::kinds::{
  bubblesKind, clodsKind, debrisKind, embersKind, fireSmokeKind, flamesKind, gunSmokeKind, hitDustKind, hitFlashKind,
  muzzleFlashKind, ricochetsKind, sparksKind, sprayKind, streamersKind, tracerKind,
};
import package::particles::spray::{bubbles, spray};
import package::particles::sprite::{Sprite, areaOf, spriteList, unseen};
import package::particles::thrown::{earth, falling, spurt, streamer};
import package::shadows::cascades::sunInAir;
import package::sky::daylight::{daylight, fogClearness, fogColor};
import package::smoke::shadow::sunPastSmoke;

var<storage, read_write> spritesOut: array<Sprite>;

// Pixels. Anything thinner is drawn this wide and fainter, or it would twinkle as it crossed pixels.
const thinnest = 1.4;

// Kinds that share a function share its call, or it is compiled twice.
fn particleOf(emitter: Emitter, index: u32) -> Particle {
  let kind = emitter.kind;
  switch kind {
    case sparksKind, debrisKind, clodsKind, ricochetsKind: {
      return falling(emitter, index, kind == sparksKind || kind == ricochetsKind, kind == debrisKind);
    }
    case streamersKind: { return streamer(emitter, index); }
    case muzzleFlashKind: { return muzzleFlash(emitter, index); }
    case gunSmokeKind, hitDustKind: {
      return spurt(
        emitter,
        index,
        select(2.0, 3.4, kind == gunSmokeKind),
        select(0.7, 0.88, kind == gunSmokeKind),
        select(0.95, 0.6, kind == gunSmokeKind),
        select(0.02, 0.16, kind == gunSmokeKind),
      );
    }
    case tracerKind: { return tracer(emitter); }
    case hitFlashKind: { return hitFlash(emitter); }
    case sprayKind: { return spray(emitter, index); }
    case bubblesKind: { return bubbles(emitter, index); }
    case flamesKind: { return tongue(emitter, index); }
    case embersKind: { return ember(emitter, index); }
    case fireSmokeKind: { return fireSmoke(emitter, index); }
    default: { return earth(emitter, index); }
  }
}

fn emitterOf(number: u32) -> Emitter {
  var range = vec2u(0u, spriteList.emitterCount);
  while range.y - range.x > 1u {
    let middle = (range.x + range.y) / 2u;
    range = select(vec2u(range.x, middle), vec2u(middle, range.y), emitters[middle].first <= number);
  }
  return emitters[range.x];
}

// The radiance of the side of a white ball that is seen, from the sky and from point lights.
fn lightAround(position: vec3f, pixel: vec2f) -> vec3f {
  var light = ambientInAir(position, normalize(vec3f(-view.forward.x, 0.5, -view.forward.z)));
  let bin = vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0));
  for (var word = 0u; word < bins.lightWords; word++) {
    for (var bits = bitsAt(bin, word); bits != 0u; bits &= bits - 1u) {
      let source = pointLights[word * 32u + firstTrailingBit(bits)];
      light += irradianceFrom(source, source.position - position) * (0.3 / pi);
    }
  }
  return light;
}

// Where a point in the air appears from under level water: its ray crosses the surface where Snell's law holds.
fn apparent(position: vec3f) -> vec3f {
  let level = spriteList.overhead.x;
  if level <= 0.0 || position.y <= level { return position; }
  let across = length(position.xz);
  var span = vec2f(0.0, 1.0);
  while span.y - span.x > 2e-5 {
    let middle = 0.5 * (span.x + span.y);
    let inWater = normalize(vec2f(middle * across, level)).x * spriteList.overhead.y;
    span = select(
      vec2f(span.x, middle),
      vec2f(middle, span.y),
      inWater < normalize(vec2f(across - middle * across, position.y - level)).x,
    );
  }
  let crossing = vec3f(position.x * span.x, level, position.z * span.x);
  return crossing * (1.0 + distance(crossing, position) / length(crossing));
}

fn spriteOf(particle: Particle) -> Sprite {
  var sprite = Sprite();
  sprite.key = unseen;
  var ends = mat2x3f(apparent(particle.tail), apparent(particle.head));
  var depths = view.forward * ends;
  let near = max(view.near, 1e-3);
  if particle.opacity <= 0.0 || particle.radius <= 0.0 || max(depths.x, depths.y) <= near
      || min(depths.x, depths.y) > view.far {
    return sprite;
  }
  // An end behind the camera is brought along the axis to its near plane.
  if depths.x < near { ends[0] = mix(ends[0], ends[1], (near - depths.x) / (depths.y - depths.x)); }
  if depths.y < near { ends[1] = mix(ends[1], ends[0], (near - depths.y) / (depths.x - depths.y)); }
  depths = max(depths, vec2f(near));
  let center = 0.5 * (ends[0] + ends[1]);
  let depth = 0.5 * (depths.x + depths.y);
  // A streak comes to a point at its tail.
  let taper = select(1.0, 0.3, particle.shape == streakShape && any(particle.tail != particle.head));
  let radii = particle.radius * vec2f(taper, 1.0) / vec2f(pixelSize(depths.x), pixelSize(depths.y));
  sprite.tail = pixelOf(ends[0]);
  sprite.head = pixelOf(ends[1]);
  sprite.radii = max(radii, vec2f(thinnest));
  sprite.depths = depths;
  let thinning = max(radii.x, radii.y) / max(sprite.radii.x, sprite.radii.y);
  let shortening = (distance(sprite.tail, sprite.head) + 2.0 * max(radii.x, radii.y))
    / (distance(sprite.tail, sprite.head) + 2.0 * max(sprite.radii.x, sprite.radii.y));
  // Something that the camera is about to pass through fades first.
  sprite.opacity = particle.opacity * thinning * shortening * ease(0.3, 1.3, (depth - near) / particle.radius);
  // A lump has too little detail to be seen from close by.
  if particle.shape == chunkShape { sprite.opacity *= ease(0.03, 0.018, particle.radius / length(center)); }
  let area = areaOf(sprite);
  if sprite.opacity <= 0.001 || any(area.xy >= view.size) || any(area.zw <= vec2f(0.0)) { return sprite; }
  // Positive floats are ordered like their bits.
  sprite.key = bitcast<u32>(min(depths.x, depths.y));
  sprite.shape = particle.shape;
  sprite.grain = particle.grain;
  sprite.state = particle.state;
  sprite.softness = particle.radius * select(0.8, 0.1, particle.shape == chunkShape);

  let clearness = fogClearness(length(center));
  sprite.emission = particle.emission * clearness;
  if particle.shape == flameShape { sprite.sunlit = vec3f(clearness); }
  if particle.shape == puffShape || particle.shape == chunkShape || particle.shape == sprayShape {
    let lifted = center + daylight.sunDirection * 0.6 * particle.radius;
    let sun = daylight.sunIrradiance / pi * sunInAir(lifted) * sunPastSmoke(lifted, daylight.sunDirection);
    // Light goes on through what is white.
    let through = 0.45 * particle.albedo * particle.albedo * f32(particle.shape != chunkShape);
    sprite.sunlit = particle.albedo * sun * (1.0 - through) * clearness;
    sprite.shaded = mix(
      fogColor(normalize(center)),
      particle.albedo * (lightAround(center, pixelOf(center)) + sun * through),
      clearness,
    );
  }
  return sprite;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let emitter = emitterOf(invocation.x);
  var particle = particleOf(emitter, invocation.x - emitter.first);
  // The list is padded to whole blocks of the sort.
  if invocation.x >= spriteList.count || particle.head.y < emitter.waterLevel { particle.opacity = 0.0; }
  spritesOut[invocation.x] = spriteOf(particle);
}
