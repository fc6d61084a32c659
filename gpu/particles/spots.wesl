// Where on a sprite a pixel falls, for each form of sprite.
import package::core::maths::{pi, unpackDirection};
import package::core::view::{rayThrough, view};
import package::particles::look::looks;
import package::effects::screen::{depthAlong, nearDepth};
import package::particles::table::effectTable;
import package::particles::sprite::{
  Sprite, billboardForm, formOf, quadForm, ringSectors, sectorForm, segmentForm, shortestAxis, triangleForm,
  unsortedSprites,
};

struct Spot {
  // 0 if the pixel misses the sprite.
  depth: f32,
  // Pixels in the unit of `place`.
  radius: f32,
  // From the nearest point of its axis or its middle, with y down. A round pattern fills the unit disc.
  place: vec2f,
  uv: vec2f,
  // Where its noise is read.
  cell: vec3f,
  // Across its axis, and along that from the tail; and the axis's length. All are in radii.
  lengthwise: vec2f,
  slender: f32,
  // The share of the way from its tail to its head.
  along: f32,
  // From the axes of `place` to those of the screen.
  turn: mat2x2f,
  // In the world. It is zero for what is lit as a ball.
  normal: vec3f,
  tint: vec3f,
}

// A ribbon has a flame or a jet of this many radii spread over its whole length.
const ribbonSlender = 6.0;

fn roundSpot(place: vec2f, depth: f32, radius: f32) -> Spot {
  let upright = mat2x2f(1.0, 0.0, 0.0, 1.0);
  let lengthwise = vec2f(place.x, -place.y);
  return Spot(
    depth, radius, place, 0.5 + 0.5 * place, vec3f(place, 0.0), lengthwise, 0.0, 1.0, upright, vec3f(0.0), vec3f(1.0),
  );
}

fn spotOnCapsule(sprite: Sprite, pixel: vec2f) -> Spot {
  let form = formOf(sprite);
  let ends = sprite.first;
  let sizes = sprite.second;
  let third = sprite.third;
  let axis = ends.zw - ends.xy;
  let offset = pixel - ends.xy;
  if form == billboardForm {
    var spot = roundSpot(mat2x2f(third.xy, third.zw) * offset / sizes.x, sizes.z, sizes.x);
    if any(abs(spot.place) >= vec2f(1.0)) { return Spot(); }
    spot.turn = mat2x2f(normalize(third.xz), normalize(third.yw));
    return spot;
  }
  let span = length(axis);
  var heading = select(vec2f(0.0, -1.0), axis / span, span > shortestAxis);
  if form == segmentForm && span <= shortestAxis {
    heading = select(third.xy, third.zw, all(third.xy == vec2f(0.0)));
    if all(heading == vec2f(0.0)) { return Spot(); }
  }
  let side = vec2f(-heading.y, heading.x);
  var along = saturate(dot(offset, heading) / max(span, 1e-3));
  var nearest = offset - axis * along;
  if form == segmentForm {
    // Neighbours share the line that halves the angle between them, so a ribbon has no gap and no overlap.
    let hasJoint = vec2<bool>(any(third.xy != vec2f(0.0)), any(third.zw != vec2f(0.0)));
    let inside = vec2f(
      dot(offset, select(heading, third.xy, hasJoint.x)),
      dot(ends.zw - pixel, select(heading, third.zw, hasJoint.y)),
    );
    if any(hasJoint & vec2<bool>(inside.x < 0.0, inside.y <= 0.0)) { return Spot(); }
    along = saturate(inside.x / max(inside.x + inside.y, 1e-6));
    if min(inside.x, inside.y) >= 0.0 { nearest = side * dot(offset, side); }
  }
  let radius = mix(sizes.x, sizes.y, along);
  if any(abs(nearest * mat2x2f(side, heading)) >= vec2f(radius)) { return Spot(); }
  var spot = roundSpot(nearest / radius, depthAlong(sizes.zw, along), radius);
  spot.along = along;
  spot.lengthwise = offset * mat2x2f(side, heading) / radius;
  spot.slender = span / radius;
  spot.cell = vec3f((offset - 0.5 * axis) / radius, 0.0);
  spot.uv = vec2f(0.5 + 0.5 * spot.lengthwise.x, 1.0 - (spot.lengthwise.y + 1.0) / (spot.slender + 2.0));
  if form == segmentForm {
    spot.uv = vec2f(mix(sprite.along, unsortedSprites[sprite.number + 1u].along, along), spot.uv.x);
    spot.cell = vec3f(spot.lengthwise.x, 0.0, 0.0);
    spot.lengthwise.y = spot.uv.x * ribbonSlender;
    spot.slender = ribbonSlender;
  }
  return spot;
}

