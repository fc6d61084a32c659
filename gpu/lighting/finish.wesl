// What KHR_materials_specular, _ior, _transmission and _clearcoat add to the surface at each pixel of one rectangle.
// Optional: with none in view, the rectangle is empty.
import package::core::maths::{packDirection, unpackDirection};
import package::surfaces::surface::Surface;

// All zeros leave a surface as it is.
struct Finish {
  reflectanceShift: vec3f,
  // The share of its specular reflection that it loses.
  dullness: f32,
  coatNormal: vec3f,
  coat: f32,
  coatRoughness: f32,
  transmission: f32,
}

struct FinishArea {
  corner: vec2u,
  size: vec2u,
}

var<uniform> finishArea: FinishArea;
var<storage> finishes: array<vec4u>;

fn packFinish(finish: Finish) -> vec4u {
  return vec4u(
    pack2x16float(finish.reflectanceShift.rg),
    pack2x16float(vec2f(finish.reflectanceShift.b, finish.dullness)),
    packDirection(finish.coatNormal),
    pack4x8unorm(vec4f(finish.coat, finish.coatRoughness, finish.transmission, 0.0)),
  );
}

fn finishAt(pixel: vec2u) -> Finish {
  let place = pixel - finishArea.corner;
  if any(place >= finishArea.size) { return Finish(); }
  let bits = finishes[place.y * finishArea.size.x + place.x];
  let reflection = vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y));
  let shares = unpack4x8unorm(bits.w);
  return Finish(reflection.rgb, reflection.a, unpackDirection(bits.z), shares.x, shares.y, shares.z);
}

fn withFinish(bare: Surface, finish: Finish) -> Surface {
  var surface = bare;
  surface.reflectanceShift = finish.reflectanceShift;
  surface.specular *= 1.0 - finish.dullness;
  surface.transmission = finish.transmission;
  return surface;
}

// The coat is black glass.
fn coatOf(surface: Surface, finish: Finish) -> Surface {
  var coat = Surface();
  coat.opacity = surface.opacity;
  coat.normal = finish.coatNormal;
  coat.facing = surface.facing;
  coat.roughness = finish.coatRoughness;
  coat.specular = 1.0;
  return coat;
}

fn schlickWeight(normal: vec3f, eye: vec3f) -> f32 {
  return pow(clamp(1.0 - abs(dot(normal, eye)), 1e-6, 1.0), 5.0);
}

// The share of a surface's own light that its coat lets out.
fn pastCoat(finish: Finish, eye: vec3f) -> f32 {
  if finish.coat == 0.0 { return 1.0; }
  return 1.0 - finish.coat * mix(0.04, 1.0, schlickWeight(finish.coatNormal, eye));
}

// The share of what is behind a thin surface that shows through it.
fn transmittanceOf(surface: Surface, finish: Finish, eye: vec3f) -> vec3f {
  if finish.transmission == 0.0 { return vec3f(0.0); }
  let faceOn = 0.04 + finish.reflectanceShift;
  let grazing = schlickWeight(surface.normal, eye) * (1.0 - surface.roughness);
  let mirrored = mix(max(faceOn.r, max(faceOn.g, faceOn.b)), 1.0, grazing) * surface.specular * (1.0 - finish.dullness);
  return surface.albedo * finish.transmission * (1.0 - surface.metallic) * (1.0 - mirrored) * pastCoat(finish, eye);
}
