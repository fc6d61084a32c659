// Distant trees, each an outline that faces the camera, with boughs cut out of it by noise. Each level reaches twice
// as far as the last; the nearer ones share a tree's rows among more invocations.
import package::core::maths::{ease, pi, random4};
import package::core::view::{pixelOf, pixelSize, view};
import package::noise::noise::{billow, billowMean};
import package::plants::planting::{plantSamplesOut, planting, rowsBetween, siteAt, stepsBetween};
import package::plants::samples::{Leaf, firstSample, packLeaf, plants};
import package::plants::sway::{gustAt, sway};
import package::surfaces::land::{treeLine, woodedAt};
import package::surfaces::patterns::octave;

// These two are in metres.
const treeSpacing = 6.0;
const tallestTree = 17.0;
const levels = 4u;
// Layers of the dispatch that share each level.
const shifts = 2u;
const woodsLayers = levels * shifts;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let level = invocation.z / shifts;
  let team = 1u << (levels - 1u - level);
  let half = i32(planting.side / team / 2u);
  let place = vec2i(invocation.xy / team) - half;
  if level > 0u && all(place >= vec2i(-half / 2)) && all(place < vec2i(half / 2)) { return; }
  let site = siteAt(place, treeSpacing, 99u, tallestTree);
  let depth = dot(site.root, view.forward);
  if !site.suits || depth < tallestTree { return; }
  let end = treeSpacing * 0.5 * f32(planting.side);
  let wooded = woodedAt(site.point);
  if wooded + 0.012 * ease(treeLine, 0.0, site.point.position.y) <= site.random.w { return; }
  let random = random4(site.seed, 0u, 0u);
  let stand = octave(site.point, 37.0).x;
  let isBroadleaf = stand + 0.8 * random.x - 2.0 * site.point.position.y / treeLine > 0.62;
  let size = ease(end, 0.8 * end, length(site.root)) * ease(tallestTree, 2.0 * tallestTree, depth);
  let tall = size * tallestTree * mix(0.45, 1.0, random.y) * mix(0.7, 1.0, wooded) * select(1.0, 0.75, isBroadleaf);
  let radius = tall * select(0.2, 0.36, isBroadleaf) * mix(0.85, 1.2, random.z);
  let foot = pixelOf(site.root - planting.axes[1] * 0.5);
  let wind = (sway.wind * planting.axes).xz;
  let bent = wind / (length(wind) + 25.0) * 0.15 * gustAt(0.2 * site.point.position.xz, wind, random.x);
  var top = pixelOf(site.root + planting.axes * vec3f(bent.x, 1.0, bent.y) * tall);
  let wide = radius / pixelSize(depth);
  // From above, a tree is as tall in the picture as it is wide.
  top.y = min(top.y, foot.y - 2.0 * wide);
  let ragged = ease(2.0, 10.0, wide);
  let toEye = atan2(-site.root.z, -site.root.x) / (2.0 * pi);
  let dryness = select(0.05 + 0.35 * random.w, 0.3 + 0.35 * random.w, isBroadleaf);
  let tone = select(0.25, 0.36, isBroadleaf) * (0.85 + 0.4 * random.x + 0.4 * stand);
  let member = invocation.x % team + (invocation.y % team + invocation.z % shifts * team) * team;
  let rows = rowsBetween(top.y, foot.y);
  for (var row = rows.x + member; row < rows.y; row += team * team * shifts) {
    let up = saturate((foot.y - f32(row) - 0.5) / (foot.y - top.y));
    let outline = max(
      select((1.0 - up) * ease(0.0, 0.14, up), 1.9 * sqrt(saturate(up - 0.1) * (1.0 - up)), isBroadleaf),
      0.02,
    );
    let middle = mix(foot.x, top.x, up);
    let columns = stepsBetween(middle - 1.3 * wide * outline - 0.5, middle + 1.3 * wide * outline + 0.5, 1u);
    let own = depth - radius * outline;
    for (var column = columns.x; column < columns.y; column++) {
      let first = firstSample(vec2u(column, row));
      // Trees are drawn first, and fill a pixel's samples in order: the last is covered only if they all are.
      if atomicLoad(&plantSamplesOut[first + plants.samples - 1u]) > packLeaf(Leaf(1.0, 1.0, 0.0), own * 0.999, 7u) {
        continue;
      }
      let aside = (f32(column) + 0.5 - middle) / wide;
      // A conifer's boughs are flat, and droop.
      let cell = select(vec2f(2.6 * aside, 17.0 * up + 2.6 * abs(aside)), vec2f(2.4 * aside, 6.0 * up), isBroadleaf);
      let boughs = billow(vec3f(cell, 8.0 * random.w));
      let twigs = billow(vec3f(cell * select(vec2f(4.5, 1.7), vec2f(4.0), isBroadleaf), 8.0 * random.z)).x - 0.65;
      let proud = (boughs.x - billowMean + 0.8 * twigs * ease(6.0, 24.0, wide)) * ragged;
      let across = aside / outline;
      let cover = saturate((0.9 + 1.3 * proud - abs(across)) * wide * outline / (1.0 + ragged) + 0.5);
      let light = tone * mix(0.4, 1.15, up) * max(1.0 + 1.3 * proud - 0.3 * boughs.z * ragged, 0.15);
      let word = packLeaf(
        Leaf(light, dryness, toEye - 0.22 * (across - 0.2 * boughs.y * ragged)),
        own,
        planting.ground,
      );
      for (var sample = 0u; sample < u32(cover * f32(plants.samples) + 0.5); sample++) {
        atomicMax(&plantSamplesOut[first + sample], word);
      }
    }
  }
}
