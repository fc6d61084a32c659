// From radiance to display bytes: bloom, exposure, a tone map, and a fixed dither against banding.
import package::core::maths::{bayer, srgbFromLinear};
import package::core::radiance::radianceAt;
import package::post::blur::around;

struct ToneMapping {
  exposure: f32,
  bloom: f32,
  curve: u32,
}

const acesCurve = 0u;
const agxCurve = 1u;
const neutralCurve = 2u;
const noneCurve = 3u;

var<uniform> toneMapping: ToneMapping;
var glow: texture_2d<f32>;
var pictureOut: texture_storage_2d<rgba8unorm, write>;

// Stephen Hill's fit of the ACES reference and output transforms. The gain keeps mid grey where the others put it.
fn aces(radiance: vec3f) -> vec3f {
  let wide = mat3x3f(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777) * radiance * 1.6;
  let curved = (wide * (wide + 0.0245786) - 0.000090537) / (wide * (0.983729 * wide + 0.432951) + 0.238081);
  return mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602) * curved;
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve.
fn agx(radiance: vec3f) -> vec3f {
  let inset = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143)
    * radiance;
  let x = saturate((log2(max(inset, vec3f(1e-10))) + 12.47393) / 16.5);
  let curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  let outset = mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.09903, -0.098961, 1.151074)
    * curved;
  return pow(max(outset, vec3f(1e-6)), vec3f(2.2));
}

// Khronos PBR Neutral, which leaves colours alone until they near white.
fn neutral(radiance: vec3f) -> vec3f {
  let knee = 0.76;
  let least = min(radiance.r, min(radiance.g, radiance.b));
  let color = radiance - select(0.04, least - 6.25 * least * least, least < 0.08);
  let peak = max(color.r, max(color.g, color.b));
  if peak < knee { return color; }
  let pressed = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  return mix(vec3f(pressed), color * pressed / peak, 1.0 / (0.15 * (peak - pressed) + 1.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
  let size = textureDimensions(pictureOut);
  if any(pixel.xy >= size) { return; }
  var color = radianceAt(pixel.xy);
  if toneMapping.bloom > 0.0 {
    color = mix(color, around(glow, (vec2f(pixel.xy) + 0.5) / vec2f(size), 0.6).rgb, toneMapping.bloom);
  }
  color = min(color * toneMapping.exposure, vec3f(1e6));
  switch toneMapping.curve {
    case acesCurve: { color = aces(color); }
    case agxCurve: { color = agx(color); }
    case neutralCurve: { color = neutral(color); }
    default: {}
  }
  textureStore(pictureOut, pixel.xy, vec4f(srgbFromLinear(saturate(color)) + (bayer(pixel.xy) - 0.5) / 256.0, 1.0));
}
