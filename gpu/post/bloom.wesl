// Glow from a pyramid of blurred halvings, added back up (Jimenez 2014, "Next Generation Post Processing in
// Call of Duty: Advanced Warfare"). There is no threshold: a lens spreads a share of all light.
import package::post::blur::around;

var source: texture_2d<f32>;
var coarser: texture_2d<f32>;
var blurredOut: texture_storage_2d<rgba16float, write>;

fn placeOf(texel: vec2u) -> vec2f {
  return (vec2f(texel) + 0.5) / vec2f(textureDimensions(blurredOut));
}

@compute @workgroup_size(8, 8)
fn down(@builtin(global_invocation_id) texel: vec3u) {
  if any(texel.xy >= textureDimensions(blurredOut)) { return; }
  let place = placeOf(texel.xy);
  textureStore(blurredOut, texel.xy, mix(around(source, place, 0.8), around(source, place, 1.9), 0.3));
}

@compute @workgroup_size(8, 8)
fn up(@builtin(global_invocation_id) texel: vec3u) {
  if any(texel.xy >= textureDimensions(blurredOut)) { return; }
  textureStore(
    blurredOut,
    texel.xy,
    mix(textureLoad(source, texel.xy, 0), around(coarser, placeOf(texel.xy), 0.7), 0.72),
  );
}
