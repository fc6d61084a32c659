// What rounds and blasts have cleared in a screen.
import package::core::maths::ease;
import package::smoke::volume::volumes;

// A capsule, in its cloud's own space.
struct Hole {
  start: vec3f,
  radius: f32,
  axis: vec3f,
  // One over the square of its length.
  perSquare: f32,
}

var<storage> holes: array<Hole>;

// The share of the smoke that is left at a point. Billows of this `height` make the rims ragged.
fn leftByHoles(index: u32, local: vec3f, height: f32) -> f32 {
  var left = 1.0;
  for (var number = 0u; number < volumes[index].holeCount; number++) {
    let hole = holes[volumes[index].firstHole + number];
    let offset = local - hole.start;
    let distance = length(offset - hole.axis * saturate(dot(offset, hole.axis) * hole.perSquare));
    let rim = min(hole.radius, 0.6);
    left *= ease(-0.3 * rim, 0.3 * rim, distance - hole.radius + 1.2 * rim * height);
  }
  return left;
}
