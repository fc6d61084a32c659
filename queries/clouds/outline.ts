import { exp, smoothstep, vec3 } from '../../engine/math/index.ts';
import { headReach } from '../effects/kernel/lobes.wesl';
import { type Burst, type Screen, seededRandom } from './burst.ts';

/**
 * The outline of an explosion's cloud, which the GPU fills with lobes. All but `origin` and `size` are those of
 * a 1 kg charge: lengths in units of `size`, from `origin`, and `time` in seconds over the cube root of the mass.
 */
export interface Cloud {
  /** In the world: the charge, carried along by the wind. */
  readonly origin: vec3.Vec3;
  readonly size: number;
  readonly time: number;
  /** The share of its life that has passed. */
  readonly life: number;
  /** The head: a ball of lobes that swells and rises. */
  readonly radius: number;
  readonly rise: number;
  /** Where the column stands, which the wind carries less far than the head. */
  readonly foot: vec3.Vec3;
  /** The ground's rise along X and Z. */
  readonly slope: vec3.Vec2;
  /** How far dust has rolled out, and how high earth has been flung; both 0 for an air burst. */
  readonly skirt: number;
  readonly spikes: number;
  readonly low: vec3.Vec3;
  readonly high: vec3.Vec3;
}

/** How far billows stand out from the head's lobes, in its radii. */
const billowReach = 0.25;
/** Seconds that hot gas takes to fall in with the wind. */
const windLag = 0.35;
/** The most that the column leans, as a tangent. */
const steepestLean = 0.75;

const approach = (time: number, constant: number): number => 1 - exp(-time / constant);
const hypotenuse = (a: number, b: number): number => Math.sqrt(a * a + b * b);

/** A screen is a head with no lobes, whose radius is only that of its billows: its space gives it its extent. */
function screenOf({ position, drift, size, age, lifetime }: Burst, { filled, isHot }: Screen, headroom: number): Cloud {
  const rise = isHot && headroom < Infinity ? (0.95 * headroom) / size : 0;
  return {
    origin: vec3.add(position, drift),
    size,
    time: age,
    life: age / lifetime,
    radius: Math.min(0.72, 4.2 / Math.sqrt(size) / Math.sqrt(size + 4)) * (0.4 + 0.6 * Math.sqrt(filled)),
    rise,
    foot: [0, -2, 0],
    slope: [0, 0],
    skirt: 0,
    spikes: 0,
    low: isHot ? [-2, -0.3, -2] : [-1.4, -1.3, -1.4],
    high: isHot ? [2, rise + 1.5, 2] : [1.4, 1.1, 1.4],
  };
}

/** Hot gas swells and rises, and over ground it is first thrown up. */
function fireball(time: number, onGround: boolean): Pick<Cloud, 'radius' | 'rise' | 'spikes'> {
  const thrown = onGround ? 0.5 * approach(time, 0.04) + 1.0 * approach(time, 0.4) : 0;
  return {
    radius: 1.3 * approach(time, 0.03) + 0.62 * approach(time, 0.4) + 0.48 * (Math.sqrt(1 + time) - 1),
    rise: thrown + 3.9 * (Math.sqrt(1 + (0.5 * time * time) / (time + 0.5)) - 1),
    spikes: onGround ? 4.4 * approach(time, 0.12) : 0,
  };
}

/** Water is flung high, hangs, and sinks back as mist. */
function spout(time: number): Pick<Cloud, 'radius' | 'rise' | 'spikes'> {
  const sunk = 1 - 0.8 * approach(time * time, 6);
  return {
    radius: 0.8 * approach(time, 0.04) + 0.75 * approach(time, 0.9),
    rise: 6 * approach(time, 0.3) * sunk,
    spikes: 9.5 * approach(time, 0.26),
  };
}

