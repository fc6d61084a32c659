import type { Panorama, PanoramaSun } from '../../components/sky.ts';
import { acos, clamp, cos, sin, vec3 } from '../../engine/math/index.ts';

/** Radians. The sun's own radius is 0.0047, and one behind haze is taken to end at the widest. */
const [finestRing, widestSun] = [0.004, 0.1];
/** A sun ends where the sky has fallen to this share of its peak. */
const edgeShare = 1 / 200;
/** To be a sun, the peak must be this many times the sky round it, and hold this share of the panorama's light. */
const [leastContrast, leastShare] = [20, 0.02];
/** With fewer rows, one pixel is too broad to give a direction. */
const fewestRows = 32;

const brightnessAt = (data: Float32Array, at: number): number => data[at] + data[at + 1] + data[at + 2];
const polarAngleOf = ({ height }: Panorama, row: number): number => ((row + 0.5) / height) * Math.PI;

function solidAngleIn(panorama: Panorama, row: number): number {
  return (4 * Math.PI * sin(polarAngleOf(panorama, row)) * sin(Math.PI / 2 / panorama.height)) / panorama.width;
}

function directionOf(panorama: Panorama, row: number, column: number): vec3.Vec3 {
  const [polar, longitude] = [polarAngleOf(panorama, row), ((column + 0.5) / panorama.width - 0.5) * 2 * Math.PI];
  return [sin(polar) * cos(longitude), cos(polar), sin(polar) * sin(longitude)];
}

/** The brightest pixel, and the light of them all. */
function survey(panorama: Panorama) {
  const { width, height, data } = panorama;
  let [peak, brightest, total] = [0, 0, 0];
  for (let row = 0; row < height; row++) {
    let sum = 0;
    for (let pixel = row * width; pixel < (row + 1) * width; pixel++) {
      const brightness = brightnessAt(data, 4 * pixel);
      sum += brightness;
      if (brightness > peak) [peak, brightest] = [brightness, pixel];
    }
    total += sum * solidAngleIn(panorama, row);
  }
  return { peak, row: Math.floor(brightest / width), column: brightest % width, total };
}

/** Visits each pixel that is less than `reach` radians from one of them. */
function eachNear(
  panorama: Panorama,
  middle: { readonly row: number; readonly column: number },
  reach: number,
  visit: (color: vec3.Vec3, solidAngle: number, angle: number, direction: vec3.Vec3) => void,
): void {
  const { width, height, data } = panorama;
  const center = directionOf(panorama, middle.row, middle.column);
  const rows = Math.ceil((reach / Math.PI) * height);
  for (let row = Math.max(middle.row - rows, 0); row <= Math.min(middle.row + rows, height - 1); row++) {
    const solidAngle = solidAngleIn(panorama, row);
    for (const way of [1, -1]) {
      for (let step = way > 0 ? 0 : 1; step < (width + Number(way < 0)) / 2; step++) {
        const column = (middle.column + way * step + width) % width;
        const direction = directionOf(panorama, row, column);
        const angle = acos(clamp(vec3.dot(direction, center), -1, 1));
        if (angle >= reach) break;
        const at = 4 * (row * width + column);
        visit([data[at], data[at + 1], data[at + 2]], solidAngle, angle, direction);
      }
    }
  }
}

const sumOf = ([red, green, blue]: vec3.Vec3): number => red + green + blue;

/** The panorama's brightest small source, if it gives enough light to cast a shadow. */
export function findSun(panorama: Panorama): PanoramaSun | undefined {
  if (panorama.height < fewestRows) return undefined;
  const middle = survey(panorama);
  const ringWidth = Math.max(Math.PI / panorama.height, (2 * Math.PI) / panorama.width, finestRing);
  const count = Math.ceil(widestSun / ringWidth) + 2;
  const rings = Array.from({ length: count }, () => ({ light: [0, 0, 0] as vec3.Vec3, solidAngle: 0 }));
  eachNear(panorama, middle, count * ringWidth, (color, solidAngle, angle) => {
    const ring = rings[Math.min(Math.floor(angle / ringWidth), count - 1)];
    ring.light = vec3.addScaled(ring.light, color, solidAngle);
    ring.solidAngle += solidAngle;
  });
  const means = rings.map(({ light, solidAngle }) => vec3.scale(light, 1 / solidAngle));
  const edge = means.findIndex((mean, ring) => ring === count - 1 || sumOf(mean) < edgeShare * middle.peak);
  if (!(middle.peak > leastContrast * sumOf(means[edge]))) return undefined;

  // The ring at the edge is taken in too, since filtering spreads the sun by a pixel.
  const radius = (edge + 1.5) * ringWidth;
  const ceiling = vec3.scale(means[edge], 2);
  let [irradiance, towards]: vec3.Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  eachNear(panorama, middle, radius, (color, solidAngle, _, direction) => {
    const excess = vec3.max(vec3.subtract(color, ceiling), [0, 0, 0]);
    irradiance = vec3.addScaled(irradiance, excess, solidAngle);
    towards = vec3.addScaled(towards, direction, sumOf(excess) * solidAngle);
  });
  if (sumOf(irradiance) < leastShare * middle.total) return undefined;
  const center = directionOf(panorama, middle.row, middle.column);
  return { direction: vec3.normalize(towards), irradiance, center, radius, ceiling };
}
