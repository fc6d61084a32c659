// Procedural detail for a material's `surface`. Each octave fades out as a pixel grows past it, so nothing sparkles.
import package::core::maths::ease;
import package::core::scene::material::{
  concreteSurface, foliageSurface, fractureSurface, grasslandSurface, highlandSurface, masonrySurface, planksSurface,
  rockSurface, sandSurface, soilSurface, tilesSurface, wornPaintSurface,
};
import package::noise::noise::{billow, billowMean, perlin};
import package::surfaces::built::{concrete, fracture, planks, tiles, wornPaint};
import package::surfaces::land::land;
import package::surfaces::sand::sand;

// A point of a solid, in its own axes and in metres.
struct SurfacePoint {
  position: vec3f,
  normal: vec3f,
  // Metres that the pixel covers.
  footprint: f32,
  // The offset from the centre of a box, and its half extents. Other shapes have very large half extents.
  fromCenter: vec3f,
  halfExtents: vec3f,
  // Metres of earth that a crater has moved here.
  dug: f32,
}

struct PatternSample {
  albedo: vec3f,
  roughness: f32,
  // The gradient of the bumps' height.
  slope: vec3f,
  leafy: f32,
}

// A turn that lines the noise's lattice up with no axis and no diagonal.
const skew = mat3x3f(0.8, 0.36, -0.48, -0.6, 0.48, -0.64, 0.0, 0.8, 0.6);

fn surfacePointAt(position: vec3f, normal: vec3f, footprint: f32) -> SurfacePoint {
  return SurfacePoint(position, normal, footprint, position, vec3f(1e7), 0.0);
}

fn resolved(point: SurfacePoint, size: f32) -> f32 {
  return ease(1.0, 0.4, point.footprint / size);
}

// Noise with features `size` metres across: its value, then its gradient.
fn octave(point: SurfacePoint, size: f32) -> vec4f {
  let noise = perlin(skew * point.position / size + size);
  return vec4f(noise.x, noise.yzw * skew) * resolved(point, size);
}

fn lumps(point: SurfacePoint, size: f32) -> vec4f {
  let noise = billow(skew * point.position / size + size);
  return vec4f(noise.x - billowMean, noise.yzw * skew) * resolved(point, size);
}

fn stretched(point: SurfacePoint, upright: f32) -> SurfacePoint {
  var moved = point;
  moved.position.y /= upright;
  return moved;
}

fn patternAt(surface: u32, point: SurfacePoint, color: vec3f, roughness: f32) -> PatternSample {
  let plain = PatternSample(color, roughness, vec3f(0.0), 0.0);
  switch surface {
    case grasslandSurface, soilSurface, rockSurface, highlandSurface: { return land(surface, point, plain); }
    case concreteSurface, masonrySurface: { return concrete(point, plain, surface == masonrySurface); }
    case fractureSurface: { return fracture(point, plain); }
    case sandSurface: { return sand(point, plain); }
    case planksSurface: { return planks(point, plain); }
    case wornPaintSurface: { return wornPaint(point, plain); }
    case tilesSurface: { return tiles(point, plain); }
    case foliageSurface: { return PatternSample(color, roughness, vec3f(0.0), 1.0); }
    default: { return plain; }
  }
}
