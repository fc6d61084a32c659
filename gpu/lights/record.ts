import type { PointLight } from './lists.ts';
import type { PointLight as LightRecord } from './local.wesl';

/** A light as local.wesl has it. */
export const lightRecord = (light: PointLight, map: readonly number[] = []): LightRecord => ({
  ...light,
  beam: light.beam ?? [],
  map,
});
