// Where particles fall in the picture, and in its mirror image in water.
// Optional: with no particles, nothing is mirrored.
import package::core::maths::{ease, square};
import package::core::view::{pixelOf, pixelSize, view};

struct Screen {
  // For a camera under water, the height of the surface over it and the index of refraction; otherwise zeros.
  overhead: vec2f,
  hasMirror: u32,
  // The height of the mirror, from the camera.
  mirrorLevel: f32,
}

var<uniform> screen: Screen;

// Pixels. Anything thinner is drawn this wide and fainter, or it would twinkle as it crossed pixels.
const thinnest = 1.4;
// The mirror image has one texel for this many pixels along a side.
const mirrorScale = 2u;
// A streak's width at its tail, as a share of that at its head.
const taper = 0.3;

fn mirroredPoint(position: vec3f) -> vec3f {
  return vec3f(position.x, 2.0 * screen.mirrorLevel - position.y, position.z);
}

// Where a point appears. From under level water, the ray to one in the air crosses the surface where Snell's law holds.
fn apparent(position: vec3f, isMirrored: bool) -> vec3f {
  if isMirrored { return mirroredPoint(position); }
  let level = screen.overhead.x;
  if level <= 0.0 || position.y <= level { return position; }
  let across = length(position.xz);
  var span = vec2f(0.0, 1.0);
  while span.y - span.x > 2e-5 {
    let middle = 0.5 * (span.x + span.y);
    let inWater = normalize(vec2f(middle * across, level)).x * screen.overhead.y;
    span = select(
      vec2f(span.x, middle),
      vec2f(middle, span.y),
      inWater < normalize(vec2f(across - middle * across, position.y - level)).x,
    );
  }
  let crossing = vec3f(position.x * span.x, level, position.z * span.x);
  return crossing * (1.0 + distance(crossing, position) / length(crossing));
}

fn nearDepth() -> f32 {
  return max(view.near, 1e-3);
}

// A line with a width, in pixels. Each pair is for its tail and its head.
struct Capsule {
  tail: vec2f,
  head: vec2f,
  radii: vec2f,
  depths: vec2f,
  // What its opacity is multiplied by; 0 if it cannot be seen.
  fading: f32,
}

// `radii` are in metres, and it is widened to `least` pixels.
fn capsuleOf(tail: vec3f, head: vec3f, radii: vec2f, least: f32) -> Capsule {
  var ends = mat2x3f(tail, head);
  var depths = view.forward * ends;
  let near = nearDepth();
  let radius = max(radii.x, radii.y);
  if radius <= 0.0 || max(depths.x, depths.y) <= near || min(depths.x, depths.y) > view.far { return Capsule(); }
  // An end behind the camera is brought along the axis to its near plane.
  if depths.x < near { ends[0] = mix(ends[0], ends[1], (near - depths.x) / (depths.y - depths.x)); }
  if depths.y < near { ends[1] = mix(ends[1], ends[0], (near - depths.y) / (depths.x - depths.y)); }
  depths = max(depths, vec2f(near));
  let exact = radii / vec2f(pixelSize(depths.x), pixelSize(depths.y));
  var capsule = Capsule(pixelOf(ends[0]), pixelOf(ends[1]), max(exact, vec2f(least)), depths, 0.0);
  let widths = vec2f(max(exact.x, exact.y), max(capsule.radii.x, capsule.radii.y));
  let lengths = distance(capsule.tail, capsule.head) + 2.0 * widths;
  // Something that the camera is about to pass through fades first.
  capsule.fading = widths.x * lengths.x / (widths.y * lengths.y)
    * ease(0.3, 1.3, (0.5 * (depths.x + depths.y) - near) / radius);
  return capsule;
}

// The depth at a share of the way from tail to head, as the picture has that.
fn depthAlong(depths: vec2f, along: f32) -> f32 {
  return mix(
    depths.x,
    depths.y,
    select(along * depths.x / mix(depths.y, depths.x, along), along, view.orthographic != 0u),
  );
}

// How much of a particle shows that is `gap` metres in front of a surface.
fn softened(gap: f32, softness: f32) -> f32 {
  return ease(-0.6, 1.0, gap / max(softness, 1e-5));
}

// The brightness of the look `glow`, `out` radii from its axis. A streak of `slender` radii fades towards its tail.
fn glowAt(out: f32, along: f32, slender: f32) -> f32 {
  let core = square(saturate(1.0 - out));
  return core * (0.6 + 1.4 * core) * mix(1.0, 0.1 + 0.9 * along * along, saturate(slender - 1.0));
}
