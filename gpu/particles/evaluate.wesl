// Works out the particle in each slot of some runs. It is stored for sorting or, as a speck, added to the picture.
import package::core::depth::depthAt;
import package::core::view::{skyDepth, view};
import package::effects::heat::tintedFlame;
import package::effects::screen::{
  apparent, capsuleOf, depthAlong, glowAt, mirrorScale, screen, softened, taper, thinnest,
};
import package::particles::sources::{emitters, layers};
import package::particles::specks::{overflowed, speckGrid, speckGridSize, speckUnit, speckWord};
import package::queries::effects::kernel::particle::particleOf;
import package::queries::effects::kernel::records::{Particle, Run};
import package::sky::daylight::fogClearness;

struct RunList {
  count: u32,
  slots: u32,
  areSpecks: u32,
}

var<uniform> runList: RunList;
var<storage> runs: array<Run>;
var<storage, read_write> particlesOut: array<Particle>;
var<storage, read_write> specksOut: array<atomic<u32>>;

// Slots are dispatched in rows of this many.
const slotsInRow = 1048576u;
// The most radiance that one particle adds to a cell.
const brightest = 60000.0;

fn runOf(slot: u32) -> Run {
  var range = vec2u(0u, runList.count);
  while range.y - range.x > 1u {
    let middle = (range.x + range.y) / 2u;
    range = select(vec2u(range.x, middle), vec2u(middle, range.y), runs[middle].firstSlot <= slot);
  }
  return runs[range.x];
}

fn addToCell(word: u32, amount: vec3u, depth: f32) {
  let before = vec3u(
    atomicAdd(&specksOut[word], amount.r),
    atomicAdd(&specksOut[word + 1u], amount.g),
    atomicAdd(&specksOut[word + 2u], amount.b),
  );
  if speckGrid.keepsDepths != 0u {
    atomicMax(&specksOut[word + 3u], ~bitcast<u32>(depth));
    atomicMax(&specksOut[word + 4u], bitcast<u32>(depth));
  }
  if any(before + amount < before) { atomicMax(&specksOut[word + 4u], overflowed); }
}

fn addSpeck(particle: Particle, isMirrored: bool) {
  let side = f32(speckGrid.side * select(1u, mirrorScale, isMirrored));
  let radius = 0.5 * particle.size;
  let capsule = capsuleOf(
    apparent(particle.position + particle.tail, isMirrored),
    apparent(particle.position + particle.head, isMirrored),
    radius * vec2f(select(1.0, taper, any(particle.tail != particle.head)), 1.0),
    thinnest * side,
  );
  if capsule.fading <= 0.0 { return; }
  let flame = tintedFlame(particle.heat, layers[particle.layer].flameColor);
  let radiance = (particle.color + particle.emission + flame)
    * (particle.opacity * capsule.fading * fogClearness(length(particle.position)));
  let radii = min(capsule.radii / side, vec2f(0.5 * sqrt(speckGrid.mostCells)));
  let widest = max(radii.x, radii.y);
  var axis = (capsule.head - capsule.tail) / side;
  axis *= min(speckGrid.mostCells / (2.0 * widest * length(axis) + 1e-6), 1.0);
  let tail = capsule.head / side - axis;
  let perSquare = 1.0 / max(dot(axis, axis), 1e-6);
  let size = vec2f(speckGridSize(isMirrored));
  let rows = clamp(tail.y + vec2f(min(axis.y, 0.0) - widest, max(axis.y, 0.0) + widest), vec2f(0.0), size.yy);
  for (var y = round(rows.x) + 0.5; y < rows.y; y += 1.0) {
    // Only this part of the axis comes near the row.
    var shares = vec2f(0.0, 1.0);
    if abs(axis.y) > widest { shares = saturate((y - tail.y + vec2f(-widest, widest)) / axis.y); }
    let ends = tail.x + axis.x * shares;
    let columns = clamp(vec2f(min(ends.x, ends.y) - widest, max(ends.x, ends.y) + widest), vec2f(0.0), size.xx);
    for (var x = round(columns.x) + 0.5; x < columns.y; x += 1.0) {
      let offset = vec2f(x, y) - tail;
      let along = saturate(dot(offset, axis) * perSquare);
      let width = mix(radii.x, radii.y, along);
      let out = length(offset - axis * along) / width;
      if out >= 1.0 { continue; }
      let depth = depthAlong(capsule.depths, along);
      var solidDepth = skyDepth;
      if !isMirrored { solidDepth = depthAt(vec2u(min(vec2f(x, y) * side, view.size - 1.0))); }
      let share = glowAt(out, along, length(axis) / width) * softened(solidDepth - depth, 0.8 * radius);
      let amount = vec3u(min(radiance * share, vec3f(brightest)) * speckUnit + 0.5);
      if all(amount == vec3u(0u)) { continue; }
      addToCell(speckWord(vec2u(vec2f(x, y)), isMirrored), amount, min(depth, solidDepth));
    }
  }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let slot = invocation.y * slotsInRow + invocation.x;
  if slot >= runList.slots { return; }
  let run = runOf(slot);
  let parts = layers[run.layer].parts;
  var particle = particleOf(run, (slot - run.firstSlot) / parts);
  particle.position += emitters[run.emitter].origin;
  particle.emitter = run.emitter;
  particle.layer = run.layer;
  particle.part = (slot - run.firstSlot) % parts;
  if runList.areSpecks == 0u {
    particlesOut[slot] = particle;
    return;
  }
  let isMirrored = particle.position.y > screen.mirrorLevel && layers[run.layer].isMirrored != 0u;
  let pictures = u32(particle.lifetime > 0.0) * (1u + screen.hasMirror * u32(isMirrored));
  for (var picture = 0u; picture < pictures; picture++) { addSpeck(particle, picture == 1u); }
}
