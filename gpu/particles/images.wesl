// The effects' textures. All their levels lie end to end in one buffer, and are filtered here, so that no
// result depends on where an image was put.
// Optional: it is read only for a layer that has a texture.
import package::particles::look::looks;

var<storage> effectTexels: array<u32>;

// `uv` is within one frame of a flipbook, which spans `pixels` on the screen.
fn frameAt(image: vec4u, frames: vec2u, frame: u32, uv: vec2f, pixels: f32, wraps: vec2<bool>) -> vec4f {
  let whole = vec2f(image.yz) / vec2f(frames);
  let coarsest = min(f32(image.w - 1u), floor(log2(max(min(whole.x, whole.y), 1.0))));
  let level = clamp(log2(max(whole.x, whole.y) / pixels), 0.0, coarsest);
  var sum = vec4f(0.0);
  for (var tap = 0u; tap < select(8u, 4u, fract(level) == 0.0); tap++) {
    let own = u32(level) + (tap >> 2u);
    let size = image.yz >> vec2u(own);
    let cell = vec2f(size) / vec2f(frames);
    let place = uv * cell - 0.5;
    let corner = vec3f(vec3u(tap, tap >> 1u, tap >> 2u) & vec3u(1u));
    let tent = abs(1.0 - corner - fract(vec3f(place, level)));
    let middle = floor(place) + corner.xy + 0.5;
    let within = select(clamp(middle, vec2f(0.0), cell - 0.5), middle - cell * floor(middle / cell), wraps);
    let texel = min(vec2u(vec2f(vec2u(frame, frame / frames.x) % frames) * cell + within), size - 1u);
    // Each level has a quarter of the texels of the one before.
    let index = image.x + 4u * (image.y * image.z - size.x * size.y) / 3u + texel.y * size.x + texel.x;
    sum += tent.x * tent.y * tent.z * unpack4x8unorm(effectTexels[index]);
  }
  return sum;
}

// The layer's texture, and its second image of six-way light, as they are stored.
fn imagesAt(layer: u32, given: vec2f, frame: f32, age: f32, radius: f32) -> mat2x4f {
  let repeat = looks[layer].repeat;
  let uv = given * repeat + looks[layer].scroll * age;
  let wraps = (repeat != vec2f(1.0)) | (looks[layer].scroll != vec2f(0.0));
  let pixels = 2.0 * radius / max(max(abs(repeat.x), abs(repeat.y)), 1e-3);
  let blend = fract(frame) * f32(looks[layer].blendsFrames);
  var images = array(looks[layer].motion, looks[layer].image, looks[layer].sixWay);
  var sums = mat2x4f();
  for (var later = 0u; later <= u32(blend > 0.0); later++) {
    var place = uv;
    for (var index = 0u; index < 3u; index++) {
      if images[index].w == 0u { continue; }
      let texel = frameAt(images[index], looks[layer].frames, u32(frame) + later, place, pixels, wraps);
      // Each of the two frames is carried along its motion to the moment between them.
      if index == 0u { place -= (texel.rg * 255.0 - 128.0) / 127.0 * looks[layer].motionScale * (blend - f32(later)); }
      else { sums[index - 1u] += texel * select(1.0 - blend, blend, later == 1u); }
    }
  }
  return sums;
}
