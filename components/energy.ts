import { field } from '../engine/fields/field.ts';
import { cbrt } from '../engine/math/index.ts';

/** Joules: 10 kg at about 900 m/s. */
const tankGunEnergy = 4e6;

/** Joules: a 12.7 mm round, 46 g at about 900 m/s. */
const machineGunEnergy = 18e3;

export const energyField = field.number({
  default: machineGunEnergy,
  min: 0,
  max: 1e24,
  unit: 'J',
  description: "The round's kinetic energy. Sizes grow with its cube root",
});

/** How large a flash or an impact looks: 1 for a tank gun, and a sixth for a heavy machine gun. */
export function energyScale(energy: number): number {
  return cbrt(energy / tankGunEnergy);
}
