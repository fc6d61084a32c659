/** Meshes as lists of triangles, each three points. */

export function quad(a, b, c, d) {
  return [
    [a, b, c],
    [a, c, d],
  ];
}

/** Faces in the order −X, +X, −Y, +Y, −Z, +Z, wound to face outwards. */
export function boxTriangles(half, center = [0, 0, 0]) {
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((side) => {
      const corner = (u, v) =>
        [0, 1, 2].map((part) => center[part] + half[part] * [side, u * side, v][(part + 3 - axis) % 3]);
      return quad(corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1));
    }),
  );
}

/** `2 × rings²` triangles on a ring of radii 1 and 0.4 about Y. */
export function torusTriangles(rings) {
  const point = (around, across) => {
    const [a, b] = [around, across].map((step) => (2 * Math.PI * (step % rings)) / rings);
    return [(1 + 0.4 * Math.cos(b)) * Math.cos(a), 0.4 * Math.sin(b), (1 + 0.4 * Math.cos(b)) * Math.sin(a)];
  };
  return Array.from({ length: rings * rings }, (_, cell) => {
    const [a, b] = [cell % rings, Math.floor(cell / rings)];
    return quad(point(a, b), point(a + 1, b), point(a + 1, b + 1), point(a, b + 1));
  }).flat();
}

export const meshOf = (triangles) => ({ positions: new Float32Array(triangles.flat(2)) });

const cube = boxTriangles([1, 1, 1]);

/** Each covers the square of ±1 in X and Z at y = 1. */
export const awkwardMeshes = {
  'a box missing a face': cube.slice(2),
  'an inside-out box': cube.map((corners) => corners.toReversed()),
  'one quad': cube.slice(6, 8),
  'a box with zero-area triangles': [
    ...cube,
    [cube[0][0], cube[0][0], cube[0][0]],
    [
      [-1, -1, -1],
      [0, -1, -1],
      [1, -1, -1],
    ],
  ],
};
