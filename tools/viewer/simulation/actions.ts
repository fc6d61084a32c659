import { type Entity, type Model, math, measureModel, type RayHit, type Vec3, type World, worldPose } from 'reprise';
import type { Ray } from '../protocol.ts';
import { aimAt } from './aim.ts';

const { quat, vec3 } = math;

/** What to spawn for a click along a ray; `undefined` if it needs a surface and the ray meets none. */
type EntityFactory = (world: World, ray: Ray) => Entity | undefined;

/** A gun fires from no farther than this from its target, in metres. */
const longestShot = 80;
/** How far in front of the camera a round starts, in metres. */
const muzzleAhead = 4;

function onSurface(make: (hit: RayHit, world: World) => Entity): EntityFactory {
  return (world, ray) => {
    const hit = aimAt(world, ray);
    return hit && make(hit, world);
  };
}

function charge(chargeMass: number): EntityFactory {
  return onSurface(({ point, normal }) => ({
    transform: { position: vec3.addScaled(point, normal, 0.1 * Math.cbrt(chargeMass)) },
    explosion: { chargeMass, crater: true },
  }));
}

function gun(speed: number, mass: number, diameter: number, chargeMass?: number): EntityFactory {
  return (world, { origin, direction }) => {
    const distance = aimAt(world, { origin, direction })?.distance;
    const range = Math.min(distance ?? Infinity, longestShot);
    const target = vec3.addScaled(origin, direction, distance ?? longestShot);
    const ahead = Math.min(muzzleAhead, range / 2);
    // The round starts a little to the right, so that the tracer is not seen end on.
    const aside = vec3.scale(vec3.cross(direction, [0, 1, 0]), ahead / 3);
    const position = vec3.add(vec3.addScaled(target, direction, ahead - range), aside);
    const flight = Math.max(vec3.distance(position, target) / speed, 1e-9);
    const velocity = vec3.addScaled(
      vec3.scale(vec3.subtract(target, position), 1 / flight),
      world.gravity,
      -flight / 2,
    );
    const explosion = chargeMass ? { chargeMass, crater: true } : undefined;
    return { transform: { position }, projectile: { velocity, mass, diameter, explosion, tracer: true } };
  };
}

function movesWithBody(world: World, id: number | undefined): boolean {
  return !!id && (world.has(id, 'body') || movesWithBody(world, world.parentOf(id)));
}

function fire(size: number): EntityFactory {
  return onSurface(({ entity, point }, world) => {
    const flames = { size, duration: 30 };
    if (!movesWithBody(world, entity)) return { transform: { position: point }, fire: flames };
    // As a child of what it stands on, it goes wherever that is thrown.
    const { position, rotation, scale } = worldPose(world, entity);
    const local = vec3.divide(quat.rotate(quat.conjugate(rotation), vec3.subtract(point, position)), scale);
    return { parent: entity, transform: { position: local }, fire: flames };
  });
}

function crate(side: number): EntityFactory {
  // The crate is tilted, so that it tumbles as it lands.
  const rotation = quat.fromAxisAngle(vec3.normalize([0.3, 1, 0.2]), 0.6);
  return onSurface(({ point, normal }) => ({
    transform: { position: vec3.add(vec3.addScaled(point, normal, side), [0, 2 + side, 0]), rotation },
    shape: { kind: 'box', halfExtents: [side / 2, side / 2, side / 2] },
    material: { surface: 'planks' },
    body: { density: 120 },
  }));
}

/** The middle of a model's underside. */
export function baseOf(model: Model): Vec3 {
  const { min, max } = measureModel(model).bounds;
  return [(min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2];
}

/** Stands a model on a surface, at its own size. */
export function placeModel(src: string, model: Model): EntityFactory {
  return onSurface(({ point }) => ({
    transform: { position: vec3.subtract(point, baseOf(model)) },
    shape: { kind: 'mesh', src },
  }));
}

export interface Action {
  /** What each size spawns, by its label. */
  readonly sizes: Readonly<Record<string, EntityFactory>>;
  readonly defaultSize: string;
}

function sized(values: readonly number[], unit: string, make: (value: number) => EntityFactory): Action['sizes'] {
  return Object.fromEntries(values.map((value) => [`${value} ${unit}`, make(value)]));
}

/** What a click can do. */
export const actions: Readonly<Record<string, Action>> = {
  charge: { sizes: sized([0.1, 0.5, 2, 10, 50, 250], 'kg of TNT', charge), defaultSize: '2 kg of TNT' },
  gun: {
    sizes: {
      '7.62 mm bullet': gun(840, 0.0095, 0.00762),
      '12.7 mm bullet': gun(890, 0.046, 0.0127),
      '40 mm grenade': gun(240, 0.24, 0.04, 0.05),
      '105 mm shell': gun(470, 15, 0.105, 2),
    },
    defaultSize: '12.7 mm bullet',
  },
  fire: { sizes: sized([0.25, 0.5, 1, 2, 4], 'm in radius', fire), defaultSize: '1 m in radius' },
  crate: { sizes: sized([0.5, 1, 2], 'm wide', crate), defaultSize: '1 m wide' },
};
