// How the kernel's records lie in memory. Its own files are translated for the CPU, and do not say.
import type {
  Emitter as EmitterValues,
  Layer as LayerValues,
  Particle as ParticleValues,
  Run as RunValues,
} from '../../queries/effects/kernel/records.wesl';
import type { StructLayout } from '../core/device/shader.ts';
import castShader from './cast.wesl';
import evaluateShader from './evaluate.wesl';

const { emitters, layers, runs } = evaluateShader.resources;

export const Emitter = emitters.struct as StructLayout<EmitterValues>;
export const Layer = layers.struct as StructLayout<LayerValues>;
export const Particle = castShader.resources.particles.struct as StructLayout<ParticleValues>;
export const Run = runs.struct as StructLayout<RunValues>;
