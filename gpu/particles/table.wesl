// The keys of curves, the triangles of meshes and the knots of paths.
// Optional: with no particles, none is read.

var<storage> effectTable: array<vec4f>;
