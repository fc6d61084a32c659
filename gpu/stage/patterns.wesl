// Procedural detail for a material's `surface`. Each octave fades out as a pixel grows past it, so nothing sparkles.
import package::common::maths::ease;
import package::noise::noise::{billow, swell};
import package::stage::built::{concrete, planks, tiles, wornPaint};
import package::stage::land::land;

// A point of a solid, in its own axes and in metres.
struct Spot {
  position: vec3f,
  normal: vec3f,
  // Metres that the pixel covers.
  footprint: f32,
  // From the centre of a box, and its half extents; for other shapes these are very large.
  fromCenter: vec3f,
  halfExtents: vec3f,
  // Metres of earth that a crater has moved here.
  dug: f32,
}

struct Finish {
  albedo: vec3f,
  roughness: f32,
  // The gradient of the bumps' height.
  slope: vec3f,
  leafy: f32,
}

// These count through the choices of the material component.
const grasslandSurface = 1u;
const soilSurface = 2u;
const rockSurface = 3u;
const concreteSurface = 4u;
const planksSurface = 5u;
const wornPaintSurface = 6u;
const tilesSurface = 7u;
const masonrySurface = 8u;
const foliageSurface = 9u;
const highlandSurface = 10u;

// A turn that lines the noise's lattice up with no axis and no diagonal.
const skew = mat3x3f(0.8, 0.36, -0.48, -0.6, 0.48, -0.64, 0.0, 0.8, 0.6);

fn spotAt(position: vec3f, normal: vec3f, footprint: f32) -> Spot {
  return Spot(position, normal, footprint, position, vec3f(1e7), 0.0);
}

fn resolved(spot: Spot, size: f32) -> f32 {
  return ease(1.0, 0.4, spot.footprint / size);
}

// Noise with features `size` metres across: its value, then its gradient.
fn octave(spot: Spot, size: f32) -> vec4f {
  let noise = swell(skew * spot.position / size + size);
  return vec4f(noise.x, noise.yzw * skew) * resolved(spot, size);
}

fn lumps(spot: Spot, size: f32) -> vec4f {
  let noise = billow(skew * spot.position / size + size);
  return vec4f(noise.x - 0.65, noise.yzw * skew) * resolved(spot, size);
}

fn stretched(spot: Spot, upright: f32) -> Spot {
  var moved = spot;
  moved.position.y /= upright;
  return moved;
}

fn finishOf(surface: u32, spot: Spot, color: vec3f, roughness: f32) -> Finish {
  let plain = Finish(color, roughness, vec3f(0.0), 0.0);
  switch surface {
    case grasslandSurface, soilSurface, rockSurface, highlandSurface: { return land(surface, spot, plain); }
    case concreteSurface, masonrySurface: { return concrete(spot, plain, surface == masonrySurface); }
    case planksSurface: { return planks(spot, plain); }
    case wornPaintSurface: { return wornPaint(spot, plain); }
    case tilesSurface: { return tiles(spot, plain); }
    case foliageSurface: { return Finish(color, roughness, vec3f(0.0), 1.0); }
    default: { return plain; }
  }
}
