// The convex hulls that bodies keep water out of.
import package::core::view::Ray;
import package::water::body::waterList;

// For each hull a ball round it, then its first and last plane; after all of those, the planes.
var<storage> dryHulls: array<vec4f>;

// The depth at which a ray leaves the hull that it is in at `depth`; `depth` itself if it is in none.
fn pastDry(ray: Ray, depth: f32) -> f32 {
  let position = ray.origin + ray.direction * depth;
  for (var hull = 0u; hull < waterList.dryCount; hull++) {
    if distance(position, dryHulls[2u * hull].xyz) > dryHulls[2u * hull].w { continue; }
    var further = 1e9;
    for (var index = u32(dryHulls[2u * hull + 1u].x); index < u32(dryHulls[2u * hull + 1u].y); index++) {
      let plane = dryHulls[index];
      // Its own outer skin is wet.
      let inside = plane.w - dot(plane.xyz, position) - 0.002;
      further = min(further, select(0.0, inside / max(dot(plane.xyz, ray.direction), 1e-9), inside > 0.0));
    }
    if further > 0.0 { return depth + further; }
  }
  return depth;
}
