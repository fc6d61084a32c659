// The shape of flames. A smooth field says how much fuel is left at a point, rising eddies stir it, and it burns in a
// sheet where the sum passes through zero. Eddies stretch as they speed up, and so tear tongues from the tips.
import package::char::burns::{burnAt, flareOf};
import package::core::maths::{ease, pi, square};
import package::ground::terrains::heightOver;
import package::noise::noise::perlin;

// A box of flames: those of one fire, or of one block of burning ground. Lengths are in metres.
struct Flame {
  // The box, from the camera.
  low: vec3f,
  stride: f32,
  high: vec3f,
  // That which it is put in order by.
  depth: f32,
  // What burns is a box with these axes, whose upright edges are rounded by `rounding.x` and all by `rounding.y`.
  axes: mat3x3f,
  center: vec3f,
  // Half its height in the world.
  top: f32,
  halfExtents: vec3f,
  // Across its largest eddies.
  eddy: f32,
  rounding: vec2f,
  // How far it is blown along X and Z for each metre that it rises.
  lean: vec2f,
  // It burns within `spread` of `origin`, which is along its own axes.
  origin: vec3f,
  spread: f32,
  hue: vec3f,
  heat: f32,
  // Where it is in the noise, and how far that has risen, in cells.
  grain: vec3f,
  clock: f32,
  height: f32,
  strength: f32,
  // Which of the burnt grounds it is on, from 1; or 0.
  ground: u32,
  // The first of the planes that it stays in front of, and the one after the last.
  planes: vec2u,
}

// The field before it is stirred.
struct Supply {
  // 1 in the heart, 0 at the mean edge.
  fuel: f32,
  // The share of the flames' height that it has risen.
  rise: f32,
  // Where the noise is read, in eddies from the foot of the flames.
  place: vec3f,
}

// Eddies cannot bring fuel to where there is less than the first. The air is hot down to the second.
const leastFuel = -0.46;
const leastHotAir = -0.62;
// The clock wraps at this. Each octave then has moved by a whole number of its periods.
const clockPeriod = 64.0;

fn nearestOn(flame: Flame, point: vec3f) -> vec3f {
  let core = flame.halfExtents - flame.rounding.y - vec3f(flame.rounding.x, 0.0, flame.rounding.x);
  var nearest = clamp(point, -abs(core), abs(core));
  let aside = (point - nearest) * vec3f(1.0, 0.0, 1.0);
  nearest += aside * saturate(flame.rounding.x / (length(aside) + 1e-9));
  return nearest + (point - nearest) * saturate(flame.rounding.y / (distance(point, nearest) + 1e-9));
}

// Flames hug the sides of what burns, thicken as they climb, and meet in a plume over it.
fn supplyOfThing(flame: Flame, position: vec3f) -> Supply {
  var offset = position - flame.center;
  let above = max(offset.y - flame.top, 0.0);
  // The plume snakes, and puffs climb it.
  let phases = vec3f(2.3, 1.7, 3.9) * above / flame.height
    - flame.clock * vec3f(0.625, 0.5, 1.125) * (2.0 * pi) + flame.grain;
  let waves = sin(phases + 0.9 * sin(0.5 * phases.yzx));
  // It bends over gradually, and its eddies are sheared by less than it is.
  let blown = vec3f(flame.lean.x, 0.0, flame.lean.y) * above * above / (above + 0.25 * flame.height);
  offset -= blown + 0.07 * vec3f(waves.x, 0.0, waves.y) * above;
  let up = vec3f(flame.axes[0].y, flame.axes[1].y, flame.axes[2].y);
  let point = offset * flame.axes;
  let source = nearestOn(flame, point - up * max(dot(point - nearestOn(flame, point), up), 0.0));
  let lift = max(dot(point - source, up), 0.0);
  let aside = distance(point - up * lift, source);
  let outward = source / flame.halfExtents;
  let middle = saturate(1.0 - dot(outward, outward) + square(dot(outward, up)));
  let climbed = saturate((dot(source, up) + flame.top) / min(2.0 * flame.top, 2.0 * flame.eddy));
  let rise = lift / flame.height;
  let unlit = max(distance(source, flame.origin) - flame.spread, 0.0) / flame.eddy;
  let fuel = mix(-0.1, 0.14, climbed) + 0.42 * middle * ease(-0.15, 0.2, rise) - 0.72 * rise
    + 0.13 * waves.z * saturate(3.0 * above / flame.height)
    - aside / flame.eddy * mix(2.6, 1.5, climbed) - 2.5 * unlit - 0.75 * square(1.0 - flame.strength);
  return Supply(fuel, rise, (offset + 0.45 * blown + vec3f(0.0, flame.top, 0.0)) / flame.eddy);
}

