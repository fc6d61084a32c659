// The vertices that skins and morph targets have moved in this frame.
// Optional: it is read only for an instance that `isPosed`.
import package::core::scene::meshes::Vertex;

var<storage> posedVertices: array<Vertex>;
