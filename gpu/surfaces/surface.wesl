// What is known of the surface at a pixel before it is lit, and how that is stored between passes.
import package::core::maths::{packDirection, unpackDirection};

struct Surface {
  albedo: vec3f,
  opacity: f32,
  normal: vec3f,
  // The normal of the triangle itself, on the side that is seen.
  facing: vec3f,
  emissive: vec3f,
  occlusion: f32,
  roughness: f32,
  metallic: f32,
  specular: f32,
  id: u32,
  // How much of it is leaves, which let light through.
  leafy: f32,
  // A finish sets these two, which are not stored. Of what is not metal: how far its face-on reflectance is from the
  // usual 4%, and the share of its diffuse light that goes through it instead.
  reflectanceShift: vec3f,
  transmission: f32,
}

var surfaceFirst: texture_2d<u32>;
var surfaceSecond: texture_2d<u32>;

fn packFirst(surface: Surface) -> vec4u {
  let colors = vec2u(pack2x16unorm(surface.albedo.rg), pack2x16unorm(vec2f(surface.albedo.b, surface.opacity)));
  return vec4u(colors, packDirection(surface.normal), packDirection(surface.facing));
}

fn packSecond(surface: Surface) -> vec4u {
  let finish = pack4x8unorm(vec4f(surface.occlusion, surface.metallic, surface.specular, surface.leafy));
  return vec4u(
    pack2x16float(surface.emissive.rg),
    pack2x16float(vec2f(surface.emissive.b, surface.roughness)),
    finish,
    surface.id,
  );
}

fn surfaceAt(pixel: vec2u) -> Surface {
  let first = textureLoad(surfaceFirst, pixel, 0);
  let second = textureLoad(surfaceSecond, pixel, 0);
  let color = vec4f(unpack2x16unorm(first.x), unpack2x16unorm(first.y));
  let glow = vec4f(unpack2x16float(second.x), unpack2x16float(second.y));
  let finish = unpack4x8unorm(second.z);
  return Surface(
    color.rgb,
    color.a,
    unpackDirection(first.z),
    unpackDirection(first.w),
    glow.rgb,
    finish.x,
    glow.a,
    finish.y,
    finish.z,
    second.w,
    finish.w,
    vec3f(0.0),
    0.0,
  );
}

fn faceOnReflectance(surface: Surface) -> vec3f {
  return mix((0.04 + surface.reflectanceShift) * surface.specular, surface.albedo, surface.metallic);
}

fn grazingReflectance(surface: Surface) -> f32 {
  return mix(surface.specular, 1.0, surface.metallic);
}
