// What a render pass draws through: the camera, or a cascade of the sun's shadow map.

struct Projection {
  clipFromWorld: mat4x4f,
}

var<uniform> projection: Projection;
