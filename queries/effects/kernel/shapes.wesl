// Where in its layer's shape a particle starts.
import package::particles::sources::{layers, tableAt};
import package::queries::effects::kernel::births::{Birth, orderOf};
import package::queries::effects::kernel::maths::{cosineOf, draw, heading, shareOfWord, sineOf, unitOr};
import package::queries::effects::kernel::records::{boxShape, coneShape, discShape, lineShape, meshShape, torusShape};
import package::queries::effects::kernel::values::{entryBefore, shapeChannel};

struct Spot {
  position: vec3f,
  direction: vec3f,
  // From 0 on the shape's axis to 1 at its rim; along a line, from its start to its end.
  rim: f32,
}

// Each triangle is three entries of the table. The first also has the share of the area that comes before it.
fn spotOnMesh(layer: u32, random: vec3f) -> Spot {
  let triangles = layers[layer].firstTriangle;
  let first = triangles + 3u * entryBefore(triangles, layers[layer].triangleCount, 3u, random.z);
  let corner = tableAt(first).xyz;
  let along = tableAt(first + 1u).xyz - corner;
  let across = tableAt(first + 2u).xyz - corner;
  let shares = select(random.xy, 1.0 - random.xy, random.x + random.y > 1.0);
  let position = (corner + along * shares.x + across * shares.y) * layers[layer].extent;
  return Spot(position, unitOr(cross(along, across), vec3f(0.0, 1.0, 0.0)), random.z);
}

fn spotOf(layer: u32, birth: Birth) -> Spot {
  let shape = layers[layer].shape;
  let seed = birth.seed;
  var random = vec3f(draw(seed, shapeChannel), draw(seed, shapeChannel + 1u), draw(seed, shapeChannel + 2u));
  if shape == meshShape { return spotOnMesh(layer, random); }
  if shape == boxShape {
    let rim = 2.0 * max(abs(random.x - 0.5), abs(random.z - 0.5));
    return Spot((random - 0.5) * layers[layer].extent, vec3f(0.0, 1.0, 0.0), rim);
  }
  let angles = layers[layer].angles;
  let hollow = 1.0 - layers[layer].filled;
  if layers[layer].isEven != 0u {
    // They go once round a ring, and over anything wider in a spiral whose steps are the golden share of a turn.
    let isFlat = shape == coneShape || shape == discShape;
    let isRing = shape == torusShape || select(angles.x == angles.y, hollow == 1.0, isFlat);
    random.y = orderOf(birth);
    random.x = shareOfWord(birth.number * 2654435769u);
    if isRing && birth.count > 0.0 { random.x = f32(birth.number) / birth.count; }
  }
  if layers[layer].shapePower != 1.0 { random.y = pow(max(random.y, 1e-20), layers[layer].shapePower); }
  let turns = random.x * layers[layer].arc;
  let outward = heading(turns, 0.0);
  let radius = layers[layer].radius;
  // Particles are spread evenly by area or by volume.
  let rim = sqrt(mix(hollow * hollow, 1.0, random.y));
  if shape == lineShape { return Spot(layers[layer].extent * random.y, outward, random.y); }
  if shape == discShape { return Spot(outward * radius * rim, outward, rim); }
  if shape == coneShape {
    let tilt = angles.y * rim;
    return Spot(outward * radius * rim, outward * sineOf(tilt) + vec3f(0.0, cosineOf(tilt), 0.0), rim);
  }
  if shape == torusShape {
    let direction = outward * cosineOf(random.z) + vec3f(0.0, sineOf(random.z), 0.0);
    let fromCore = sqrt(mix(hollow * hollow, 1.0, draw(seed, shapeChannel + 3u)));
    return Spot(outward * radius + direction * layers[layer].tubeRadius * fromCore, direction, fromCore);
  }
  // The sine and the cosine of half its angle from Y keep their digits at both poles, as those of the whole do not.
  let sines = vec2f(sineOf(0.5 * angles.x), sineOf(0.5 * angles.y));
  let cosines = vec2f(cosineOf(0.5 * angles.x), cosineOf(0.5 * angles.y));
  let weights = vec2f(1.0 - random.y, random.y);
  let squares = vec2f(dot(sines * sines, weights), dot(cosines * cosines, weights));
  let direction = outward * 2.0 * sqrt(squares.x * squares.y) + vec3f(0.0, squares.y - squares.x, 0.0);
  var fromCenter = 0.0;
  if radius > 0.0 { fromCenter = radius * pow(max(mix(hollow * hollow * hollow, 1.0, random.z), 1e-20), 1.0 / 3.0); }
  return Spot(direction * fromCenter, direction, random.y);
}
