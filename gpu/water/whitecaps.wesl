// Whitecaps and their trails, with no history. A crest breaks where a sea's steeper waves compress it past a threshold.
// That is worked out for now and for the last few of a row of fixed times, and each leaves foam that fades with its
// age.
import package::core::maths::ease;
import package::noise::noise::perlin;
import package::water::body::{rowsPerFourBreakers, waters};
import package::water::ripples::{cellAt, patchPattern, sharpness, spanOf, streakPattern};

const pastTimes = 12u;

// The phases of four breakers, some lags before the last of the fixed times. Their five rows are the wavevector along X
// and Z, the phase under the camera at that time, the part in the compression, and the radians in a lag.
fn breakerPhases(body: u32, row: u32, place: vec2f, lags: f32) -> vec4f {
  return waters[body].breakers[row] * place.x + waters[body].breakers[row + 1u] * place.y
    + waters[body].breakers[row + 2u] + lags * waters[body].breakers[row + 4u];
}

// The compression at which a crest breaks. It varies from place to place, which makes each cap ragged and unlike the
// rest.
fn thresholdAt(body: u32, place: vec2f, span: f32) -> f32 {
  let cell = cellAt(body, patchPattern, place);
  let ragged = perlin(cell);
  return waters[body].whitecapThreshold + 0.8 * perlin(0.125 * cell).x + 0.6 * ragged.x * sharpness(span)
    + 0.45 * perlin(4.0 * cell + 0.3 * ragged.yzw).x * sharpness(4.0 * span);
}

// By how many standard deviations the crest at a place was past breaking, some seconds ago.
fn breakingAt(body: u32, place: vec2f, age: f32) -> f32 {
  let lags = age / waters[body].lag - waters[body].sinceLag;
  var compression = 0.0;
  for (var row = 0u; row < waters[body].breakerRows; row += rowsPerFourBreakers) {
    compression += dot(waters[body].breakers[row + 3u], cos(breakerPhases(body, row, place, lags)));
  }
  return compression - thresholdAt(body, place, 0.0);
}

// The amount of foam; and the share that is white with caps that are too small for the pixel.
fn whitecapsAt(body: u32, place: vec2f, blur: mat2x2f) -> vec2f {
  let cover = waters[body].whitecapCover;
  if cover < 1e-5 { return vec2f(0.0); }
  let span = spanOf(body, patchPattern, blur);
  let kept = sharpness(0.3 * span);
  if kept == 0.0 { return vec2f(0.0, cover); }
  let since = waters[body].sinceLag;
  var now = 0.0;
  var past = array<f32, pastTimes>();
  for (var row = 0u; row < waters[body].breakerRows; row += rowsPerFourBreakers) {
    let phases = breakerPhases(body, row, place, 0.0);
    let weights = waters[body].breakers[row + 3u];
    let step = waters[body].breakers[row + 4u];
    now += dot(weights, cos(phases - since * step));
    // Chebyshev's recurrence gives each earlier cosine from the two after it.
    let doubled = 2.0 * cos(step);
    var later = weights * cos(phases - step);
    var waves = weights * cos(phases);
    for (var index = 0u; index < pastTimes; index++) {
      past[index] += waves.x + waves.y + waves.z + waves.w;
      let earlier = doubled * waves - later;
      later = waves;
      waves = earlier;
    }
  }
  let threshold = thresholdAt(body, place, span);
  // Old foam is torn along the wind.
  let streak = cellAt(body, streakPattern, place);
  let streakSpan = spanOf(body, streakPattern, blur);
  let wear = 1.0 + 0.6 * perlin(4.0 * streak).x * sharpness(4.0 * streakSpan);
  var amount = 1.4 * ease(-0.5, 0.6, now - threshold);
  for (var index = 0u; index < pastTimes; index++) {
    let age = (f32(index) + since) / f32(pastTimes);
    // Foam spreads as it thins.
    let left = (0.8 * exp(-14.0 * age) + 0.62 * wear) * ease(1.0, 0.2, age);
    amount = max(amount, left * ease(-0.5 - 0.7 * age, 0.6, past[index] - threshold));
  }
  // A gale draws old foam out into lines along the wind.
  let lines = ease(0.16, 0.0, abs(perlin(streak).x)) * ease(-0.3, 0.4, perlin(0.25 * streak).x);
  let streaks = 0.42 * ease(0.02, 0.14, cover) * mix(0.25, lines, sharpness(4.0 * streakSpan));
  return vec2f(max(amount, streaks) * kept, cover * (1.0 - kept));
}
