// Where a flow leaves its bed, by the rules of systems/flow/falls/cliffs.ts.

// For four cells: whether water of these levels and depths falls through the air to a neighbour's level, `below`.
fn isSheer(levels: vec4f, depths: vec4f, below: vec4f, cell: f32) -> vec4<bool> {
  return (depths > vec4f(0.0)) & (levels - depths - below > max(vec4f(max(0.2, 1.2 * cell)), 1.2 * depths));
}
