// The pattern of foam: veins, with holes of three sizes in them. Noise bends each scale by the one above it.
import package::core::maths::ease;
import package::noise::noise::{billow, billowMean, perlin};
import package::water::body::waters;
import package::water::ripples::{axesOf, cellAt, foamPattern, spanOf};

struct Lace {
  // Below 0 in the holes and above it along the strands.
  thickness: f32,
  // The clouds of bubbles under it, from about −1 to 1.
  cloud: f32,
  // The slope of the lumps that thick foam is heaped in.
  slope: vec2f,
}

// The share of each scale that a pixel resolves.
fn laceKept(body: u32, blur: mat2x2f) -> vec4f {
  return 1.0 - smoothstep(vec4f(0.35), vec4f(1.5), spanOf(body, foamPattern, blur) * vec4f(1.0, 2.6, 7.0, 19.0));
}

// The veins are read at `drawn`, which a current has drawn out, and the holes stay round. `rise` is in cells, and keeps
// the pattern from running down a steep face.
fn laceAt(body: u32, place: vec2f, drawn: vec2f, rise: f32, kept: vec4f) -> Lace {
  let streak = cellAt(body, foamPattern, drawn);
  let cell = cellAt(body, foamPattern, mix(place, drawn, 0.3)) + vec3f(0.0, rise, 0.0);
  let lane = perlin(0.25 * streak);
  let blotch = perlin(streak + 0.4 * lane.x);
  let vein = perlin(2.0 * streak.yzx + 0.22 * blotch.yzw);
  let holes = billow(3.0 * cell + 0.2 * blotch.zwy + 0.13 * vein.yzw);
  var fine = vec2f(billowMean);
  var lumps = 0.5 * holes.yzw * kept.y + 0.7 * blotch.yzw * kept.x + 0.6 * lane.yzw;
  if kept.z > 0.0 {
    let small = billow(8.0 * cell + 0.3 * vein.zwy + 0.1 * holes.yzw);
    fine = vec2f(small.x, billow(21.0 * cell + 0.5 * vein.wyz).x);
    lumps += 0.4 * small.yzw * kept.z;
  }
  let thickness = 0.22 * lane.x + 0.1 * blotch.x * kept.x + dot(
    vec4f(0.56 - sqrt(abs(vein.x) + 0.06 - 0.055 * kept.z), billowMean - holes.x, billowMean - fine),
    vec4f(0.6, 0.34, 0.3, 0.24) * kept.yyzw,
  );
  return Lace(
    thickness,
    lane.x + 0.6 * blotch.x * kept.x + 0.3 * vein.x * kept.y,
    lumps * axesOf(body, foamPattern) * waters[body].patterns[3u * foamPattern].w,
  );
}

// The share that is white where there is `amount` of foam: it thins from a sheet, through lace, to flecks.
fn foamCover(amount: f32, thickness: f32, kept: vec4f) -> f32 {
  let over = thickness + 0.72 * amount - 0.4;
  // What is not resolved widens the edge.
  let edge = 0.03 + dot(1.0 - kept, vec4f(0.06, 0.13, 0.05, 0.02));
  return (0.22 * ease(-edge - 0.05, edge + 0.04, over) + 0.78 * ease(-edge, 0.55, over)) * ease(0.0, 0.2, amount);
}
