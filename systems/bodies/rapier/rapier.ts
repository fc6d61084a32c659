import {
  init,
  type Rotation,
  SerializationPipeline,
  type Vector,
  World,
} from '@dimforge/rapier3d-deterministic-compat';
import { RepriseError } from '../../../engine/error.ts';
import type { quat, vec3 } from '../../../engine/math/index.ts';

/** Started once for all worlds: a second `init` that overlapped the first would swap the memory under them. */
export const ready: Promise<void> = init();

export * from '@dimforge/rapier3d-deterministic-compat';

/** `World.restoreSnapshot`, but it frees at once what that leaves to the garbage collector. */
export function restoreWorld(bytes: Uint8Array): World {
  const pipeline = new SerializationPipeline();
  const parts = pipeline.raw.deserializeAll(bytes);
  pipeline.free();
  if (!parts) throw new RepriseError("the checkpoint's rigid bodies are damaged, and cannot be restored");
  const world = World.fromRaw(parts);
  parts.free();
  return world;
}

export function vectorAt(numbers: ArrayLike<number>, at = 0): Vector {
  return { x: numbers[at], y: numbers[at + 1], z: numbers[at + 2] };
}

export function rotationAt(numbers: ArrayLike<number>, at = 0): Rotation {
  return { ...vectorAt(numbers, at), w: numbers[at + 3] };
}

export function fromVector({ x, y, z }: Vector): vec3.Vec3 {
  return [x, y, z];
}

export function fromRotation({ x, y, z, w }: Rotation): quat.Quat {
  return [x, y, z, w];
}