fn spotOnPlane(sprite: Sprite, pixel: vec2f) -> Spot {
  let form = formOf(sprite);
  let origin = sprite.first;
  let second = sprite.second;
  let axes = mat2x3f(second.xyz, sprite.third.xyz);
  let ray = rayThrough(pixel);
  let normal = normalize(cross(normalize(axes[0]), normalize(axes[1])));
  let depth = dot(origin.xyz - ray.origin, normal) / dot(ray.direction, normal);
  if !(depth > nearDepth() && depth < view.far) { return Spot(); }
  let place = (ray.origin + ray.direction * depth - origin.xyz) * axes;
  var spot = roundSpot(place, depth, origin.w);
  spot.normal = normal;
  if form == quadForm && any(abs(place) >= vec2f(1.0)) { return Spot(); }
  if form == sectorForm {
    let turns = fract(atan2(-place.y, place.x) / (2.0 * pi));
    let inward = (1.0 - length(place)) / max(second.w, 1e-6);
    if inward <= 0.0 || inward >= 1.0 || min(u32(turns * ringSectors), u32(ringSectors) - 1u) != sprite.part {
      return Spot();
    }
    spot = roundSpot(vec2f(0.0, 2.0 * inward - 1.0), depth, 0.5 * origin.w * second.w);
    spot.normal = normal;
    spot.uv = vec2f(turns, inward);
    spot.cell = vec3f(2.5 * normalize(place), 1.2 * inward);
    let outward = normalize(place) * mat2x2f(view.right * axes, -view.up * axes);
    let inwardOnScreen = -outward / max(length(outward), 1e-9);
    spot.turn = mat2x2f(vec2f(inwardOnScreen.y, -inwardOnScreen.x), inwardOnScreen);
  }
  if form == triangleForm {
    var weights = vec3f(1.0 - place.x - place.y, place);
    if any(weights < vec3f(-1e-4)) { return Spot(); }
    spot = roundSpot(vec2f(0.0), depth, origin.w);
    spot.uv = vec2f(0.0);
    spot.tint = vec3f(0.0);
    let first = looks[sprite.layer].firstCorner + 9u * sprite.part;
    for (var corner = 0u; corner < 3u; corner++) {
      let entry = first + 3u * corner;
      spot.cell += 2.0 * weights[corner] * effectTable[entry].xyz;
      spot.uv += weights[corner] * vec2f(effectTable[entry].w, effectTable[entry + 1u].w);
      spot.tint += weights[corner] * effectTable[entry + 2u].xyz;
      spot.normal += weights[corner] * unpackDirection(sprite.normals[corner]);
    }
    spot.normal = normalize(spot.normal + 1e-6);
    // A round pattern is spread over its outline, as it would be over a ball's.
    let squareness = abs(dot(spot.normal, normalize(ray.direction)));
    spot.place = vec2f(0.0, 0.999 * sqrt(saturate(1.0 - squareness * squareness)));
  }
  spot.normal = faceForward(spot.normal, ray.direction, spot.normal);
  return spot;
}

fn spotOn(sprite: Sprite, pixel: vec2f) -> Spot {
  if formOf(sprite) <= segmentForm { return spotOnCapsule(sprite, pixel); }
  return spotOnPlane(sprite, pixel);
}
