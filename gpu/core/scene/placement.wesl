// Where each instance is in the world, kept from frame to frame.

// A position in the world is split into whole metres and the rest. The difference of two such is exact, so a solid far
// from the origin is drawn as precisely as one beside it.
struct Placement {
  // Its mesh's axes, with their scale.
  axes: mat3x3f,
  wholeMetres: vec3i,
  mirrored: u32,
  fraction: vec3f,
  // This is added to each vertex's distance from the mesh's XZ plane, so that one mesh serves for all capsules.
  stretch: f32,
  // The box that holds it, along the world's axes and from its own origin.
  boxCenter: vec3f,
  // Of a curved shape: the radius of its curve, and the furthest that it reaches from its origin, in metres.
  curveRadius: f32,
  boxHalfExtents: vec3f,
  curveReach: f32,
  // This is added to its own coordinates to place procedural detail.
  patternOffset: vec3f,
  // For one that a pass moves in each frame: its place in `movedParts`, counted from 1.
  moving: u32,
}

var<storage> placements: array<Placement>;

// Each level of detail of a curved shape has twice the segments of the one before.
const fewestSegments = 16u;
const mostSegments = 128u;
