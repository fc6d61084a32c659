import { type Entity, math, type Scene } from 'reprise';
import { grove } from './nature.ts';
import { box, type Point, times, turned, worn } from './parts.ts';
import { concrete, crate, drum, fence, machineGun, machineGunMuzzle, sandbags, tank, tankMuzzle } from './props.ts';
import { hills } from './terrain.ts';
import { countries, floorHeight, valley, valleyFloor } from './valley.ts';

const { vec3, quat } = math;

const guns = {
  tank: { position: [-17, 0, 1], yaw: 4, muzzle: tankMuzzle, speed: 240, round: { mass: 14, diameter: 0.1 } },
  'machine gun': {
    position: [-9, 0, 6.5],
    yaw: 19,
    muzzle: machineGunMuzzle,
    speed: 420,
    round: { mass: 0.2, diameter: 0.02 },
  },
} as const;

/** Aimed high by as much as it will drop. */
function shot(
  time: number,
  owner: keyof typeof guns,
  target: Point,
  explosion?: NonNullable<Entity['projectile']>['explosion'],
): { time: number; spawn: Entity } {
  const gun = guns[owner];
  const position = vec3.add(gun.position, quat.rotate(turned(gun.yaw), gun.muzzle));
  const flight = vec3.distance(position, target) / gun.speed;
  const velocity = vec3.add(vec3.scale(vec3.subtract(target, position), 1 / flight), [0, 4.9 * flight, 0]);
  return { time, spawn: { transform: { position }, projectile: { ...gun.round, velocity, owner, explosion } } };
}

function burst(start: number, rounds: number, from: Point, to: Point): { time: number; spawn: Entity }[] {
  return times(rounds, (round) =>
    shot(
      start + round * 0.1,
      'machine gun',
      vec3.add(vec3.lerp(from, to, round / (rounds - 1)), [0, 0.25 * math.sin(round * 2.4), 0]),
    ),
  );
}

const wall = times(6, (course) =>
  times(12 - course, (block): Entity => {
    const z = (block - (11 - course) / 2) * 0.81;
    return {
      ...box([9, 0.2 + course * 0.4, z - 1], [0.2, 0.2, 0.4], {
        ...concrete,
        color: vec3.scale([0.33, 0.3, 0.25], 0.8 + 0.1 * ((block * 3 + course) % 4)),
      }),
      body: { density: 220, friction: 0.7 },
    };
  }),
);

export const range: Scene = {
  seed: 'range',
  duration: 20,
  entities: [
    ...valley(valleyFloor, countries.mesas),
    ...grove('range', 70, floorHeight, (x, z) => x * x + z * z > 32 * 32 && hills(x / 22, z / 22, 2) > 0.08),
    { sun: { direction: [0.08, 0.27, 0.96], color: [1, 0.76, 0.5], intensity: 6 } },
    { air: { wind: [1.6, 0, -1.3] } },
    { name: 'main', transform: { position: [-26, 2.4, 11.5] }, camera: { target: [-4, 3, -3], fov: 40 } },
    { name: 'wall', transform: { position: [2, 1.8, 11] }, camera: { target: [10, 2.6, -2] } },
    { name: 'wreck', transform: { position: [12.5, 1.7, -2] }, camera: { target: [17, 3, -11] } },
    worn('ruts', [-24, 0, 1.5], [20, 2.4], 4),
    worn('earth', [7, 0, -0.5], [8, 9]),
    worn('earth', [-9, 0, 6.5], [3, 3.5]),
    worn('earth', [17, 0, -11], [7, 5], 20, [0.07, 0.055, 0.04]),
    worn('earth', [20, 0, 6], [7, 5], 120, [0.07, 0.055, 0.04]),
    ...tank('tank', guns.tank.position, guns.tank.yaw),
    ...machineGun('machine gun', guns['machine gun'].position, guns['machine gun'].yaw),
    ...sandbags('sandbags', [-8.3, 0, 6.3], 109, 6),
    ...tank('near wreck', [17, -0.12, -11], 200, true),
    ...tank('far wreck', [20, -0.1, 6], 120, true),
    ...fence('fence', [-18, 0, -14], [12, 0, -20], 13),
    {
      parent: 'near wreck',
      transform: { position: [-1.7, 1.35, 0] },
      fire: { size: 0.9, duration: 90, startTime: -10 },
    },
    { parent: 'far wreck', transform: { position: [0, 1.9, 0] }, fire: { size: 1.1, duration: 90, startTime: -10 } },
    ...wall,
    ...drum('drum', [6, 0, 2.8], [0.3, 0.045, 0.025]),
    crate([6.5, 0, 4], 0.4, 15),
    crate([6.5, 0.8, 4], 0.3, 40),
  ],
  timeline: [
    ...burst(0.5, 14, [9, 1.6, -4], [9, 1.2, 2.5]),
    shot(2.5, 'tank', [9, 1.5, -1.5], { chargeMass: 3 }),
    ...burst(5.5, 16, [3, 0, 1], [6.5, 0.7, 4.2]),
    { time: 7, spawn: { parent: 'drum', transform: { position: [0, 0.3, 0] }, fire: { size: 0.35, duration: 12 } } },
    shot(9, 'tank', [5.5, 0, 1.2], { chargeMass: 5, crater: true }),
    shot(14, 'tank', [9, 0.6, -4]),
    shot(16, 'tank', [18, 0, -6], { chargeMass: 8, crater: true }),
  ],
};
