import depth from '../core/depth.wesl?raw';
import type { Shader } from '../core/device/shader.ts';
import maths from '../core/maths.wesl?raw';
import radiance from '../core/radiance.wesl?raw';
import samplers from '../core/samplers.wesl?raw';
import view from '../core/view.wesl?raw';
import noise from '../noise/noise.wesl?raw';
import cascades from '../shadows/cascades.wesl?raw';
import hostShadow from '../shadows/host_shadow.wesl?raw';
import daylight from '../sky/daylight.wesl?raw';
import { linkShader } from './link.ts';

/** The shader files that a game's own may import. Every host provides their resources before a game's passes run. */
const library = {
  'core/depth.wesl': depth,
  'core/maths.wesl': maths,
  'core/radiance.wesl': radiance,
  'core/samplers.wesl': samplers,
  'core/view.wesl': view,
  'noise/noise.wesl': noise,
  'shadows/cascades.wesl': cascades,
  'shadows/host_shadow.wesl': hostShadow,
  'sky/daylight.wesl': daylight,
};

const root = 'shader.wesl';

export async function linkWithLibrary(code: string): Promise<Shader> {
  return (await linkShader(root, { ...library, [root]: code.replaceAll('reprise::', 'package::') })).shader;
}
