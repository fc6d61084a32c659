import { computePipeline } from '../core/device/pipelines.ts';
import { createTexture, type ViewedTexture } from '../core/device/resources.ts';
import { definePass } from '../core/graph/pass.ts';
import makeNoiseShader from './make-noise.wesl';
import noiseModule, { noiseTexels } from './noise.wesl';

const makeNoise = computePipeline(makeNoiseShader);
const size = [noiseTexels, noiseTexels, noiseTexels];

class NoiseTextures {
  isFilled = false;
  readonly billow: ViewedTexture;
  readonly smooth: ViewedTexture;
  readonly lattice: ViewedTexture;

  constructor(device: GPUDevice) {
    this.billow = createTexture(device, 'billow noise', { format: 'rgba16float', size, dimension: '3d' });
    this.smooth = createTexture(device, 'smooth noise', { format: 'rgba16float', size, dimension: '3d' });
    this.lattice = createTexture(device, 'lattice noise', { format: 'rgba8unorm', size, dimension: '3d' });
  }

  dispose(): void {
    for (const { texture } of [this.billow, this.smooth, this.lattice]) texture.destroy();
  }
}

/** Provides the textures that all procedural detail is read from. They are filled in the first frame. */
export const provideNoise = definePass({
  name: 'noise',
  pipelines: [makeNoise],
  run(frame) {
    const textures = frame.state(NoiseTextures);
    const { billow, smooth, lattice } = textures;
    if (!textures.isFilled)
      frame.dispatch(makeNoise, size, { billowOut: billow.view, smoothOut: smooth.view, latticeOut: lattice.view });
    textures.isFilled = true;
    frame.provide(noiseModule, { billowNoise: billow.view, smoothNoise: smooth.view, latticeNoise: lattice.view });
  },
});
