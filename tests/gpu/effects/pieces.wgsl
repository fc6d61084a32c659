// An entry point that the test adds to emit.wesl: every piece of every emitter, before it is laid on the screen.
var<storage, read_write> piecesOut: array<Particle>;

@compute @workgroup_size(1)
fn listPieces(@builtin(global_invocation_id) invocation: vec3u) {
  let emitter = emitters[invocation.y];
  piecesOut[invocation.y * emitter.count + invocation.x] = falling(emitter, invocation.x, false, true);
}
