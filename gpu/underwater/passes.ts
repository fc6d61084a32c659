import { wrapAngle } from '../../components/water/dispersion.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import overlayShader from './overlay.wesl';
import { underwaterSettings } from './settings.ts';

const tint = computePipeline(overlayShader);

/** Those of its four ripples, in rad/s. */
const frequencies = [1.3, 1.7, 2.1, 2.9];

export const layOverlay = definePass({
  name: 'underwater overlay',
  pipelines: [tint],
  when: (frame) => frame.settings(underwaterSettings).underwaterEnabled,
  run(frame) {
    const settings = frame.settings(underwaterSettings);
    const radianceOut = frame.texture('radiance with overlay', 'rgba16float');
    const overlay = {
      tint: settings.underwaterTint,
      visibility: settings.underwaterVisibility,
      distortion: settings.underwaterDistortion,
      phases: frequencies.map((frequency) => wrapAngle(frequency * frame.snapshot.time)),
    };
    frame.dispatch(tint, frame.view.size, { overlay, radianceOut });
    frame.radiance = radianceOut;
  },
});
