// The slopes of terrains at their full detail, for tiles that are drawn with fewer vertices.
// Optional: it is read only for an instance that has a `relief`.

struct Relief {
  // Metres between vertices, and their numbers, along X and Z.
  cell: vec2f,
  counts: vec2u,
  firstHeight: u32,
}

var<storage> reliefs: array<Relief>;
var<storage> reliefHeights: array<f32>;

// `place` is a column and a row.
fn reliefHeight(relief: Relief, place: vec2f) -> f32 {
  let corner = min(vec2u(place), relief.counts - 2u);
  let within = place - vec2f(corner);
  let near = relief.firstHeight + corner.y * relief.counts.x + corner.x;
  let far = near + relief.counts.x;
  return mix(
    mix(reliefHeights[near], reliefHeights[near + 1u], within.x),
    mix(reliefHeights[far], reliefHeights[far + 1u], within.x),
    within.y,
  );
}

// A normal in a terrain's frame, from heights that are a cell away or, if that is more, the pixel's `footprint`.
fn reliefNormal(index: u32, position: vec2f, footprint: f32) -> vec3f {
  let relief = reliefs[index];
  let last = vec2f(relief.counts - 1u);
  let place = clamp(position / relief.cell + 0.5 * last, vec2f(0.0), last);
  let reach = max(footprint / relief.cell, vec2f(1.0));
  let low = max(place - reach, vec2f(0.0));
  let high = min(place + reach, last);
  let rise = vec2f(
    reliefHeight(relief, vec2f(high.x, place.y)) - reliefHeight(relief, vec2f(low.x, place.y)),
    reliefHeight(relief, vec2f(place.x, high.y)) - reliefHeight(relief, vec2f(place.x, low.y)),
  );
  let slope = rise / ((high - low) * relief.cell);
  return vec3f(-slope.x, 1.0, -slope.y);
}
