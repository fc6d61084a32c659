// The groups of values that are needed together, as values.wesl describes.
import package::particles::sources::layers;
import package::queries::effects::kernel::values::{
  Traits, accelerationChannel, attractionChannel, chanceChannel, colorChannel, curlChannel, distanceChannel,
  distortionChannel, dragChannel, emissionChannel, erosionChannel, flickerChannel, frameChannel, frictionChannel,
  gravityChannel, heatChannel, lengthChannel, lifetimeChannel, noiseChannel, numberIf, opacityChannel, orbitChannel,
  positionChannel, proportionsChannel, rateChannel, restitutionChannel, rotationChannel, sizeChannel, speedChannel,
  speedLimitChannel, spinChannel, stretchChannel, thicknessChannel, valueIn, vectorIf, velocityChannel,
};

// At its birth. `size`, `spin` and `orbit` are without their curves, and `rateShare` thins the layer's greatest rate.
struct StartValues {
  lifetime: f32,
  chance: f32,
  rateShare: f32,
  restitution: f32,
  friction: f32,
  rotation: f32,
  size: f32,
  spin: f32,
  orbit: f32,
  position: vec3f,
  distance: f32,
  velocity: vec3f,
  speed: f32,
}

fn startValuesOf(traits: Traits) -> StartValues {
  let layer = traits.layer;
  var own = StartValues(
    layers[layer].lifetime, layers[layer].chance, layers[layer].rateShare, layers[layer].restitution,
    layers[layer].friction, layers[layer].rotation, layers[layer].size, layers[layer].spin, layers[layer].orbit,
    layers[layer].position, layers[layer].distance, layers[layer].velocity, layers[layer].speed,
  );
  let list = layers[layer].startList;
  for (var index = 0u; index < list.y; index++) {
    let value = valueIn(traits, list, index, 0.0);
    own.lifetime = numberIf(value, lifetimeChannel, own.lifetime);
    own.chance = numberIf(value, chanceChannel, own.chance);
    own.rateShare = numberIf(value, rateChannel, own.rateShare);
    own.restitution = numberIf(value, restitutionChannel, own.restitution);
    own.friction = numberIf(value, frictionChannel, own.friction);
    own.rotation = numberIf(value, rotationChannel, own.rotation);
    own.size = numberIf(value, sizeChannel, own.size);
    own.spin = numberIf(value, spinChannel, own.spin);
    own.orbit = numberIf(value, orbitChannel, own.orbit);
    own.position = vectorIf(value, positionChannel, own.position);
    own.distance = numberIf(value, distanceChannel, own.distance);
    own.velocity = vectorIf(value, velocityChannel, own.velocity);
    own.speed = numberIf(value, speedChannel, own.speed);
  }
  return own;
}

// Over one step of its flight: the first two at the end of that, and the others in its middle.
struct StepValues {
  velocity: vec3f,
  speed: f32,
  drag: f32,
  speedLimit: f32,
}

fn stepValuesOf(traits: Traits, middle: f32, end: f32) -> StepValues {
  let layer = traits.layer;
  var own = StepValues(
    layers[layer].velocity, layers[layer].speed, layers[layer].drag, layers[layer].speedLimit,
  );
  let list = layers[layer].stepList;
  for (var index = 0u; index < list.y; index++) {
    let value = valueIn(traits, list, index, select(middle, end, index < layers[layer].givenCount));
    own.velocity = vectorIf(value, velocityChannel, own.velocity);
    own.speed = numberIf(value, speedChannel, own.speed);
    own.drag = numberIf(value, dragChannel, own.drag);
    own.speedLimit = numberIf(value, speedLimitChannel, own.speedLimit);
  }
  return own;
}

struct PushValues {
  acceleration: vec3f,
  gravity: f32,
  curl: f32,
  attraction: f32,
}

fn pushValuesOf(traits: Traits, life: f32) -> PushValues {
  let layer = traits.layer;
  var own = PushValues(
    layers[layer].acceleration, layers[layer].gravity, layers[layer].curl, layers[layer].attraction,
  );
  let list = layers[layer].pushList;
  for (var index = 0u; index < list.y; index++) {
    let value = valueIn(traits, list, index, life);
    own.acceleration = vectorIf(value, accelerationChannel, own.acceleration);
    own.gravity = numberIf(value, gravityChannel, own.gravity);
    own.curl = numberIf(value, curlChannel, own.curl);
    own.attraction = numberIf(value, attractionChannel, own.attraction);
  }
  return own;
}

struct OffsetValues {
  position: vec3f,
  distance: f32,
  noise: f32,
}

fn offsetValuesOf(traits: Traits, life: f32) -> OffsetValues {
  let layer = traits.layer;
  var own = OffsetValues(
    layers[layer].position, layers[layer].distance, layers[layer].noise,
  );
  let list = layers[layer].offsetList;
  for (var index = 0u; index < list.y; index++) {
    let value = valueIn(traits, list, index, life);
    own.position = vectorIf(value, positionChannel, own.position);
    own.distance = numberIf(value, distanceChannel, own.distance);
    own.noise = numberIf(value, noiseChannel, own.noise);
  }
  return own;
}

struct LookValues {
  size: f32,
  color: vec3f,
  opacity: f32,
  emission: vec3f,
  heat: f32,
  erosion: f32,
  flicker: f32,
  stretch: f32,
  length: f32,
  proportions: vec3f,
  thickness: f32,
  distortion: f32,
  frame: f32,
}

fn lookValuesOf(traits: Traits, life: f32) -> LookValues {
  let layer = traits.layer;
  var own = LookValues(
    layers[layer].size, layers[layer].color, layers[layer].opacity, layers[layer].emission, layers[layer].heat,
    layers[layer].erosion, layers[layer].flicker, layers[layer].stretch, layers[layer].length,
    layers[layer].proportions, layers[layer].thickness, layers[layer].distortion, layers[layer].frame,
  );
  let list = layers[layer].lookList;
  for (var index = 0u; index < list.y; index++) {
    let value = valueIn(traits, list, index, life);
    own.size = numberIf(value, sizeChannel, own.size);
    own.color = vectorIf(value, colorChannel, own.color);
    own.opacity = numberIf(value, opacityChannel, own.opacity);
    own.emission = vectorIf(value, emissionChannel, own.emission);
    own.heat = numberIf(value, heatChannel, own.heat);
    own.erosion = numberIf(value, erosionChannel, own.erosion);
    own.flicker = numberIf(value, flickerChannel, own.flicker);
    own.stretch = numberIf(value, stretchChannel, own.stretch);
    own.length = numberIf(value, lengthChannel, own.length);
    own.proportions = vectorIf(value, proportionsChannel, own.proportions);
    own.thickness = numberIf(value, thicknessChannel, own.thickness);
    own.distortion = numberIf(value, distortionChannel, own.distortion);
    own.frame = numberIf(value, frameChannel, own.frame);
  }
  return own;
}