// Ground flares up as the front passes, and then burns low in patches.
fn supplyOfGround(flame: Flame, position: vec3f) -> Supply {
  let lift = heightOver(flame.ground - 1u, position);
  let foot = position - vec3f(flame.lean.x, 1.0, flame.lean.y) * min(lift, 2.0 * flame.height);
  var flare = flareOf(burnAt(flame.ground - 1u, foot));
  let rise = max(lift, 0.0) / flame.height;
  let stem = mix(foot, position, 0.4) - flame.center;
  let place = vec3f(stem.x, max(lift, 0.0), stem.z) / flame.eddy;
  // Fuel lies in clumps.
  if flare <= 0.0 { return Supply(leastHotAir, rise, place); }
  flare *= mix(0.5 * flare * flare, 1.0, ease(-0.45, 0.6, perlin(vec3f(0.5 * place.xz, flame.clock / 8.0)).x));
  // Low flames have less fuel only higher up, so that they keep to the ground.
  let fuel = pow(flare + 1e-6, 0.6) * saturate(1.0 - 0.75 * rise / (flare + 1e-6));
  return Supply(leastHotAir + fuel, rise, place);
}

fn supplyAt(flame: Flame, position: vec3f) -> Supply {
  if flame.ground != 0u { return supplyOfGround(flame, position); }
  return supplyOfThing(flame, position);
}

// The fuel once it is stirred, and how much hotter than usual it burns.
// `detail` is the pixels across an eddy; octaves that would twinkle are left out.
fn stirred(flame: Flame, supply: Supply, detail: f32) -> vec2f {
  let height = max(supply.place.y, 0.0);
  let cell = vec3f(supply.place.x, 0.9 * sqrt(height + 0.5) + 0.16 * height, supply.place.z) + flame.grain;
  let sway = perlin(cell * vec3f(1.3, 2.0, 1.3) - flame.clock * vec3f(0.125, 2.0, 0.0));
  let curl = vec3f(sway.z + sway.w, 0.8 * sway.y, sway.y - sway.z) * mix(0.05, 0.13, saturate(2.0 * supply.rise));
  let licks = perlin((cell + curl) * vec3f(3.7, 3.4, 3.7) - flame.clock * vec3f(0.0, 3.875, 0.375));
  var turbulence = 0.5 * sway.x + 0.75 * licks.x;
  var warmth = -sway.x;
  if detail > 14.0 {
    let torn = cell + 1.3 * curl + 0.028 * licks.wyz;
    let shreds = perlin(torn * vec3f(9.0, 6.5, 9.0) - flame.clock * vec3f(0.625, 8.0, 0.0));
    turbulence += 0.36 * shreds.x * ease(14.0, 30.0, detail);
    warmth += shreds.x * ease(14.0, 30.0, detail);
    if detail > 70.0 {
      let threads = perlin((torn + 0.012 * shreds.zwy) * vec3f(23.0, 11.0, 23.0) - flame.clock * vec3f(0.0, 15.0, 1.0));
      turbulence += 0.11 * threads.x * ease(70.0, 140.0, detail);
    }
  }
  return vec2f(supply.fuel + turbulence - 0.85 * square(saturate((supply.fuel + 0.15) / (leastFuel + 0.15))), warmth);
}
