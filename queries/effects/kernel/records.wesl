// What particles are worked out from. This folder is compiled for the GPU, and translated to JavaScript for the CPU.
// Lengths are in metres, times in seconds and angles in turns. Positions are from the emitter, along the world's axes.

// One effect, as it stands now.
struct Emitter {
  // Where it is, from the camera.
  origin: vec3f,
  age: f32,
  rotation: vec4f,
  scale: vec3f,
  seed: u32,
  // With no knots, it has always moved at this velocity.
  velocity: vec3f,
  // The seconds since it stopped emitting; below 0 until then.
  sinceStop: f32,
  // The wind at its start, and how far the wind has blown since. With no `hasOwnWind`, it has the world's.
  wind: vec3f,
  hasOwnWind: u32,
  drift: vec3f,
  // Its age, and its place in the world, each within half a `period` of 0.
  clock: f32,
  anchor: vec3f,
  // The height of the water that takes what falls into it.
  waterLevel: f32,
  // The normal of a floor of its own, and how far above that it is. The normal is zero if it has none.
  ownFloor: vec4f,
  // A bit for each of the world's planes and terrains that it meets.
  grounds: u32,
  // Its path, in the table.
  firstKnot: u32,
  knotCount: u32,
  jumps: u32,
  // Its place in the tree of the barriers round it, and the time there.
  amongObstacles: vec3f,
  obstacleClock: f32,
  // Where that tree starts, and its length, which is 0 in the open.
  firstObstacle: u32,
  obstacleEntries: u32,
  // The entity of a barrier that it is inside, which its particles do not meet.
  ownSolid: f32,
  // The height of the plane or the terrain under it, if it has barriers.
  landLevel: f32,
}

struct Conditions {
  gravity: vec3f,
  // A curve in the table, from seconds ago to how far the wind has blown since. With no keys, it has not changed.
  firstGust: u32,
  wind: vec3f,
  gustCount: u32,
}

const burstRun = 0u;
const rateRun = 1u;
const distanceRun = 2u;
const heldRun = 3u;

// Births of one layer of one emitter that follow one formula. For a child layer, they are those of its first ancestor.
struct Run {
  firstSlot: u32,
  emitter: u32,
  layer: u32,
  kind: u32,
  // The number of its first birth, and what tells its numbers from those of another burst.
  number: u32,
  salt: u32,
  // How long ago the first birth was, or how many metres back along the path.
  age: f32,
  // Births a second or a metre, and how fast that changes. For a burst, its count. For what is held, its life.
  rate: f32,
  slope: f32,
  // The share of the layer's duration that had passed at the first birth; below 0 if it has none.
  progress: f32,
}

const birthEvent = 0u;
const lifeEvent = 1u;
const impactEvent = 2u;
const deathEvent = 3u;

const sphereShape = 0u;
const coneShape = 1u;
const discShape = 2u;
const torusShape = 3u;
const lineShape = 4u;
const boxShape = 5u;
const meshShape = 6u;

const cameraFacing = 0u;
const velocityFacing = 1u;
const uprightFacing = 2u;
const fixedFacing = 3u;

// What a layer does at barriers. All but the first stop at them. The second is born on its emitter's side of them, the
// third wherever its shape says, and the last only under the open sky.
const passingSolids = 0u;
const tetheredSolids = 1u;
const wideSolids = 2u;
const shelteringSolids = 3u;

// The room that it needs.
const noFitting = 0u;
const ballFitting = 1u;
const discFitting = 2u;
const ringFitting = 3u;

// A layer with one set of parameters. components/effects/layer.ts explains most members, and values.wesl how
// they vary. Places in the table count from `firstKey`.
struct Layer {
  // For each of its ancestors and then itself: how many layers back that is, and its slots for each of its parents.
  ancestors: vec4u,
  windows: vec4u,
  depth: u32,
  parts: u32,
  firstKey: u32,
  salt: u32,

  event: u32,
  // How many times each parent may set it off, and the slots that a burst takes each time.
  events: u32,
  burstSlots: u32,
  isRibbon: u32,
  start: f32,
  duration: f32,
  // The greatest rate. `rateShare` thins it.
  rate: f32,
  jitter: f32,
  // A child's: its least, its greatest, its power and its `vary`.
  burst: vec4f,
  rateShare: f32,
  chance: f32,
  lifetime: f32,

  shape: u32,
  isEven: u32,
  radius: f32,
  tubeRadius: f32,
  angles: vec2f,
  arc: f32,
  filled: f32,
  extent: vec3f,
  shapePower: f32,
  // This one place in the table counts from its start.
  firstTriangle: u32,
  triangleCount: u32,
  alignsToParent: u32,
  follows: u32,
  orientation: vec4f,
  inheritedVelocity: f32,
  inheritsSize: u32,
  inheritsColor: u32,
  // Whether anything moves it beside its flight: an orbit, noise, or a curve of `position` or `distance`.
  isDisplaced: u32,
  position: vec3f,
  distance: f32,
  velocity: vec3f,
  speed: f32,

  gravity: f32,
  drag: f32,
  acceleration: vec3f,
  wind: f32,
  // The shares of its life at which its steps end. With none, its forces never change.
  firstStep: u32,
  stepCount: u32,
  collides: u32,
  solids: u32,
  fitting: u32,
  curl: f32,
  attraction: f32,
  speedLimit: f32,
  attractor: vec3f,
  attractorRadius: f32,
  falloff: f32,
  damping: f32,
  curlSize: f32,
  curlFrequency: f32,
  restitution: f32,
  friction: f32,
  bounces: u32,
  // How far off the ground it stays, as a share of its size before the curve.
  standoff: f32,
  linger: f32,
  noiseFrequency: f32,
  noise: f32,
  orbit: f32,
  orbitAxis: vec3f,
  fadeOut: f32,

  size: f32,
  color: vec3f,
  opacity: f32,
  emission: vec3f,
  heat: f32,
  erosion: f32,
  flicker: f32,
  flickerFrequency: f32,
  facing: u32,
  pivot: f32,
  lean: f32,
  stretch: f32,
  length: f32,
  rotation: f32,
  spin: f32,
  proportions: vec3f,
  thickness: f32,
  distortion: f32,
  frame: f32,
  tumbles: u32,
  isMirrored: u32,
  flameColor: vec3f,

  // The lists of those that vary, for each group of groups.wesl. The first `givenCount` of a step's are its velocity's.
  givenCount: u32,
  startList: vec2u,
  stepList: vec2u,
  pushList: vec2u,
  offsetList: vec2u,
  lookList: vec2u,
  // The keys of two curves that are summed over its life.
  spinCurve: vec2u,
  orbitCurve: vec2u,
}

// One particle now. One with no `lifetime` does not exist.
struct Particle {
  position: vec3f,
  size: f32,
  // The ends of its axis, from its position.
  tail: vec3f,
  opacity: f32,
  head: vec3f,
  heat: f32,
  velocity: vec3f,
  age: f32,
  color: vec3f,
  erosion: f32,
  emission: vec3f,
  // The share of its life that has passed.
  life: f32,
  orientation: vec4f,
  proportions: vec3f,
  // How far it has turned, if it faces the camera.
  angle: f32,
  frame: f32,
  distortion: f32,
  thickness: f32,
  lifetime: f32,
  seed: u32,
  number: u32,
  // The particles of one ribbon have the same.
  strand: u32,
  // Where it is along that ribbon, from 0 at the head.
  along: f32,
  // Its emitter, its layer, and which of its sectors or triangles this record is for.
  emitter: u32,
  layer: u32,
  part: u32,
}
