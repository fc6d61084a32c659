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

@group(0) @binding(0) var veil: texture_2d<u32>;

@fragment
fn glass(corner: Corner) -> @location(0) vec4f {
  return vec4f(veiled(veil, corner.clip.xyz, corner.radiance.rgb, 1.0), 0.5);
}
