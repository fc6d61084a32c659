/** Waves keep to Earth's gravity, in m/s², whatever the world's is, so that they need no world. */
export const gravity = 9.81;

/** The dispersion relation of deep water, from rad/m to rad/s. */
export function angularFrequencyOf(wavenumber: number): number {
  return Math.sqrt(gravity * wavenumber);
}

export function wavenumberOf(angularFrequency: number): number {
  return (angularFrequency * angularFrequency) / gravity;
}

/** One over the speed of crests, in s/m, in water of any depth. It is right to 0.1% (Hunt 1979). */
export function slownessOf(angularFrequency: number, depth: number): number {
  const x = wavenumberOf(angularFrequency) * depth;
  const series = 1 + x * (0.6522 + x * (0.4622 + x * x * (0.0864 + x * 0.0675)));
  return (angularFrequency / gravity) * Math.sqrt(1 + 1 / (x * series));
}

/**
 * The still depth below which a wave dies down, where `stacked` is the sum of its amplitude and those of all shorter
 * waves. A twentieth of a wavelength is the usual limit of shallow water. With three times `stacked`, the amplitudes
 * that are left add up to less than the depth, so that no trough bares the bed.
 */
export function shoalDepthOf(wavelength: number, stacked: number): number {
  return Math.max(wavelength / 20, 3 * stacked);
}

/** An angle, brought into [0, 2π). */
export function wrapAngle(radians: number): number {
  const turns = radians / (2 * Math.PI);
  return (turns - Math.floor(turns)) * 2 * Math.PI;
}