/** `headroom` is the metres to a ceiling over it. */
export function cloudOf(burst: Burst, headroom = Infinity): Cloud {
  const { form, position, drift, size, age, lifetime, ground, slope } = burst;
  if (burst.screen) return screenOf(burst, burst.screen, headroom);
  const isSpray = form === 'water';
  // At the very start it already has the size of its flash.
  const time = age + 0.004;
  const onGround = form !== 'air';
  const spread = Math.sqrt(1 + time) - 1;
  const free = isSpray ? spout(time) : fireball(time, onGround);
  const { radius } = free;
  const rise = Math.min(free.rise, Math.max(headroom / size - 0.35 * radius, (0.5 * headroom) / size));
  const spikes = Math.min(free.spikes, (1.5 * headroom) / size);

  const carried = vec3.scale(drift, 1 - (windLag / time) * approach(time, windLag));
  // A buried charge bursts from the surface, and one high up throws no dust until it is near.
  const start = onGround ? Math.max(ground, Math.min(position[1], ground + size)) : position[1];
  const origin = vec3.add([position[0], start, position[2]], onGround ? [carried[0], 0, carried[2]] : carried);
  const lag = (0.6 * hypotenuse(carried[0], carried[2])) / size;
  const leaning = -0.6 / size / hypotenuse(1, lag / (steepestLean * (rise + 0.5)));
  const foot: vec3.Vec3 = [
    carried[0] * leaning,
    onGround ? (ground - start) / size : rise - 1.15 * radius,
    carried[2] * leaning,
  ];

  const skirt = onGround ? 2.5 * approach(time, 0.09) + 1.4 * approach(time, 0.8) + 0.4 * spread : 0;
  const head = radius * (headReach + billowReach);
  let [low, high]: vec3.Vec3[] = [
    [-head, rise - head, -head],
    [head, rise + head, head],
  ];
  if (onGround) {
    const wide = skirt * 1.02 + 0.35 * radius;
    low = vec3.min(low, vec3.add(foot, [-wide, 0, -wide]));
    low[1] = foot[1] - 0.25 * radius - hypotenuse(...slope) * wide;
    high = vec3.max(high, vec3.add(foot, [wide, spikes + 0.3 * radius, wide]));
  }
  const life = time / lifetime;
  return { origin, size, time, life, radius, rise, foot, slope, skirt, spikes, low, high };
}

/** How a cloud's fine structure changes with its age. Lengths are in radii of its head. */
export interface CloudStructure {
  /** How deep billows are carved, and over what share of that the density rises. */
  readonly relief: number;
  readonly softness: number;
  /** Its extinction at a density of 1. */
  readonly extinction: number;
  /** How far the head has turned itself inside out, how far eddies have torn it, and the share that is left as wisps. */
  readonly roll: number;
  readonly tearing: number;
  readonly wisps: number;
  /** How far finer octaves have slid through coarser ones. */
  readonly boiling: number;
}

export function structureOf({ time, life, size, radius }: Cloud, { form, screen }: Burst): CloudStructure {
  const isSpray = form === 'water';
  if (screen) {
    const { extinction, wisps, isHot } = screen;
    const boiling = 0.7 * approach(time, 1.5) + (isHot ? 0.25 : 0.07) * time;
    const [relief, softness] = isHot ? [1.1, 0.25] : [0.85, 0.13];
    return { relief, softness, extinction: extinction * size * radius, roll: 0, tearing: 0, wisps, boiling };
  }
  return {
    relief: (isSpray ? 0.7 : 0.5) + 0.3 * life,
    softness: (isSpray ? 0.12 : 0.03) + 0.14 * life * life + 0.04 * life,
    extinction: (isSpray ? 24 : 42) * (1 - life) * (1 - life) * exp(-1.4 * life),
    roll: 0.22 * approach(time, 2.5),
    tearing: 0.012 + 0.17 * life * life,
    wisps: isSpray ? 0.8 : smoothstep(0.25, 0.8, life),
    boiling: 0.5 * Math.sqrt(time) + 0.1 * time,
  };
}

/** Where in the noise a cloud's billows are. Those of a screen climb. */
export function grainOf({ seed, screen, age }: Burst): vec3.Vec3 {
  const climbed = screen ? 0.5 * approach(age, 1.5) + (screen.isHot ? 0.2 : 0.05) * age : 0;
  return [8 * seededRandom(seed, 0), 8 * seededRandom(seed, 1) - climbed, 8 * seededRandom(seed, 2)];
}
