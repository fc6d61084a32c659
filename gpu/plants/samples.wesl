// The nearest plant at each of a few samples across a pixel. A sample is one word, with nearness in its top bits, so
// that the largest is the one in front whatever the order of drawing. 0 is no plant.
// Optional: with no plants, a pixel has no samples.
import package::core::maths::pi;
import package::core::view::view;
import package::surfaces::land::grassColor;

// A sample has three bits for the ground that its plant grows on.
const mostGrounds = 8u;

struct Plants {
  // The colour of each ground that plants grow on.
  colors: array<vec4f, mostGrounds>,
  samples: u32,
}

// What a sample keeps of a plant. Each member runs from 0 to 1.
struct Leaf {
  light: f32,
  dryness: f32,
  // Which way it faces, in turns about the vertical.
  heading: f32,
}

// The plants in a pixel. Each member is a sum over its samples, divided by their number.
struct Foliage {
  albedo: vec3f,
  share: f32,
  lean: vec3f,
  depth: f32,
}

var<uniform> plants: Plants;
var<storage> plantSamples: array<u32>;

// Depth is kept as its logarithm, from 4,096 m down to 6 cm, in steps of 0.07%.
const farthestPlant = 4096.0;
const stepsPerOctave = 1024.0;
// Dryness past 1 stands for a flower.
const drynessSteps = 29.0;
const whiteFlower = 30.0 / drynessSteps;
const yellowFlower = 31.0 / drynessSteps;

fn packLeaf(leaf: Leaf, depth: f32, ground: u32) -> u32 {
  let nearness = u32(clamp(log2(farthestPlant / depth) * stepsPerOctave, 1.0, 16383.0));
  let parts = vec3u(
    vec3f(sqrt(saturate(leaf.light)) * 31.0, leaf.dryness * drynessSteps, fract(leaf.heading) * 31.0) + 0.5
  );
  return (nearness << 18u) | (ground << 15u) | (parts.x << 10u) | (parts.y << 5u) | parts.z;
}

fn firstSample(pixel: vec2u) -> u32 {
  return (pixel.y * u32(view.size.x) + pixel.x) * plants.samples;
}

// The plants that stand in front of `depth`.
fn foliageAt(pixel: vec2u, depth: f32) -> Foliage {
  var foliage = Foliage();
  for (var sample = 0u; sample < plants.samples; sample++) {
    let word = plantSamples[firstSample(pixel) + sample];
    let own = farthestPlant * exp2(-f32(word >> 18u) / stepsPerOctave);
    if word == 0u || own > depth { continue; }
    let parts = vec3f((vec3u(word) >> vec3u(10u, 5u, 0u)) & vec3u(31u));
    let flower = select(vec3f(0.5), vec3f(0.55, 0.36, 0.02), parts.y == 31.0);
    let color = select(
      grassColor(plants.colors[(word >> 15u) & 7u].rgb, parts.y / drynessSteps),
      flower,
      parts.y > drynessSteps,
    );
    let angle = parts.z * (2.0 * pi / 31.0);
    let share = 1.0 / f32(plants.samples);
    foliage.albedo += color * share * 1.6 * parts.x * parts.x / 961.0;
    foliage.lean += vec3f(cos(angle), 0.0, sin(angle)) * share;
    foliage.depth += own * share;
    foliage.share += share;
  }
  return foliage;
}
