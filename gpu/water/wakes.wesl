// Kelvin wakes, as `WakeField` in queries/water defines them, and their foam.
import package::core::maths::{ease, pi, square};
import package::water::body::{gravity, waterRows, waters};
import package::water::resolution::resolved;

// A wake has two of `waterRows`: its box's middle and axis; and that box's half extents, its amplitude and its count of
// stations. Each of those follows, in the three rows that queries/water/wakes lays out.
const rowsPerWake = 2u;
const rowsPerStation = 3u;

// As in `WakeField`.
const searchStride = 6u;

const kelvinSlope = 0.35355339;
const steepestWave = 0.22;
// Seconds in which the foam astern thins to 1/e.
const trailTime = 11.0;

struct WakeSample {
  // Its height, and that of only the waves which the sample resolves.
  heights: vec2f,
  slope: vec2f,
  // The mean square slope of the others.
  lost: f32,
  foam: f32,
}

// The hull as it passed abeam of `place`: its bow and heading; age, speed, amplitude and curvature; and beam, length,
// height and foam.
fn passageAt(place: vec2f, track: vec4f, motion: vec4f, hull: vec4f, blur: mat2x2f) -> WakeSample {
  let toSide = vec2f(-track.w, track.z);
  let abeam = dot(place - track.xy, toSide);
  let aside = abs(abeam);
  let outward = toSide * sign(abeam);
  let age = max(motion.x, 0.0);
  let astern = motion.y * age;
  let beam = hull.x;
  let gain = ease(0.2, 0.6, 1.0 - motion.w * abeam);
  var sample = WakeSample();

  let bearing = max(aside / (astern + 1e-9), 1e-3);
  if bearing < kelvinSlope {
    // The transverse waves, and the divergent.
    let root = sqrt(max(1.0 - 8.0 * bearing * bearing, 0.0));
    let longest = gravity / square(motion.y);
    let tangent = vec2f(2.0 * bearing / (1.0 + root), (1.0 + root) / (4.0 * bearing));
    let secant = sqrt(1.0 + tangent * tangent);
    let k = longest * secant * secant;
    let free = gain * motion.z * ease(kelvinSlope, 0.3, bearing) / sqrt(root + 0.2)
      * vec2f(0.4, 0.8 * sqrt(secant.y) / (1.0 + square(square(k.y / max(8.0 / beam, 3.0 * longest)))));
    let steepness = free * k / steepestWave;
    let amplitude = free * inverseSqrt(1.0 + steepness * steepness);
    let angle = longest * secant * (astern - aside * tangent) + vec2f(0.25, -0.25) * pi;
    let vectors = mat2x2f(-track.zw - outward * tangent.x, -track.zw - outward * tangent.y)
      * mat2x2f(longest * secant.x, 0.0, 0.0, longest * secant.y);
    let kept = resolved(vec4f(length(vectors[0] * blur), length(vectors[1] * blur), 0.0, 0.0)).xy;
    let crests = amplitude * cos(angle);
    sample.heights = vec2f(crests.x + crests.y, dot(crests, kept));
    sample.slope = vectors * (-amplitude * sin(angle) * kept);
    sample.lost = 0.5 * dot(amplitude * amplitude * k * k, 1.0 - kept * kept);
    // The steepest crests spill.
    sample.foam = 0.5 * ease(0.9, 2.6, steepness.y) * mix(0.3, ease(0.0, 1.0, cos(angle.y)), kept.y)
      * exp(-0.35 * age);
  }

  let along = astern / hull.y;
  let width = 0.3 * beam + 0.05 * astern;
  let across = (aside - 0.5 * beam * ease(-0.1, 0.35, along) - 0.14 * astern) / width;
  let bump = max(1.0 - across * across, 0.0);
  let ridge = gain * hull.z * square(saturate(1.0 - along / 1.5));
  let kept = resolved(vec4f(length(outward * blur) * 2.0 / width)).x;
  sample.heights += ridge * bump * bump * vec2f(1.0, kept);
  sample.slope += (outward + 0.14 * track.zw) * (-4.0 * ridge * bump * across / width * kept);

  // The bow wave falls over into two bands, and the stern churns a lane between them that widens as it thins.
  let lane = beam * (0.5 + 0.22 * sqrt(age));
  let churned = ease(1.25, 0.35, aside / lane) * ease(0.2, 1.0, along)
    * (0.55 * exp(-age / trailTime) + 0.6 * exp(-0.45 * age));
  let bands = max(bump, 0.55 * ease(0.0, -0.5, across)) * 1.05 * exp(-0.4 * along);
  sample.foam = gain * hull.w * max(sample.foam, max(churned, bands));
  return sample;
}

fn aheadOf(row: u32, place: vec2f) -> f32 {
  return dot(place - waterRows[row].xy, waterRows[row].zw);
}

// `still` is the depth of the water.
fn wakesAt(body: u32, place: vec2f, still: f32, blur: mat2x2f) -> WakeSample {
  var sum = WakeSample();
  for (var first = waters[body].wakeRows.x; first < waters[body].wakeRows.y;) {
    let box = waterRows[first];
    let size = waterRows[first + 1u];
    var row = first + rowsPerWake;
    first = row + rowsPerStation * u32(size.w);
    let away = place - box.xy;
    if any(abs(vec2f(dot(away, box.zw), away.y * box.z - away.x * box.w)) > size.xy) { continue; }
    let gain = ease(0.0, size.z + 1e-9, still);
    let last = first - rowsPerStation;
    var before = aheadOf(row, place);
    var fineUntil = row;
    while row < last {
      // The search is a loop of its own, so that neighbouring pixels reach the costly part together.
      var share = -1.0;
      while row < last && share < 0.0 {
        let next = min(row + select(searchStride, 1u, row < fineUntil) * rowsPerStation, last);
        let ahead = aheadOf(next, place);
        let passes = before >= 0.0 && ahead < 0.0;
        if passes && next > row + rowsPerStation {
          fineUntil = next;
          continue;
        }
        if passes { share = before / (before - ahead); }
        before = ahead;
        row = next;
      }
      if share < 0.0 { break; }
      let older = row - rowsPerStation;
      let one = passageAt(
        place,
        mix(waterRows[older], waterRows[older + 3u], share),
        mix(waterRows[older + 1u], waterRows[older + 4u], share),
        mix(waterRows[older + 2u], waterRows[older + 5u], share),
        blur,
      );
      sum = WakeSample(
        sum.heights + gain * one.heights,
        sum.slope + gain * one.slope,
        sum.lost + one.lost,
        max(sum.foam, one.foam),
      );
    }
  }
  return sum;
}
