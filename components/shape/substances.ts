import type { vec3 } from '../../engine/math/index.ts';
import type { Surface } from '../material.ts';

/** How one of the materials that can break behaves. */
export interface Substance {
  /** kg/m³, of the pieces of a fixed solid. */
  readonly density: number;
  /** `courses` are laid as bricks are, and `cells` are Voronoi's. */
  readonly pattern: 'courses' | 'cells';
  /** Metres, by default. */
  readonly pieceSize: number;
  /** How many times longer than wide a piece is, along the solid's longest side. */
  readonly grain: number;
  /** The stresses that a steady load may reach, in Pa. */
  readonly tension: number;
  readonly compression: number;
  /** A blast cracks a wall if it gives it this speed, in m/s, and also has this pressure, in Pa, for a thickness of 1 m. */
  readonly crackingSpeed: number;
  readonly crackingPressure: number;
  /** A charge of 1 kg that touches it shatters it this many metres deep. */
  readonly breach: number;
  /** The energy of a blow that cracks it into chunks, in J/m³. */
  readonly toughness: number;
  /** The energy that a round needs to bore through it, in J/m³. */
  readonly boring: number;
  /** The share of that which spreads into cracks. */
  readonly brittleness: number;
  /** A round that cannot get through glances off if it comes in flatter than this, in radians. */
  readonly glancingAngle: number;
  /** Multiplies the size of the dust that it raises. */
  readonly dustiness: number;
  /** That of its inside. */
  readonly surface: Surface;
  /** Albedo of its inside, its chips and its dust. */
  readonly color: vec3.Vec3;
}

const degrees = Math.PI / 180;

export const substances = {
  brick: {
    density: 1900,
    pattern: 'courses',
    pieceSize: 0.6,
    grain: 1,
    tension: 0.8e6,
    compression: 10e6,
    crackingSpeed: 0.95,
    crackingPressure: 0.8e6,
    breach: 0.42,
    toughness: 12e3,
    boring: 4e8,
    brittleness: 0.05,
    glancingAngle: 15 * degrees,
    dustiness: 1,
    surface: 'fracture',
    color: [0.36, 0.24, 0.18],
  },
  concrete: {
    density: 2400,
    pattern: 'cells',
    pieceSize: 0.5,
    grain: 1,
    tension: 4.5e6,
    compression: 30e6,
    crackingSpeed: 1.5,
    crackingPressure: 2.2e6,
    breach: 0.3,
    toughness: 40e3,
    boring: 7e8,
    brittleness: 0.05,
    glancingAngle: 22 * degrees,
    dustiness: 1,
    surface: 'fracture',
    color: [0.42, 0.41, 0.38],
  },
  stone: {
    density: 2600,
    pattern: 'cells',
    pieceSize: 0.6,
    grain: 1,
    tension: 6e6,
    compression: 100e6,
    crackingSpeed: 1.5,
    crackingPressure: 3e6,
    breach: 0.32,
    toughness: 80e3,
    boring: 1e9,
    brittleness: 0.05,
    glancingAngle: 25 * degrees,
    dustiness: 0.8,
    surface: 'fracture',
    color: [0.36, 0.34, 0.3],
  },
  wood: {
    density: 600,
    pattern: 'cells',
    pieceSize: 0.3,
    grain: 5,
    tension: 30e6,
    compression: 30e6,
    crackingSpeed: 8,
    crackingPressure: 4e6,
    breach: 0.42,
    toughness: 80e3,
    boring: 1.2e8,
    brittleness: 0.15,
    glancingAngle: 8 * degrees,
    dustiness: 0.4,
    surface: 'plain',
    color: [0.55, 0.38, 0.19],
  },
  glass: {
    density: 2500,
    pattern: 'cells',
    pieceSize: 0.25,
    grain: 2,
    tension: 40e6,
    compression: 500e6,
    crackingSpeed: 2.5,
    crackingPressure: 22e6,
    breach: 0.5,
    toughness: 4e3,
    boring: 3e8,
    brittleness: 1,
    glancingAngle: 10 * degrees,
    dustiness: 0,
    surface: 'plain',
    color: [0.55, 0.72, 0.68],
  },
  steel: {
    density: 7850,
    pattern: 'cells',
    pieceSize: 0.8,
    grain: 1.5,
    tension: 400e6,
    compression: 400e6,
    crackingSpeed: 60,
    crackingPressure: 150e6,
    breach: 0.05,
    toughness: 15e6,
    boring: 6.4e9,
    brittleness: 0.05,
    glancingAngle: 35 * degrees,
    dustiness: 0,
    surface: 'plain',
    color: [0.45, 0.46, 0.48],
  },
} as const satisfies Record<string, Substance>;

export type SubstanceName = keyof typeof substances;

export const substanceNames = Object.keys(substances) as SubstanceName[];
