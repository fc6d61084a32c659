// Subtracts the camera from every instance, chooses its level of detail, and lists it for each view that may see it.
// View 0 is the camera, and the rest are the cascades of the sun's shadow map.
import package::core::maths::pi;
import package::core::scene::moved::{MovedPart, hiddenPart, movedParts, strokePart, tilePart};
import package::core::scene::placement::{Placement, fewestSegments, mostSegments, placements};
import package::core::view::{pixelSize, view};
import package::shadows::cascades::cascadeCount;
import package::solids::draws::{DrawArguments, candidatesPerWord, drawList, draws, firstVisible};
import package::solids::instance::Instance;

const planesPerView = 6u;
const mostPlanes = planesPerView * (cascadeCount + 1u);

struct Culling {
  // The camera's position, split as a placement's is.
  wholeMetres: vec3i,
  viewCount: u32,
  fraction: vec3f,
  blockCount: u32,
  // Each has an inward normal, and how far inside it the camera is.
  planes: array<vec4f, mostPlanes>,
}

var<uniform> culling: Culling;
var<storage> members: array<u32>;
var<storage, read_write> instancesOut: array<Instance>;
// For each view, a bit for every candidate that it sees, and then the number of such bits in each block of words.
var<storage, read_write> seenOut: array<atomic<u32>>;
var<storage> seen: array<u32>;
var<storage, read_write> visibleOut: array<u32>;
var<storage, read_write> argumentsOut: array<DrawArguments>;

const wordsPerBlock = 32u;
// The pixels that a curved outline may be off by.
const outlineError = 0.25;

fn drawOf(word: u32) -> u32 {
  var first = 0u;
  for (var span = drawList.drawCount; span > 1u; span -= span / 2u) {
    first += select(0u, span / 2u, draws[first + span / 2u].firstWord <= word);
  }
  return first;
}

// A circle of n segments is off by r (π/n)² / 2.
fn segmentsFor(placement: Placement, origin: vec3f) -> u32 {
  let pixels = placement.curveRadius / pixelSize(max(length(origin) - placement.curveReach, view.near));
  let needed = pi * sqrt(pixels / (2.0 * outlineError));
  var segments = fewestSegments;
  while f32(segments) < needed && segments < mostSegments { segments *= 2u; }
  return segments;
}

fn isSeen(viewIndex: u32, center: vec3f, halfExtents: vec3f) -> bool {
  for (var index = 0u; index < planesPerView; index++) {
    let plane = culling.planes[viewIndex * planesPerView + index];
    if dot(plane.xyz, center) + dot(abs(plane.xyz), halfExtents) + plane.w < 0.0 { return false; }
  }
  return true;
}

fn firstSeenWord(viewIndex: u32) -> u32 {
  return viewIndex * (drawList.wordCount + culling.blockCount);
}

fn moved(resting: Instance, part: MovedPart) -> Instance {
  var instance = resting;
  if part.kind == strokePart { instance.matrix = part.matrix; }
  else if part.kind != tilePart { instance.matrix *= part.matrix; }
  let axes = instance.matrix;
  instance.mirrored = u32(dot(cross(axes[0].xyz, axes[1].xyz), axes[2].xyz) < 0.0);
  instance.isPosed = part.isPosed;
  instance.relief = part.relief;
  if part.isPosed != 0u || part.kind == tilePart { instance.vertexShift = part.baseVertex - instance.baseVertex; }
  return instance;
}

// One invocation for each candidate.
@compute @workgroup_size(128)
fn place(@builtin(global_invocation_id) invocation: vec3u) {
  let word = invocation.x / candidatesPerWord;
  let draw = draws[drawOf(word)];
  let member = invocation.x - draw.firstWord * candidatesPerWord;
  if member >= draw.memberCount { return; }
  let slot = members[draw.firstMember + member];
  let placement = placements[slot];
  let origin = vec3f(placement.wholeMetres - culling.wholeMetres) + (placement.fraction - culling.fraction);
  if draw.segments != 0u && draw.segments != segmentsFor(placement, origin) { return; }

  let axes = placement.axes;
  let matrix = mat4x4f(vec4f(axes[0], 0.0), vec4f(axes[1], 0.0), vec4f(axes[2], 0.0), vec4f(origin, 1.0));
  var instance = Instance(
    matrix, draw.firstIndex, draw.baseVertex, placement.mirrored, placement.stretch, 0u, 0u, 0u, draw.indexCount / 3u,
    vec4f(),
  );
  var center = origin + placement.boxCenter;
  var halfExtents = placement.boxHalfExtents;
  if placement.moving != 0u {
    let part = movedParts[placement.moving - 1u];
    if part.kind == hiddenPart {
      instancesOut[slot] = Instance();
      return;
    }
    instance = moved(instance, part);
    if part.kind == tilePart {
      center = origin + axes * part.boxCenter;
      halfExtents = mat3x3f(abs(axes[0]), abs(axes[1]), abs(axes[2])) * part.boxHalfExtents;
    }
  }
  instance.ball = vec4f(center, length(halfExtents));
  instancesOut[slot] = instance;
  for (var viewIndex = 0u; viewIndex < culling.viewCount; viewIndex++) {
    if !isSeen(viewIndex, center, halfExtents) { continue; }
    atomicOr(&seenOut[firstSeenWord(viewIndex) + word], 1u << (invocation.x % candidatesPerWord));
    atomicAdd(&seenOut[firstSeenWord(viewIndex) + drawList.wordCount + word / wordsPerBlock], 1u);
  }
}

// The candidates that a view sees in the words from `start` up to `end`.
fn countSeen(viewIndex: u32, start: u32, end: u32) -> u32 {
  var count = 0u;
  var word = start;
  while word < end {
    if word % wordsPerBlock == 0u && word + wordsPerBlock <= end {
      count += seen[firstSeenWord(viewIndex) + drawList.wordCount + word / wordsPerBlock];
      word += wordsPerBlock;
    } else {
      count += countOneBits(seen[firstSeenWord(viewIndex) + word]);
      word++;
    }
  }
  return count;
}

// One invocation for each word of each view.
@compute @workgroup_size(64)
fn list(@builtin(global_invocation_id) invocation: vec3u) {
  let word = invocation.x;
  let viewIndex = invocation.y;
  if word >= drawList.wordCount { return; }
  let index = drawOf(word);
  let draw = draws[index];
  let skipped = (word - draw.firstWord) * candidatesPerWord;
  var count = countSeen(viewIndex, draw.firstWord, word);
  for (var bits = seen[firstSeenWord(viewIndex) + word]; bits != 0u; bits &= bits - 1u) {
    visibleOut[firstVisible(viewIndex, index) + count] = members[draw.firstMember + skipped + firstTrailingBit(bits)];
    count++;
  }
  if skipped + candidatesPerWord < draw.memberCount { return; }
  // The camera's draws have no indices, and start at vertex 0.
  let starts = select(vec2u(draw.firstIndex, draw.baseVertex), vec2u(0u), viewIndex == 0u);
  argumentsOut[viewIndex * drawList.drawCount + index] = DrawArguments(draw.indexCount, count, starts.x, starts.y, 0u);
}
