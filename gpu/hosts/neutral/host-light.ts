import { sun } from '../../../components/sun.ts';
import { field } from '../../../engine/fields/field.ts';
import { parseFields } from '../../../engine/fields/parse.ts';
import { defaultSky, type SkyDescription } from '../../sky/description.ts';
import { radianceField, type SurroundingsReader } from './surroundings.ts';
import type { HostLight } from './types.ts';

const lightFields = {
  sun: field.optional(field.object(sun.fields)),
  fog: field.optional(field.object({ color: radianceField, density: field.number({ min: 0, max: 10, unit: '1/m' }) })),
};

/** Checks the daylight that a host gives, and describes it as a sky that is a panorama. */
export function describeHostLight(light: HostLight, surroundings: SurroundingsReader): SkyDescription {
  const { ambient, sky = ambient, ...rest } = light ?? {};
  const { sun: hostSun, fog } = parseFields(lightFields, rest, ['light']);
  return {
    kind: 'map',
    color: defaultSky.color,
    clouds: defaultSky.clouds,
    fogDensity: fog?.density ?? 0,
    sun: hostSun,
    map: surroundings.read('ambient', ambient),
    mirroredMap: surroundings.read('sky', sky),
    fogMap: fog && surroundings.read('fog', { color: fog.color }),
  };
}
