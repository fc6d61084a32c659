import { cbrt, smoothstep } from '../../engine/math/index.ts';
import { debrisDuration } from '../explosion/scaling.ts';
import { angularFrequencyOf, shoalDepthOf, wrapAngle } from './dispersion.ts';

/** The most rings that one body of water carries at a time. */
export const mostRings = 16;

/** A packet of circular waves as it stands now. `WaveField` has its formula. */
export interface Ring {
  /** Its centre, in the world. */
  readonly x: number;
  readonly z: number;
  /** Metres from the centre to the middle of the packet, and from there to either end. */
  readonly radius: number;
  readonly width: number;
  readonly wavenumber: number;
  readonly angularFrequency: number;
  readonly phase: number;
  readonly amplitude: number;
  readonly shoalDepth: number;
  /** Whether floating bodies feel it. */
  readonly acts: boolean;
}

/** The waves that a disturbance sends out, in metres and seconds. */
export interface Ripple {
  readonly wavelength: number;
  readonly amplitude: number;
  readonly duration: number;
}

/** The size, in metres, of the hollow that an energy in joules can open in water against gravity: (E / ρg)^¼. */
export function splashSize(energy: number): number {
  return Math.max(Math.sqrt(Math.sqrt(energy / 9810)), 0.05);
}

/** Seconds until a splash's rings are gone, which is about five of their periods. */
export function splashDuration(energy: number): number {
  return 4 * Math.sqrt(splashSize(energy));
}

export function splashRipple(energy: number): Ripple {
  const size = splashSize(energy);
  return { wavelength: size, amplitude: 0.03 * size, duration: splashDuration(energy) };
}

/** The ripple of a charge `depth` metres under the surface. */
export function burstRipple(chargeMass: number, depth: number): Ripple {
  const scale = cbrt(chargeMass);
  const smothered = Math.max(depth, 0) / (4 * scale);
  const amplitude = (0.25 * scale) / (1 + smothered * smothered);
  return { wavelength: 4 * scale, amplitude, duration: debrisDuration * scale };
}

/** A ripple at an age within its duration. The packet moves at half the speed of its crests, as in deep water. */
export function ringAt({ wavelength, amplitude, duration }: Ripple, age: number): Omit<Ring, 'x' | 'z' | 'acts'> {
  const wavenumber = (2 * Math.PI) / wavelength;
  const angularFrequency = angularFrequencyOf(wavenumber);
  const radius = (angularFrequency * age) / (2 * wavenumber);
  const life = smoothstep(0, 2, angularFrequency * age) * (1 - smoothstep(0.3 * duration, duration, age));
  return {
    radius,
    width: wavelength + radius / 2,
    wavenumber,
    angularFrequency,
    phase: wrapAngle(-angularFrequency * age),
    amplitude: amplitude * life * Math.sqrt(wavelength / (wavelength + radius)),
    shoalDepth: shoalDepthOf(wavelength, amplitude),
  };
}
