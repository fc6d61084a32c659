// What a host's transparent material calls. It is one function with no bindings, so that any engine can take it in.
// veil.wesl describes the texture. Between two knots the medium is taken to be uniform.
fn veiled(veil: texture_2d<u32>, position: vec3f, color: vec3f, cover: f32) -> vec3f {
  let grid = bitcast<vec4f>(textureLoad(veil, vec2u(0u, 0u), 0));
  if (grid.z == 0.0) { return color; }
  let lens = bitcast<vec4f>(textureLoad(veil, vec2u(1u, 0u), 0));
  let even = mix(lens.x, lens.y, position.z);
  let depth = select(1.0 / max(even, 1e-30), even, grid.w != 0.0);
  let place = (position.xy - grid.xy) / grid.z - 0.5;
  let blocksAcross = textureDimensions(veil).x / 4u;
  var sum = vec4f(0.0);
  for (var corner = 0u; corner < 4u; corner++) {
    let offset = vec2f(vec2u(corner % 2u, corner / 2u));
    let cell = clamp(floor(place) + offset, vec2f(0.0), lens.zw - 1.0);
    let number = u32(cell.y * lens.z + cell.x);
    let first = vec2u(number % blocksAcross * 4u, number / blocksAcross * 3u + 1u);
    let head = textureLoad(veil, first, 0);
    var start = depth;
    var light = vec3f(0.0);
    var thickness = vec3f(0.0);
    for (var slot = 1u; slot <= head.x; slot++) {
      let knot = textureLoad(veil, first + vec2u(slot % 4u, slot / 4u), 0);
      let end = bitcast<f32>(knot.x);
      let nextLight = vec3f(unpack2x16float(knot.y), unpack2x16float(knot.z).x);
      let nextThickness = vec3f(unpack2x16float(knot.z).y, unpack2x16float(knot.w));
      if (end >= depth) {
        let along = (depth - start) / max(end - start, 1e-9);
        let gain = max(nextThickness - thickness, vec3f(0.01));
        light = mix(light, nextLight, (1.0 - exp(-gain * along)) / (1.0 - exp(-gain)));
        thickness = mix(thickness, nextThickness, along);
        break;
      }
      start = end;
      light = nextLight;
      thickness = nextThickness;
    }
    // A cell whose ray was stopped short of this fragment knows too little, and counts only if there is no better.
    let tent = abs(1.0 - offset - fract(place));
    let weight = (tent.x * tent.y + 1e-4) * select(1.0, 1e-6, depth > 1.02 * bitcast<f32>(head.y));
    sum += weight * vec4f(light * cover + exp(-thickness) * color, 1.0);
  }
  return sum.rgb / sum.a;
}
