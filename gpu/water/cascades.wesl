// The short waves of a sea, read from the tiles that spectra.wesl makes. They tilt the light, and do not move the
// surface.
// Optional: the map is read only for a sea.
import package::core::maths::{ease, square};
import package::core::samplers::repeatSampler;
import package::noise::noise::perlin;
import package::water::body::{cascadeCount, waters};
import package::water::ripples::{cellAt, gustPattern, sharpness, spanOf};

// A layer for each cascade: slope along and across the wind, and compression.
var cascadeMap: texture_3d<f32>;

// The middle of a cascade's band has this many half wavelengths in a tile.
const cellsInTile = 32.0;

// Slope along X and Z, and the mean square slope that was left out.
fn cascadesAt(body: u32, place: vec2f, blur: mat2x2f) -> vec3f {
  let wind = normalize(waters[body].wind);
  let axes = mat2x2f(wind, vec2f(-wind.y, wind.x));
  let pixel = sqrt(dot(blur[0], blur[0]) + dot(blur[1], blur[1]));
  let gust = perlin(cellAt(body, gustPattern, place)).x * sharpness(spanOf(body, gustPattern, blur));
  var found = vec3f(0.0);
  var crowding = 0.0;
  for (var index = 0u; index < cascadeCount; index++) {
    let cascade = waters[body].cascades[index];
    let gain = 1.0 + 0.14 * f32(index) * gust;
    let kept = sharpness(pixel * cascade.z * cellsInTile);
    found.z += square(cascade.w * gain) * (1.0 - kept * kept);
    if kept * cascade.w == 0.0 { continue; }
    // Noise chooses among shifted copies of the tile, and blends two without loss of contrast, so nothing repeats.
    let choice = 3.0 * perlin(cellAt(body, index, place)).x;
    let share = ease(0.25, 0.75, fract(choice));
    let shift = vec2f(0.382, 0.245);
    let spot = place * axes * cascade.z + cascade.xy + floor(choice) * shift;
    let layer = (f32(waters[body].firstCascade + index) + 0.5) / f32(textureDimensions(cascadeMap).z);
    let waves = kept * gain * (
      sqrt(1.0 - share) * textureSampleLevel(cascadeMap, repeatSampler, vec3f(spot, layer), 0.0).xyz
        + sqrt(share) * textureSampleLevel(cascadeMap, repeatSampler, vec3f(spot + shift, layer), 0.0).xyz
    );
    // Crests are sharper than troughs, and shorter waves gather on them.
    crowding = 0.6 * crowding + waves.z;
    found += vec3f(axes * waves.xy / max(1.0 - 2.2 * crowding, 0.45), 0.0);
  }
  return found;
}
