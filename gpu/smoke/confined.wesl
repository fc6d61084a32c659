// A cloud among solids: its form in the open is drawn back by each node's detour, and is cut off at the walls.
// queries/clouds/density.ts does the same on the CPU, and queries/clouds/space.ts explains a node.
import package::core::maths::ease;
import package::smoke::medium::outermost;
import package::smoke::volume::volumes;

struct Stage {
  // Its first node, in the cloud's own space.
  corner: vec3f,
  swell: f32,
  counts: vec3u,
  firstNode: u32,
}

var<storage> stages: array<Stage>;
var<storage> spaceNodes: array<vec4f>;

// The distance to the cloud's surface and that to its wall, both in cells, at a node. `open` is the first of them
// with no solids, and `margin` how far billows may stand out.
fn fittedAtNode(node: vec4f, open: f32, steering: f32, margin: f32) -> vec2f {
  let distances = open + steering * node.xy;
  let distance = mix(distances.y, distances.x, ease(margin + 2.0, margin + 1.0, distances.x));
  return vec2f(
    min(distance, max(open, margin + 1.5)),
    mix(node.w, node.z, ease(margin + 1.0, margin, distances.x)),
  );
}

// The same two in the cloud's own units, at any point, in one stage.
fn fitted(index: u32, stage: Stage, local: vec3f, open: f32) -> vec2f {
  let spacing = volumes[index].spacing;
  let place = clamp((local - stage.corner) / spacing, vec3f(0.0), vec3f(stage.counts) - 1.001);
  var sum = vec2f(0.0);
  for (var corner = 0u; corner < 8u; corner++) {
    let offset = vec3u(corner & 1u, (corner >> 1u) & 1u, corner >> 2u);
    let cell = vec3u(place) + offset;
    let tent = abs(vec3f(1u - offset) - fract(place));
    let node = spaceNodes[stage.firstNode + (cell.y * stage.counts.z + cell.z) * stage.counts.x + cell.x];
    sum += tent.x * tent.y * tent.z
      * fittedAtNode(node, open / spacing, volumes[index].steering, outermost * volumes[index].relief / spacing);
  }
  return sum * spacing;
}

// A wall that only one stage has is gone for all but the first moments of the passage from that stage.
fn wallSlack(share: f32) -> f32 {
  return 3.0 * saturate(1.0 - 6.0 * share);
}
