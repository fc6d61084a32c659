// Where a system's particles start, and how they move.
import { math } from 'reprise';
import { type Behavior, emitterModes, type Note, type Shape, type System } from './format.ts';
import { constant, isZero, meanAt, numberOf, type Spread, scaled, tidyVector, valueFrom } from './values.ts';

const { quat, vec3 } = math;

export const degrees = 180 / Math.PI;
/** A shape's axis is Z in three.quarks, and Y in a layer. This turns the second to the first. */
const yToZ: math.quat.Quat = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
/** Metres from a point of gravity within which its pull stops growing. */
const gravityCore = 0.25;
const steps = 24;

/** An emitter's place in its file. */
export interface Placement {
  readonly position: math.vec3.Vec3;
  readonly rotation: math.quat.Quat;
  readonly scale: number;
}

/** The angle and the factor of speed with which a layer's cone has the same mean motion along its axis, and across it. */
function fittedCone(angle: number, hollow: number): { angle: number; speed: number } {
  const rims = Array.from({ length: 64 }, (_, index) => Math.sqrt(math.lerp(hollow, 1, (index + 0.5) / 64)));
  const momentsOf = (tilt: number, across: (rim: number) => number): number[] => [
    rims.reduce((sum, rim) => sum + Math.cos(tilt * rim), 0) / rims.length,
    Math.hypot(...rims.map((rim) => across(rim) * Math.sin(tilt * rim))) / Math.sqrt(rims.length),
  ];
  // A particle of three.quarks leaves more steeply than its tilt says, the nearer it is to the axis.
  const wanted = momentsOf(angle, (rim) => rim);
  let [low, high] = [0, Math.PI];
  while (high - low > 1e-6) {
    const [along, across] = momentsOf((low + high) / 2, () => 1);
    if (Math.atan2(across, along) < Math.atan2(wanted[1], wanted[0])) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  return { angle: low * degrees, speed: Math.hypot(...wanted) / Math.hypot(...momentsOf(low, () => 1)) };
}

interface Start {
  readonly shape?: object;
  /** three.quarks spreads its particles evenly by radius, and not by volume, so that is given as a distance. */
  readonly distance?: Spread;
  readonly speed?: number;
}

function startOf(given: Shape, note: Note): Start {
  const { type, radius, thickness = 1, arc = 2 * Math.PI, mode = emitterModes.random } = given;
  if (mode !== emitterModes.random && mode !== emitterModes.burst)
    note('its shape emits at random, and does not sweep round');
  const round = { ...(arc < 6.28 && { arc: arc * degrees }), ...(mode === emitterModes.burst && { even: true }) };
  const within = (outer: number): Spread => ({ min: [outer * (1 - thickness)], max: [outer] });
  if (type === 'sphere') return { shape: round, distance: within(radius) };
  if (type === 'hemisphere') return { shape: { ...round, angle: 90 }, distance: within(radius) };
  if (type === 'circle') return { shape: { kind: 'disc', radius: 0, ...round }, distance: within(radius) };
  if (type === 'donut') return { shape: { kind: 'torus', radius, ...round }, distance: within(given.donutRadius) };
  if (type === 'cone') {
    const { angle, speed } = fittedCone(given.angle, 1 - thickness);
    return { shape: { kind: 'cone', radius, angle, thickness: 1 - Math.sqrt(1 - thickness), ...round }, speed };
  }
  if (type === 'rectangle') {
    note('its rectangle is filled evenly, and emits along its normal');
    return { shape: { kind: 'box', size: [given.width, 0, given.height] } };
  }
  if (type !== 'point') note(`its shape, ${type}, is taken as a point`);
  return {};
}

/** A point of three.quarks fills a ball with its velocities, so each speed is multiplied by the cube root of a draw. */
function speedOf(system: System, start: Spread, life: Spread | undefined): unknown {
  if (system.shape.type !== 'point') return valueFrom({ start, life });
  if (start.min[0] === start.max[0]) return valueFrom({ start: { ...start, min: [0] }, life, more: { power: 1 / 3 } });
  return valueFrom({ start, life, more: { vary: 0.5 } });
}

/** The sum of some forces, each of which has a value for each axis, and a function from those axes to the layer's. */
function accelerationOf(
  forces: readonly (readonly [Spread[], (force: math.vec3.Vec3) => math.vec3.Vec3])[],
  note: Note,
): unknown {
  const sumOf = (read: (part: Spread) => number): math.vec3.Vec3 =>
    forces.reduce((sum, [parts, turn]) => vec3.add(sum, turn(parts.map(read) as math.vec3.Vec3)), [
      0, 0, 0,
    ] as math.vec3.Vec3);
  const all = forces.flatMap(([parts]) => parts);
  if (all.every(isZero)) return undefined;
  if (!all.some(({ curve }) => curve))
    return valueFrom({ life: { min: sumOf(({ min }) => min[0]), max: sumOf(({ max }) => max[0]) } });
  if (all.some(({ min, max }) => min[0] !== max[0]))
    note('a random force is taken at its mean, since another follows a curve');
  const corners = all.flatMap((part) => part.corners ?? []);
  return valueFrom({
    life: { ...constant(1, 1, 1), curve: (place) => sumOf((part) => meanAt(part, place)[0]), corners },
  });
}

/** The behaviours that `motionOf` carries over. */
export const motionBehaviors = [
  'ApplyForce',
  'ForceOverLife',
  'GravityForce',
  'LimitSpeedOverLife',
  'Noise',
  'OrbitOverLife',
  'SpeedOverLife',
];

/** `atBirth` reads a value whose curve runs over the emission. */
export function motionOf(
  system: System,
  place: Placement,
  atBirth: (name: 'startSpeed') => Spread,
  note: Note,
): object {
  const read = (given: Parameters<typeof numberOf>[0]): Spread => numberOf(given, note);
  const all = (type: string): Behavior[] => system.behaviors.filter((behavior) => behavior.type === type);
  const orientation = quat.multiply(place.rotation, yToZ);
  const fromWorld = (vector: math.vec3.Vec3) =>
    vec3.scale(quat.rotate(quat.conjugate(orientation), vector), 1 / place.scale);
  const fromOwn = system.worldSpace ? fromWorld : (vector: math.vec3.Vec3) => quat.rotate(quat.conjugate(yToZ), vector);
  const ownLength = system.worldSpace ? 1 / place.scale : 1;
  const position = fromWorld(place.position);
  const { shape, distance, speed = 1 } = startOf(system.shape, note);
  const acceleration = accelerationOf(
    [
      ...all('ForceOverLife').map(({ x, y, z }) => [[x, y, z].map(read), fromWorld] as const),
      ...all('ApplyForce').map(
        ({ direction, magnitude }) => [direction.map((part) => scaled(read(magnitude), part)), fromOwn] as const,
      ),
    ],
    note,
  );
  const [[pace], [limit], [noise], [orbit], [gravity]] = [
    'SpeedOverLife',
    'LimitSpeedOverLife',
    'Noise',
    'OrbitOverLife',
    'GravityForce',
  ].map(all);
  const startSpeed = scaled(atBirth('startSpeed'), speed);
  if (pace && (acceleration ?? gravity))
    note('SpeedOverLife scales only the speed that a particle starts with, and not what forces add');
  if (orbit && (!isZero(startSpeed) || acceleration)) note('OrbitOverLife turns the velocity too');
  if (orbit && !system.worldSpace && position.some(Boolean))
    note("OrbitOverLife turns about the effect's origin, and not the emitter's");
  if (noise?.rotationAmount && !isZero(read(noise.rotationAmount))) note('Noise does not turn its particles');
  return {
    scale: Math.abs(place.scale - 1) > 1e-6 ? place.scale : undefined,
    orientation: tidyVector(orientation),
    position: position.some(Boolean) ? tidyVector(position) : undefined,
    shape,
    distance: distance && valueFrom({ start: distance }),
    speed: isZero(startSpeed) ? undefined : speedOf(system, startSpeed, pace && read(pace.speed)),
    acceleration,
    speedLimit: limit && {
      speed: valueFrom({ life: scaled(read(limit.speed), ownLength), least: 0 }),
      damping: 20 * limit.dampen,
    },
    noise: noise && {
      amount: valueFrom({
        life: scaled(read(noise.power), ownLength * meanAt(read(noise.positionAmount ?? 1), 0.5)[0]),
        least: 0,
      }),
      frequency: meanAt(read(noise.frequency), 0.5)[0],
    },
    orbit: orbit && {
      speed: valueFrom({ life: scaled(read(orbit.orbitSpeed), degrees) }),
      axis: tidyVector(fromOwn(orbit.axis ?? [0, 1, 0])),
    },
    attractor: gravity && {
      position: tidyVector(vec3.add(fromOwn(gravity.center), system.worldSpace ? [0, 0, 0] : position)),
      strength: (gravity.magnitude * ownLength ** 3) / gravityCore ** 2,
      radius: gravityCore,
      falloff: 2,
    },
    steps: (limit ?? gravity) && steps,
  };
}
