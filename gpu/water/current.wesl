// Flowing water, read from the maps that flow-maps.wesl makes of its grid.
// Optional: the maps are read only for a body that flows.
import package::core::maths::{ease, random4};
import package::core::samplers::clampSampler;
import package::water::brinks::isSheer;
import package::water::body::{turnedFrom, turnedInto, waters};

// X is the level. Y is the weight of that level in a dry cell, or 1 more than the depth in a wet one. Z and W are the
// level's slope along the grid's axes.
var levelMap: texture_2d<f32>;
// Velocity along the grid's axes, foam, and how wet the ground is.
var currentMap: texture_2d<f32>;

struct Current {
  level: f32,
  // 1 between cells that are wet or beside a wet one, and falling to 0 beyond those.
  known: f32,
  depth: f32,
  slope: vec2f,
  velocity: vec2f,
  foam: f32,
  wetness: f32,
  // Whether the surface breaks off within a cell of here.
  isAtBrink: bool,
}

// Seconds for which a pattern is carried along before it is laid afresh, and the cycles after which
// their count starts again.
const driftPeriods = vec2f(1.8, 0.6);
const driftLoop = 256u;

// False in a renderer that has not loaded flowing water, which leaves its code out.
override hasFlow = false;

fn flows(body: u32) -> bool {
  return hasFlow && waters[body].gridSize.x > 0.0;
}

fn currentAt(body: u32, place: vec2f) -> Current {
  let size = waters[body].gridSize;
  let cells = clamp(
    (turnedInto(body, place - waters[body].center.xz) / waters[body].halfExtents + 1.0) * 0.5 * size - 0.5,
    vec2f(0.0),
    size - 1.0,
  );
  var corners: mat4x4f;
  for (var corner = 0u; corner < 4u; corner++) {
    let side = vec2f(f32(corner & 1u), f32(corner >> 1u));
    corners[corner] = textureLoad(levelMap, vec2u(waters[body].gridCorner + min(floor(cells) + side, size - 1.0)), 0);
  }
  let parts = transpose(corners);
  let levels = parts[0];
  let depths = max(parts[1] - 1.0, vec4f(0.0));
  let within = vec4f(1.0 - fract(cells), fract(cells));
  var shares = within.xzxz * within.yyww;
  // Water that falls is drawn apart, so the surfaces above and below a brink are not joined. The nearer one is taken.
  let below = min(levels.yxwz, levels.zwxy);
  let brinks = isSheer(levels, depths, below, 2.0 * waters[body].halfExtents.x / size.x);
  if any(brinks) {
    let middles = select(vec4f(-1e9), 0.5 * (levels - depths + below), brinks);
    let upper = vec4f(levels > vec4f(max(max(middles.x, middles.y), max(middles.z, middles.w))));
    shares *= select(1.0 - upper, upper, dot(shares, upper) > 0.5);
    shares /= dot(shares, vec4f(1.0));
  }
  let weights = shares * clamp(parts[1], vec4f(1e-7), vec4f(1.0));
  let total = vec4f(dot(weights, levels), dot(weights, vec4f(1.0)), dot(weights, parts[2]), dot(weights, parts[3]));
  let known = vec2f(dot(shares, vec4f(parts[1] > vec4f(0.0))), dot(shares, depths));
  let rest = textureSampleLevel(
    currentMap,
    clampSampler,
    (waters[body].gridCorner + cells + 0.5) / vec2f(textureDimensions(currentMap)),
    0.0,
  );
  return Current(
    waters[body].center.y + total.x / total.y,
    known.x,
    known.y,
    turnedFrom(body, total.zw / total.y),
    turnedFrom(body, rest.xy),
    rest.z,
    rest.w,
    any(brinks),
  );
}

// Two pairs of copies: one for slow water, and one that is renewed more often for fast.
const driftCopies = 4u;

// Where to read one copy of a pattern, and its share. Copies are half a period apart, and each is faded out before
// the current has stretched it (Vlachos 2010, "Water Flow in Portal 2").
fn driftAt(body: u32, copy: u32, place: vec2f, velocity: vec2f) -> vec3f {
  if !flows(body) { return vec3f(place, f32(copy == 0u)); }
  let pair = copy / 2u;
  let fast = ease(0.4, 1.1, length(velocity));
  // Places take turns, or the whole surface would pulse.
  let own = place - waters[body].center.xz;
  let cycles = waters[body].driftCycles[pair] + 0.5 * f32(copy % 2u) + 0.5
    + 0.25 * (sin(0.23 * own.x) + sin(0.19 * own.y));
  let phase = fract(cycles) - 0.5;
  // Each time, it starts from another part of the pattern.
  let start = 19.0 * random4(u32(cycles) % driftLoop, copy, 0u).xy;
  return vec3f(
    place + start - velocity * phase * driftPeriods[pair],
    (1.0 - 2.0 * abs(phase)) * select(1.0 - fast, fast, pair == 1u),
  );
}
