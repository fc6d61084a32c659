// The least of renderers: triangles of one radiance each.
struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) radiance: vec4f,
}

@vertex
fn place(@location(0) clip: vec4f, @location(1) radiance: vec4f) -> Corner {
  return Corner(clip, radiance);
}

@fragment
fn fill(corner: Corner) -> @location(0) vec4f {
  return corner.radiance;
}
