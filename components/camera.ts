import { type Component, defineComponent } from '../engine/component.ts';
import { type Reader, requireReader } from '../engine/context.ts';
import { RepriseError, refuseValue, unknownName } from '../engine/error.ts';
import { field, type Inputs } from '../engine/fields/field.ts';
import { worldExtent, worldPose } from './transform.ts';

const place = { min: -worldExtent, max: worldExtent, unit: 'm' };

const lens = {
  target: field.optional(
    field.vec3({ ...place, description: 'The point looked at, in the world. Without one, it looks along its own −Z' }),
  ),
  up: field.vec3({ default: [0, 1, 0], nonZero: 'any' }),
  fov: field.number({ default: 50, min: 0.01, max: 179, unit: '°', description: 'Vertical' }),
  orthoHeight: field.optional(
    field.number({ min: 0.001, max: 1e6, unit: 'm', description: 'Makes the view orthographic' }),
  ),
  near: field.optional(
    field.number({ min: 0, max: 1e6, unit: 'm', description: 'By default 0.05, or 0 if orthographic' }),
  ),
  far: field.optional(
    field.number({ min: 0.001, max: 1e9, unit: 'm', description: 'By default no limit, or 10 km if orthographic' }),
  ),
};

export function checkClipRange({ near = 0, far = Infinity }: { near?: number; far?: number }): void {
  if (far <= near) throw refuseValue(['camera', 'far'], far, `more than near, which is ${near}`);
}

export const camera = defineComponent({
  name: 'camera',
  description: 'A named view',
  fields: lens,
  check: checkClipRange,
});

export const cameraFields = {
  position: field.vec3(place),
  rotation: field.optional(field.quaternion({ default: undefined })),
  ...lens,
};

/** A view to draw: `position`, and `target` or `rotation`. */
export type Camera = Inputs<typeof cameraFields> & { readonly position: readonly number[] };

/** The view from the camera entity with this name; with no name, from "main" or else the first. */
export function readCamera(
  reader: Pick<Reader<Component>, 'get' | 'has' | 'query' | 'nameOf' | 'parentOf'>,
  name?: string,
): Camera {
  requireReader(reader);
  const ids = reader.query(camera);
  if (ids.length === 0) throw new RepriseError('there is no entity with a camera');
  const id = ids.find((candidate) => reader.nameOf(candidate) === (name ?? 'main'));
  if (name !== undefined && !id)
    throw unknownName(
      'camera',
      name,
      ids.flatMap((candidate) => reader.nameOf(candidate) ?? []),
      [],
    );
  const { position, rotation } = worldPose(reader, id ?? ids[0]);
  const fields = reader.get(id ?? ids[0], camera);
  return fields?.target ? { position, ...fields } : { position, rotation, ...fields };
}
