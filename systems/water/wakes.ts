import { gravity } from '../../components/water/dispersion.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { exp, smoothstep } from '../../engine/math/index.ts';
import { type Knot, type Trail, type WakeTrails, wakeTrails } from '../../queries/water/wakes/trails.ts';
import { wakeLifetime } from '../../queries/water/wakes/wakes.ts';

/** A body that moves through the water in one tick. */
export interface Passage {
  readonly body: number;
  readonly water: number;
  /** Its bow and its level velocity, in the world. */
  readonly x: number;
  readonly z: number;
  readonly velocityX: number;
  readonly velocityZ: number;
  /** From 0 for a body that only just outruns the water's own motion, to 1. */
  readonly strength: number;
  /** Metres across and along its wet part, and that part's m³. */
  readonly beam: number;
  readonly length: number;
  readonly volume: number;
  /** Metres of water over it. */
  readonly depth: number;
}

/** Seconds between knots. */
const knotInterval = 0.5;
/** A trail goes on after a body has been out of the water, or at rest, for up to this many seconds. */
const longestGap = 1;
/** The seconds over which a hull's speed is smoothed, and over which all else is. */
const speedTime = 1.5;
const shapeTime = 0.25;
/** A new trail begins where the cosine of a turn is less than this. */
const sharpestTurn = 0.3;

function knotOf(passage: Passage, time: number): Knot {
  const { x, z, velocityX, velocityZ, strength, beam, length, volume, depth } = passage;
  const speed = Math.sqrt(velocityX * velocityX + velocityZ * velocityZ);
  // A slow hull lifts the water by a share of its stagnation head, and a fast one by a share of its own section.
  const head = (0.35 * speed * speed) / (2 * gravity);
  const section = 0.42 * Math.sqrt(volume / length);
  const height = (strength * head * section) / Math.sqrt(head * head + section * section);
  return {
    time,
    x,
    z,
    headingX: velocityX / speed,
    headingZ: velocityZ / speed,
    speed,
    surge: 0,
    curvature: 0,
    beam,
    length,
    height: height * exp(-depth * (gravity / (speed * speed) + 1 / length)),
    foam: strength * smoothstep(1, 6, speed) * (1 - smoothstep(0, 0.5 * beam, depth)),
  };
}

/** Whether a hull has got from the end of a trail to a knot by moving on, and not by a jump or a bounce. */
function continues({ head, knots }: Trail, knot: Knot): boolean {
  const seconds = knot.time - head.time;
  const reach = 2 * seconds * Math.max(head.speed, knot.speed) + head.length + head.beam;
  const last = knots[knots.length - 1];
  return (
    seconds <= longestGap &&
    Math.abs(knot.x - head.x) + Math.abs(knot.z - head.z) < reach &&
    last.headingX * knot.headingX + last.headingZ * knot.headingZ > sharpestTurn
  );
}

function smoothed(head: Knot, knot: Knot): Knot {
  const seconds = knot.time - head.time;
  const [slow, quick] = [seconds / (seconds + speedTime), seconds / (seconds + shapeTime)];
  const eased = (name: keyof Knot, wanted = knot[name], share = quick): number =>
    head[name] + share * (wanted - head[name]);
  const [x, z] = [eased('headingX'), eased('headingZ')];
  const length = Math.sqrt(x * x + z * z);
  const speed = eased('speed', knot.speed, slow);
  const turn = (head.headingX * z - head.headingZ * x) / length;
  return {
    ...knot,
    headingX: x / length,
    headingZ: z / length,
    speed,
    surge: eased('surge', (speed - head.speed) / (speed * seconds), slow),
    curvature: eased('curvature', turn / (knot.speed * seconds)),
    beam: eased('beam'),
    length: eased('length'),
    height: eased('height'),
    foam: eased('foam'),
  };
}

function extended(trail: Trail, knot: Knot): Trail {
  const head = smoothed(trail.head, knot);
  if (head.time - trail.knots[trail.knots.length - 1].time < knotInterval)
    return { ...trail, head, height: Math.max(trail.height, head.height) };
  const knots = [...trail.knots.filter(({ time }) => head.time - time < wakeLifetime + longestGap), head];
  return { ...trail, head, knots, height: Math.max(...knots.map(({ height }) => height)) };
}

/** A trail that ended before its second knot never built up. */
const isLeft = ({ head, knots }: Trail, time: number): boolean =>
  time - head.time <= (knots.length > 1 ? wakeLifetime : longestGap);

/** Adds one tick's passages to the trails of their bodies, and forgets the trails that have faded. */
export function recordWakes(context: Context<Component>, passages: readonly Passage[]): void {
  const trails = context.resource(wakeTrails) as WakeTrails;
  const { time } = context;
  if (passages.length === 0 && trails.list.every((trail) => isLeft(trail, time))) return;
  const list = trails.list.filter((trail) => isLeft(trail, time));
  const latest = new Map(list.map(({ body }, index) => [body, index]));
  for (const passage of passages) {
    const { body, water } = passage;
    const knot = knotOf(passage, time);
    const index = latest.get(body) ?? list.length;
    if (list[index]?.water === water && continues(list[index], knot)) list[index] = extended(list[index], knot);
    else list.push({ body, water, startTime: time, knots: [knot], head: knot, height: knot.height });
  }
  trails.list = list;
}
