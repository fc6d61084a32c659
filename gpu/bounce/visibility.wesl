// What a probe can see. A texel of its map holds the plane that a ray met, as the vector m for which
// m · offset = 1, and how far that may be off. Unlike a depth, a plane is exact between texels, so a wall far thinner
// than their spacing still has two sides.
import package::bounce::grid::{headingOf, probeAtlas, probeGrid, texelToward};

// Looks at the four texels round `aim`. Returns the weight of those that hide `offset`, and of those that can tell.
// `facing` is the normal of the surface there, or zero in the air. What stands less than `relief` above it is ignored.
fn hiddenShare(corner: vec2u, side: u32, aim: vec3f, offset: vec3f, facing: vec3f, relief: f32) -> vec2f {
  let within = texelToward(aim, side);
  let first = min(vec2u(within), vec2u(side - 2u));
  // Half floats hold a plane to a part in a thousand.
  let margin = 0.008 * probeGrid.unit + 0.002 * length(offset);
  var total = vec2f(0.0);
  for (var tap = 0u; tap < 4u; tap++) {
    let texel = first + vec2u(tap & 1u, tap >> 1u);
    let shares = 1.0 - abs(within - vec2f(texel));
    let plane = textureLoad(probeAtlas, corner + texel, 0);
    let heading = headingOf(texel, side);
    let nearness = max(dot(plane.xyz, heading), 1e-8);
    let behind = (dot(plane.xyz, offset) - 1.0) / (length(plane.xyz) + 1e-8);
    // What does not stand above the surface cannot shade it.
    let rise = select(dot(heading / nearness - offset, facing), 1e8, all(facing == vec3f(0.0)));
    let clear = saturate((vec2f(behind, rise) - plane.w) / (margin + vec2f(0.0, relief)) - 1.0);
    // A ray that goes down through the surface well short of the place says nothing about it, and nor does one that
    // relief stops.
    let reach = dot(heading, offset)
      / (dot(offset, offset) * max(dot(heading, facing) / min(dot(offset, facing), -1e-8), 1e-8));
    let tells = max(clear.y, saturate(16.0 * reach - 15.0) * (1.0 - clear.x));
    total += shares.x * shares.y * vec2f(clear.x * clear.y, tells);
  }
  return total;
}
