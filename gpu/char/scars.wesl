// Blackens what has burnt, and makes it glow while it is hot.
import package::char::burns::burnAt;
import package::core::maths::ease;
import package::core::view::pixelSize;
import package::effects::heat::flameRadiance;
import package::surfaces::patterns::{SurfacePoint, lumps, octave, resolved, surfacePointAt};
import package::surfaces::surface::Surface;

// A solid that has burnt.
struct Charred {
  // Its own axes, and the middle of its box, from the camera.
  axes: mat3x3f,
  position: vec3f,
  id: u32,
  halfExtents: vec3f,
  // Fire has got `spread` metres from `origin`, which is from the camera.
  origin: vec3f,
  spread: f32,
  // The share of its fuel that it has used, and how hot it is, from 0 to 1.
  char: f32,
  glow: f32,
  // Seconds, for the breathing of embers.
  clock: f32,
  // Whether it cracks as wood does.
  checks: u32,
  // Which of the burnt grounds it is, from 1; or 0.
  ground: u32,
}

var<storage> charred: array<Charred>;

const charColor = vec3f(0.011, 0.01, 0.0095);
const ashColor = vec3f(0.13, 0.125, 0.12);
// Metres.
const checkSize = vec3f(0.05, 0.032, 0.05);
const singeTint = vec3f(0.5, 0.3, 0.16);

// Each member runs from 0 to 1.
struct Scar {
  singed: f32,
  black: f32,
  ash: f32,
  // As heat.wesl has it.
  heat: f32,
  slope: vec3f,
}

// How near a point is to a crack between blocks of char, from 0 to 1, and the slope into it. The blocks lie in courses.
fn cracksAt(point: SurfacePoint) -> vec4f {
  var cell = point.position / checkSize + 0.33 * octave(point, 0.13).yzw + 0.1 * octave(point, 0.031).yzw;
  cell += vec3f(1.0, 0.0, 1.0) * fract(0.618 * floor(cell.y));
  let within = 2.0 * fract(cell) - 1.0;
  let edges = smoothstep(vec3f(0.6), vec3f(1.0), abs(within)) * (1.0 - point.normal * point.normal);
  let crack = vec4f(max(edges.x, max(edges.y, edges.z)), -sign(within) * edges);
  return mix(vec4f(0.3, 0.0, 0.0, 0.0), crack, resolved(point, 0.02));
}

// Wood checks into blocks, whose cracks are the last to cool. Paint and stone only blacken.
fn scarOfThing(thing: Charred, point: SurfacePoint, position: vec3f) -> Scar {
  let grit = octave(point, 0.017).x;
  let patches = 0.6 * octave(point, 0.37).x + 0.35 * octave(point, 0.09).x + 0.15 * grit;
  let reached = ease(0.0, 0.3, 1.0 - distance(position, thing.origin) / thing.spread + 0.3 * patches);
  let progress = reached * sqrt(thing.char) * (1.7 + 1.3 * patches + 0.6 * thing.char);
  let cracks = cracksAt(point) * ease(0.7, 1.4, progress) * f32(thing.checks);
  var drifting = point;
  drifting.position.y -= 0.06 * thing.clock;
  let fanned = ease(-0.5, 0.7, octave(drifting, 0.23).x + patches);
  let heat = thing.glow * ease(0.5, 1.0, progress) * fanned * (0.17 + 0.36 * cracks.x * (1.0 + 0.9 * grit));
  let ash = (0.08 + 0.4 * ease(1.9, 3.4, progress + 0.7 * grit)) * ease(1.0, 2.0, progress) * (1.0 - cracks.x);
  return Scar(ease(0.1, 0.5, progress), ease(0.4, 0.8, progress), ash, heat, 0.45 * cracks.yzw);
}

// The edge is ragged, so that it shows nothing of the cells.
fn scarOfGround(thing: Charred, point: SurfacePoint, position: vec3f) -> Scar {
  let swirl = 0.16 * octave(point, 1.3).yzw + 0.05 * octave(point, 0.33).yzw;
  let burn = burnAt(thing.ground - 1u, position + swirl);
  if burn.caught == 0.0 { return Scar(); }
  let patches = 0.5 * octave(point, 2.9).x + 0.5 * octave(point, 0.61).x;
  let tufts = lumps(point, 0.17);
  let stubble = octave(point, 0.05);
  let black = ease(0.25, 0.6, burn.caught + 0.3 * tufts.x + 0.2 * stubble.x) * ease(0.3, 1.6, burn.age + tufts.x);
  let coals = 0.6 * stubble.x + 0.7 * octave(point, 0.019).x + tufts.x;
  let specks = mix(0.3, ease(0.0, 1.2, coals), resolved(point, 0.07));
  let warmth = (0.55 + 0.45 * exp(-burn.age / 5.0)) * exp(-burn.sinceEnd / 9.0);
  let heat = black * warmth * specks * ease(-0.5, 0.4, patches + exp(-burn.age / 3.0)) * 0.62;
  let ash = ease(0.0, 0.9, patches + 0.9 * tufts.x + 0.6 * stubble.x) * ease(2.0, 9.0, burn.age);
  return Scar(ease(0.0, 0.4, burn.caught), black, 0.2 + 0.7 * ash, heat, 0.12 * stubble.yzw * black);
}

fn scarred(given: Surface, thing: Charred, position: vec3f, depth: f32) -> Surface {
  var surface = given;
  let footprint = pixelSize(depth) * inverseSqrt(max(abs(dot(surface.facing, normalize(position))), 0.02));
  let point = surfacePointAt((position - thing.position) * thing.axes, surface.facing * thing.axes, footprint);
  var scar = Scar();
  if thing.ground != 0u { scar = scarOfGround(thing, point, position); }
  else { scar = scarOfThing(thing, point, position); }
  // Something of the old pattern shows through.
  let grain = 0.3 + min(4.0 * surface.albedo.g, 1.2);
  let burnt = mix(charColor, ashColor, scar.ash) * grain;
  surface.albedo = mix(surface.albedo * mix(vec3f(1.0), singeTint, scar.singed), burnt, scar.black);
  surface.emissive *= 1.0 - scar.black;
  if scar.heat > 0.03 { surface.emissive += flameRadiance(scar.heat); }
  surface.roughness = mix(surface.roughness, 0.85, scar.black);
  surface.metallic *= 1.0 - scar.black;
  surface.specular *= 1.0 - 0.75 * scar.black;
  surface.leafy *= 1.0 - scar.black;
  let slope = thing.axes * scar.slope;
  surface.normal = normalize(surface.normal - slope + surface.normal * dot(slope, surface.normal));
  return surface;
}
