// How a fire's smoke rises, for its puffs and for its shadow. `size` is the fire's, in metres, and `age` is the
// seconds since the smoke left the flames.
import package::core::maths::approach;

// The height at which smoke starts, as a multiple of the size.
const plumeStart = 0.9;

// The speed of the hot gas, in metres a second. Buoyant speeds grow with the square root of a fire's size.
fn updraughtOf(size: f32) -> f32 {
  return 2.6 * sqrt(size);
}

// The metres that smoke has climbed. It leaves the flames fast and then slows, so the wind bends the column over.
fn plumeClimb(size: f32, age: f32) -> f32 {
  return updraughtOf(size) * (0.42 * age + 0.9 * approach(age, 1.5));
}

// The seconds of wind that smoke has travelled with. It takes a moment to come up to the wind's speed.
fn plumeWindTime(age: f32) -> f32 {
  return age - 0.45 * approach(age, 0.9);
}
