// A reflection probe: six pictures from one point, joined as the panorama that a `sky` takes.
import type { Camera } from '../../components/camera.ts';
import type { Panorama } from '../../components/sky.ts';
import { clamp, smoothstep, type vec3 } from '../../engine/math/index.ts';
import { makeView } from '../core/view.ts';

/**
 * Each picture reaches this far from its middle at a depth of 1, where 1 would do. What is found on screen, such as a
 * reflection, differs between two pictures, so they fade into each other.
 */
const reach = 1.2;

/** They look along +X, +Y, +Z, and then the other way along each. */
const rotations = [
  [0, -Math.SQRT1_2, 0, Math.SQRT1_2],
  [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
  [0, 1, 0, 0],
  [0, Math.SQRT1_2, 0, Math.SQRT1_2],
  [-Math.SQRT1_2, 0, 0, Math.SQRT1_2],
  [0, 0, 0, 1],
];

/** Adds a square picture to the sums of a panorama, whose alphas hold the weights. */
function addFace({ width, height, data }: Panorama, camera: Camera, side: number, face: Float32Array): void {
  const { right, up, forward } = makeView(camera, side, side);
  const longitudes = Array.from({ length: width }, (_, column) => 2 * Math.PI * ((column + 0.5) / width - 0.5));
  const [cosines, sines] = [longitudes.map(Math.cos), longitudes.map(Math.sin)];
  const pixelOf = (place: number): number => clamp(((place / reach + 1) * side - 1) / 2, 0, side - 1.001);
  for (let row = 0; row < height; row++) {
    const angle = (Math.PI * (row + 0.5)) / height;
    const [y, level] = [Math.cos(angle), Math.sin(angle)];
    for (let column = 0; column < width; column++) {
      const x = level * cosines[column];
      const z = level * sines[column];
      const depth = x * forward[0] + y * forward[1] + z * forward[2];
      if (depth <= 0) continue;
      const across = (x * right[0] + y * right[1] + z * right[2]) / depth;
      const down = -(x * up[0] + y * up[1] + z * up[2]) / depth;
      const weight = 1 - smoothstep(1 / reach, reach, Math.max(Math.abs(across), Math.abs(down)));
      if (weight === 0) continue;
      const left = pixelOf(across);
      const top = pixelOf(down);
      const to = 4 * (row * width + column);
      for (let corner = 0; corner < 4; corner++) {
        const share = weight * (corner & 1 ? left % 1 : 1 - (left % 1)) * (corner & 2 ? top % 1 : 1 - (top % 1));
        const from = 4 * ((Math.floor(top) + (corner >> 1)) * side + Math.floor(left) + (corner & 1));
        for (let channel = 0; channel < 3; channel++) data[to + channel] += share * face[from + channel];
      }
      data[to + 3] += weight;
    }
  }
}

/** `draw` gives the radiance that a camera sees, on a square of `side` pixels. */
export async function capturePanorama(
  position: vec3.Vec3,
  width: number,
  draw: (camera: Camera, side: number) => Promise<Float32Array>,
): Promise<Panorama> {
  const height = Math.ceil(width / 2);
  const data = new Float32Array(4 * width * height);
  // The middle of a picture then has as many pixels to a radian as the panorama.
  const side = Math.ceil((width * reach) / Math.PI);
  for (const rotation of rotations) {
    const camera = { position, rotation, fov: (360 / Math.PI) * Math.atan(reach) };
    addFace({ width, height, data }, camera, side, await draw(camera, side));
  }
  for (let at = 0; at < data.length; at++) data[at] /= data[at | 3];
  return { width, height, data };
}
