// The layers that have few particles, which the CPU works out and hands to other features: lights, decals and volumes.
import type { EffectAsset } from '../../components/effects/definition.ts';
import { naturalFlame } from '../../components/effects/layer.ts';
import type { Layer } from '../../components/effects/layer-types.ts';
import { effectLimits } from '../../components/effects/limits.ts';
import type { LayerPlan } from '../../components/effects/plan.ts';
import type { Key } from '../../components/effects/values.ts';
import type { ImageAsset } from '../../components/image.ts';
import { type quat, smoothstep, vec3 } from '../../engine/math/index.ts';
import { burstOfParticle, vectorOf } from '../../queries/clouds/burst.ts';
import type { Cause } from '../../queries/effects/causes.ts';
import type { Emitter } from '../../queries/effects/emitter.ts';
import type { Evaluator } from '../../queries/effects/evaluator.ts';
import type { Particle } from '../../queries/effects/kernel/particle.wesl';
import type { Frame } from '../core/graph/frame.ts';
import { relative } from '../core/view.ts';
import { addGlow, flameOf, gradientAt } from '../effects/glow.ts';
import { burntFrom } from '../effects/scorch.ts';
import { effectSettings } from '../effects/settings.ts';
import { tethered } from '../effects/tether.ts';
import { blazeList } from '../flames/lists.ts';
import { type Decal, decalList } from '../lights/lists.ts';
import { cloudList, type ListedBurst } from '../smoke/lists.ts';

/** The heat at the start of a volume's gradient, and that below which its fire goes out. */
const [hottest, coolest] = [1.5, 0.3];

/** One particle, with its position relative to the camera. */
interface Placed {
  readonly particle: Particle;
  readonly plan: LayerPlan;
  readonly position: vec3.Vec3;
}

function addLight(frame: Frame, origin: vec3.Vec3, { particle, plan: { layer, scale }, position }: Placed): void {
  const { color, emission, heat, opacity, size } = particle;
  const radiance = vec3.add(vec3.add(vectorOf(color), vectorOf(emission)), flameOf(heat, layer.flameColor));
  const furthest = layer.range === undefined ? undefined : (2 * layer.range * scale) / size;
  addGlow(frame, tethered(frame, origin, position, size / 2), size / 2, vec3.scale(radiance, opacity), furthest);
}

/** One frame of a layer's texture. Its texels are cut out only if the renderer does not have them yet. */
function decalImage({ hash, named }: EffectAsset, { texture }: Layer, frame: number): ImageAsset | undefined {
  const [image] = (texture && named[texture.src].levels) ?? [];
  if (!texture || !image) return undefined;
  const number = Math.floor(frame) % (texture.columns * texture.rows);
  const [columns, rows] = [image.width / texture.columns, image.height / texture.rows].map((side) =>
    Math.max(Math.floor(side), 1),
  );
  const left = Math.floor(((number % texture.columns) * image.width) / texture.columns);
  const top = Math.floor((Math.floor(number / texture.columns) * image.height) / texture.rows);
  return {
    type: 'image',
    hash: `${hash} ${texture.src} ${texture.columns} ${texture.rows} ${number}`,
    ...{ columns, rows, channels: 4, white: 255 },
    get samples() {
      const samples = new Uint8Array(4 * columns * rows);
      for (let row = 0; row < rows; row++) {
        const start = 4 * ((top + row) * image.width + left);
        samples.set(image.data.subarray(start, start + 4 * columns), 4 * row * columns);
      }
      return samples;
    },
  };
}

function addDecal(frame: Frame, { effect }: Cause, { particle, plan, position }: Placed): void {
  const { color, opacity, orientation, proportions, seed, size } = particle;
  const mark: Decal = {
    kind: plan.layer.texture ? 'rectangle' : plan.layer.mark,
    texture: decalImage(effect, plan.layer, particle.frame),
    position,
    rotation: Array.from(orientation) as quat.Quat,
    halfExtents: vec3.max(vec3.scale(vectorOf(proportions), size / 2), [1e-6, 1e-6, 1e-6]),
    color: vectorOf(color),
    opacity: Math.min(opacity, 1),
    seed,
  };
  // One that follows its effect may be on a body, and goes with it.
  frame.add(decalList, mark.kind === 'scorch' && !plan.layer.follow ? burntFrom(frame, position, mark) : mark);
}

function fireOf({ cause }: Emitter, { layer: { gradient, flameColor } }: LayerPlan): ListedBurst['fire'] {
  const keys: readonly Key<vec3.Vec3>[] | undefined = gradient?.curve.length
    ? gradient.curve
    : gradient && [[0, [1, 1, 1]]];
  const stops =
    keys?.map(([at, color]) => ({ at, color: vec3.multiply(color, gradient?.max ?? color) })) ?? cause.gradient;
  if (stops)
    return (heat) =>
      vec3.scale(gradientAt(stops, (hottest - heat) / (hottest - coolest)), smoothstep(0, 1.5 * coolest, heat));
  return flameColor.every((part, at) => part === naturalFlame[at]) ? undefined : (heat) => flameOf(heat, flameColor);
}

function addVolume(frame: Frame, emitter: Emitter, drift: vec3.Vec3, { particle, plan, position }: Placed): void {
  const { form, flameColor: hue } = plan.layer;
  const { size, opacity, heat, seed } = particle;
  if (form === 'flames')
    frame.add(blazeList, { emitter, position, radius: size / 2, strength: Math.min(opacity, 1), heat, hue, seed });
  else frame.add(cloudList, { ...burstOfParticle(emitter.cause, plan, particle, drift), fire: fireOf(emitter, plan) });
}

export function listFew(frame: Frame, evaluator: Evaluator, emitter: Emitter): void {
  const { sparks, flashLight } = frame.settings(effectSettings);
  const { plan: newest, few } = emitter.spans[emitter.spans.length - 1].table;
  let origin: vec3.Vec3 | undefined;
  for (const index of few) {
    const { kind, detail } = newest.layers[index].layer;
    if ((detail && !sparks) || (kind === 'light' && !flashLight) || (kind === 'volume' && !frame.shown.smoke)) continue;
    if (!origin) evaluator.setEmitter(emitter);
    origin ??= relative(frame.view, emitter.position);
    evaluator.forEach(index, effectLimits.lightsDecalsAndVolumes, (particle, { plan }) => {
      if (!(particle.size > 0 && particle.opacity > 0)) return;
      const placed = {
        particle,
        plan: plan.layers[index],
        position: vec3.add(origin as vec3.Vec3, vectorOf(particle.position)),
      };
      if (kind === 'volume') addVolume(frame, emitter, evaluator.driftSince(particle.age), placed);
      else if (kind === 'light') addLight(frame, origin as vec3.Vec3, placed);
      else addDecal(frame, emitter.cause, placed);
    });
  }
}
