import { effectLimits } from '../../components/effects/limits.ts';
import type { Component } from '../../engine/component.ts';
import { type EntityRef, type Reader, requireEntity } from '../../engine/context.ts';
import { refuseValue, unknownName } from '../../engine/error.ts';
import { vec3 } from '../../engine/math/index.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { builtInKinds } from './built-in.ts';
import { effectKind } from './causes.ts';
import { Emitter } from './emitter.ts';
import { Evaluator } from './evaluator.ts';
import { TableCache } from './tables.ts';

/** A live particle, in the world. */
export interface SampledParticle {
  position: vec3.Vec3;
  velocity: vec3.Vec3;
  /** In seconds. */
  age: number;
  lifetime: number;
  /** Its diameter, in metres. */
  size: number;
  color: vec3.Vec3;
  opacity: number;
  emission: vec3.Vec3;
  heat: number;
  /** It stays the same for as long as the particle lives, and so tells it from the others. */
  seed: number;
}

const createCache = () => ({ tables: new TableCache(), evaluator: new Evaluator() });

/**
 * The live particles of one layer of an entity's effect, oldest first, worked out by the formulas that draw them. The
 * result is the same on every machine, so a system may act on it. A layer's own WGSL is not run.
 */
export function sampleParticles<C extends Component>(
  source: Reader<C>,
  entity: EntityRef,
  layerName: string,
): SampledParticle[] {
  refuseExtraArguments('sampleParticles', 3, arguments);
  const reader = source as unknown as Reader<Component>;
  const id = requireEntity(reader, entity);
  const causes = [effectKind, ...Object.values(builtInKinds)].flatMap(({ read }) => read({ reader }, id) ?? []);
  if (causes.length === 0) throw refuseValue(['id'], entity, 'an entity that is drawn as an effect');
  const namesOf = ({ effect }: (typeof causes)[number]): string[] => effect.layers.map(({ fixed }) => fixed.name);
  const cause = causes.find((one) => namesOf(one).includes(layerName));
  if (!cause) throw unknownName('layer', String(layerName), causes.flatMap(namesOf), ['layerName']);

  const { tables, evaluator } = reader.cached(createCache);
  const emitter = new Emitter(cause, tables);
  const particles: SampledParticle[] = [];
  if (!evaluator.begin(reader, emitter)) return particles;
  evaluator.forEach(namesOf(cause).indexOf(layerName), effectLimits.particles, (particle) => {
    const { age, lifetime, size, opacity, heat, seed } = particle;
    const [position, velocity, color, emission] = [
      particle.position,
      particle.velocity,
      particle.color,
      particle.emission,
    ].map((parts): vec3.Vec3 => [parts[0] + 0, parts[1] + 0, parts[2] + 0]);
    particles.push({
      position: vec3.add(emitter.position, position),
      velocity,
      age,
      lifetime,
      size,
      color,
      opacity,
      emission,
      heat,
      seed,
    });
  });
  return particles.sort((a, b) => b.age - a.age);
}
