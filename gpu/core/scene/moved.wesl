// The instances that passes move in each frame, after their placements have been set.

struct MovedPart {
  matrix: mat4x4f,
  // Of a tile, in its terrain's frame.
  boxCenter: vec3f,
  kind: u32,
  boxHalfExtents: vec3f,
  // Where its own vertices start, if it is a tile or is posed.
  baseVertex: u32,
  // Whether those are in `posedVertices`.
  isPosed: u32,
  // For a tile that has fewer vertices than its terrain: that terrain's place in `reliefs`, counted from 1.
  relief: u32,
}

var<storage> movedParts: array<MovedPart>;

const hiddenPart = 0u;
// Its matrix leads into its entity's frame.
const modelPart = 1u;
// Its matrix leads straight to the camera's place.
const strokePart = 2u;
// It has no matrix, and a box of its own.
const tilePart = 3u;
