// Puts sprites in order of depth, ties in order of number, by merging many sorted lists at a time. An entry's place
// is the count of those that come before it, which it finds in each of the other lists by bisection.
import package::particles::sprite::{spriteList, unsortedSprites};

struct Merging {
  // The length of the lists that are already in order.
  width: u32,
}

var<uniform> merging: Merging;
var<storage> unmerged: array<vec2u>;
var<storage, read_write> mergedOut: array<vec2u>;

const ways = 32u;

// The first merge is of lists of one, which are the sprites themselves.
@compute @workgroup_size(64)
fn start(@builtin(global_invocation_id) invocation: vec3u) {
  let number = invocation.x;
  if number >= spriteList.count { return; }
  let key = unsortedSprites[number].key;
  let first = number / ways * ways;
  var rank = first;
  for (var other = first; other < first + ways; other++) {
    let otherKey = unsortedSprites[min(other, spriteList.count - 1u)].key;
    rank += u32(other < spriteList.count && (otherKey < key || (otherKey == key && other < number)));
  }
  mergedOut[rank] = vec2u(key, number);
}

// Whether each of four entries comes before a key. They are asked for at once, as the time goes in waiting.
fn areBefore(places: vec4u, key: u32, winsTies: vec4<bool>) -> vec4u {
  let within = min(places, vec4u(spriteList.count - 1u));
  let keys = vec4u(unmerged[within.x].x, unmerged[within.y].x, unmerged[within.z].x, unmerged[within.w].x);
  return vec4u((places == within) & ((keys < vec4u(key)) | ((keys == vec4u(key)) & winsTies)));
}

@compute @workgroup_size(64)
fn merge(@builtin(global_invocation_id) invocation: vec3u) {
  if invocation.x >= spriteList.count { return; }
  let own = unmerged[invocation.x];
  let width = merging.width;
  let ownStart = vec4u(invocation.x / width * width);
  let first = invocation.x / (width * ways) * (width * ways);
  let end = min(first + width * ways, spriteList.count);
  var rank = first + invocation.x % width;
  for (var starts = first + vec4u(0u, 1u, 2u, 3u) * width; starts.x < end; starts += 4u * width) {
    var before = vec4u(0u);
    for (var stride = width / 2u; stride > 0u; stride /= 2u) {
      before += stride * areBefore(starts + before + stride - 1u, own.x, starts < ownStart);
    }
    rank += dot(vec4u(starts != ownStart), before + areBefore(starts + before, own.x, starts < ownStart));
  }
  mergedOut[rank] = own;
}
