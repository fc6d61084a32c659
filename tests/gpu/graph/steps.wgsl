struct Term {
  value: f32,
}

var<uniform> term: Term;
var source: texture_2d<f32>;
var result: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn fill(@builtin(global_invocation_id) id: vec3u) {
  textureStore(result, id.xy, vec4f(term.value));
}

@compute @workgroup_size(8, 8)
fn add(@builtin(global_invocation_id) id: vec3u) {
  textureStore(result, id.xy, textureLoad(source, id.xy, 0) + term.value);
}
