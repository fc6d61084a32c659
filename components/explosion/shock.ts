// The shock wave of TNT. A scaled distance Z is metres over the cube root of the charge's kilograms, its `scale`.
import { exp, ln, pow } from '../../engine/math/index.ts';

/** The scaled distance within which the shock grows no further. The fits begin here. */
export const nearestScaledDistance = 0.2;

/** The scaled distances beyond which a blast does nothing: about 2 kPa in air, and 70 Pa·s for 1 kg under water. */
export const farthestScaledDistance = { air: 40, water: 150 } as const;

/** The ground throws back most of what would have gone down, so a charge in free air acts as this much less. */
export const groundReflection = 1.8;

/** What a shock does to a face. Pressures are in Pa over that of the air or water, and impulses in Pa·s. */
export interface Shock {
  /** On a face that is square to it. */
  readonly pressure: number;
  readonly impulse: number;
  /** On a face that it runs along. */
  readonly sidePressure: number;
  readonly sideImpulse: number;
}

/** Stretches of Z, each with its upper end and the coefficients of a polynomial in ln Z, lowest power first. */
type Fit = readonly (readonly [number, readonly number[]])[];

/** Swisdak's fits to Kingery and Bulmash's curves for a ground burst (1994, DTIC ADA526744), in kPa and Pa·s. */
const fits = {
  reflectedImpulse: [[Infinity, [6.7853, -1.3466, 0.101, -0.01123]]],
  reflectedPressure: [
    [2, [9.006, -2.6893, -0.6295, 0.1011, 0.29255, 0.13505, 0.019736]],
    [Infinity, [8.8396, -1.733, -2.64, 2.293, -0.8232, 0.14247, -0.0099]],
  ],
  sideImpulse: [
    [0.96, [5.522, 1.117, 0.6, -0.292, -0.087]],
    [2.38, [5.465, -0.308, -1.464, 1.362, -0.432]],
    [33.7, [5.2749, -0.4677, -0.2499, 0.0588, -0.00554]],
    [Infinity, [5.9825, -1.062]],
  ],
  sidePressure: [
    [2.9, [7.2106, -2.1069, -0.3229, 0.1117, 0.0685]],
    [23.8, [7.5938, -3.0523, 0.40977, 0.0261, -0.01267]],
    [Infinity, [6.0536, -1.4066]],
  ],
} as const satisfies Record<string, Fit>;

function evaluate(fit: Fit, z: number, logarithm: number): number {
  const [, coefficients] = fit.find(([upper]) => z <= upper) as Fit[number];
  return exp(coefficients.reduceRight((sum, coefficient) => sum * logarithm + coefficient, 0));
}

const airPressure = 101_325;
const soundSpeed = { air: 340, water: 1480 } as const;
const waterDensity = 1000;

/**
 * `scale` is that of a ground burst. The reflected pressure drains round the edges of a face in three times the time that
 * the front takes to cross `breadth`, the metres from its middle to its nearest edge. Only the wind's is left after that.
 */
export function airShock(scale: number, distance: number, breadth: number): Shock {
  const z = Math.max(distance / scale, nearestScaledDistance);
  const logarithm = ln(z);
  const pressure = 1000 * evaluate(fits.reflectedPressure, z, logarithm);
  const sidePressure = 1000 * evaluate(fits.sidePressure, z, logarithm);
  const sideImpulse = scale * evaluate(fits.sideImpulse, z, logarithm);
  // The front's speed and the wind behind it follow from Rankine and Hugoniot's conditions.
  const speed = soundSpeed.air * Math.sqrt(1 + (6 * sidePressure) / (7 * airPressure));
  const stagnation = sidePressure * (1 + (2.5 * sidePressure) / (7 * airPressure + sidePressure));
  const cleared = (sideImpulse * stagnation) / sidePressure + ((pressure - stagnation) * 1.5 * breadth) / speed;
  const reflected = scale * evaluate(fits.reflectedImpulse, z, logarithm);
  // Within the fireball most of the impulse is the momentum of the charge's own gases, which does not drain away.
  const impulse = reflected - Math.max(reflected - cleared, 0) * ((z * z) / (1 + z * z));
  return { pressure, impulse, sidePressure, sideImpulse };
}

/**
 * By Cole's laws (Underwater Explosions, 1948). The surface sends back a wave of suction, which has `detour` metres
 * farther to go and then cuts the shock short. A plate of `arealMass` kg/m² moves off as it is struck, and so takes less
 * than a wall's twofold impulse (Taylor 1941).
 */
export function waterShock(scale: number, distance: number, detour: number, arealMass: number): Shock {
  const z = Math.max(distance / scale, nearestScaledDistance);
  const sidePressure = 52.4e6 * pow(z, -1.13);
  const whole = 5750 * scale * pow(z, -0.89);
  const decay = whole / sidePressure;
  const lightness = (waterDensity * soundSpeed.water * decay) / arealMass;
  const taken = Math.abs(lightness - 1) < 1e-6 ? 1 / Math.E : pow(lightness, lightness / (1 - lightness));
  const impulse = 2 * taken * whole * (1 - exp(-detour / (soundSpeed.water * decay)));
  return { pressure: 2 * sidePressure, impulse, sidePressure, sideImpulse: impulse / 2 };
}

/** What a face gets of a shock, if `cosine` is that of the angle between its normal and the way to the charge. */
export const obliquely = (square: number, sideOn: number, cosine: number): number =>
  sideOn + (square - sideOn) * cosine * cosine;

/** The same for a thing that the shock runs round, so that a face that it runs along is balanced by one behind. */
export const netImpulse = ({ impulse, sideImpulse }: Shock, cosine: number): number =>
  cosine * (sideImpulse + (impulse - sideImpulse) * cosine);

/** The kg/m² of cover, for 1 kg, that leave 1/e of a blast's reach in the air above. It is 0.4 m of water. */
const coverScale = 400;

/** The share of its reach that the blast of a charge keeps after passing `arealMass` kg/m² of earth, rock or water. */
export const ventedShare = (scale: number, arealMass: number): number => exp(-arealMass / (coverScale * scale));
