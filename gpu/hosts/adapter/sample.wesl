// Reads a host's sky texture at the place that is given for each pixel of a panorama.

// A direction for a cube, or texture coordinates.
var<storage> places: array<vec4f>;
var cube: texture_cube<f32>;
var image: texture_2d<f32>;
var nearestSampler: sampler;
var texelsOut: texture_storage_2d<rgba32float, write>;

fn placeOf(pixel: vec2u) -> vec3f {
  return places[pixel.y * textureDimensions(texelsOut).x + pixel.x].xyz;
}

@compute @workgroup_size(8, 8)
fn fromCube(@builtin(global_invocation_id) invocation: vec3u) {
  textureStore(texelsOut, invocation.xy, textureSampleLevel(cube, nearestSampler, placeOf(invocation.xy), 0.0));
}

@compute @workgroup_size(8, 8)
fn fromImage(@builtin(global_invocation_id) invocation: vec3u) {
  textureStore(texelsOut, invocation.xy, textureSampleLevel(image, nearestSampler, placeOf(invocation.xy).xy, 0.0));
}
