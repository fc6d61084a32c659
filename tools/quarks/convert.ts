// Turns a file of three.quarks into an effect. Each system becomes a layer, and each sub-emitter a child.
import { type EffectDefinition, loadEffect, type math, RepriseError } from 'reprise';
import { mat4d, quatd } from 'wgpu-matrix';
import {
  type Behavior,
  frameRate,
  type Note,
  type QuarksFile,
  renderModes,
  type SceneNode,
  type System,
  subEmitterModes,
} from './format.ts';
import { lookBehaviors, lookOf } from './look.ts';
import { motionBehaviors, motionOf, type Placement } from './motion.ts';
import { constant, isZero, meanAt, numberOf, type Spread, scaled, valueFrom } from './values.ts';

export interface Converted {
  readonly definition: EffectDefinition;
  /** The images that it names, by their paths from it. */
  readonly images: ReadonlyMap<string, Uint8Array>;
  /** A sentence for each thing that could not be carried over as it was. */
  readonly notes: readonly string[];
}

type Layer = Record<string, unknown>;

interface Placed {
  readonly name: string;
  readonly system: System;
  readonly place: Placement;
}

const carried = [...motionBehaviors, ...lookBehaviors, 'EmitSubParticleSystem', 'WidthOverLength'];
/** These may come more than once in a system. */
const repeatable = ['ApplyForce', 'ForceOverLife', 'EmitSubParticleSystem'];
const unmoved: Placement = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: 1 };

/** A trail is a ribbon that its particle, which is not drawn, leaves behind it. */
function trailOf(name: string, system: System, look: Layer, note: Note): Layer {
  const { size, color, opacity, rotation, spin, ...surface } = look;
  const frames = meanAt(numberOf(system.rendererEmitterSettings?.startLength ?? 30, note), 0.5)[0];
  const width = system.behaviors.find(({ type }) => type === 'WidthOverLength')?.width;
  const ribbon = {
    name: `${name} trail`,
    kind: 'ribbon',
    rate: frameRate,
    lifetime: frames / frameRate,
    inherit: { color: true, size: !width },
    size: width && valueFrom({ life: numberOf(width, note), least: 0 }),
    ...surface,
  };
  return { visible: false, size, color, opacity, children: [ribbon] };
}

class Converter {
  readonly notes = new Set<string>();
  readonly images = new Map<string, Uint8Array>();
  readonly #systems = new Map<string, Placed>();
  readonly #names = new Set<string>();
  readonly #paths = new Map<string, string>();

  constructor(
    private readonly file: QuarksFile,
    private readonly stem: string,
  ) {
    this.#collect(file.object, mat4d.identity());
  }

  layers(): Layer[] {
    return [...this.#systems.values()].flatMap((placed) =>
      placed.system.onlyUsedByOther ? [] : this.#rootLayer(placed),
    );
  }

  #collect(node: SceneNode, above: Float64Array): void {
    const matrix = node.matrix ? mat4d.multiply(above, node.matrix) : above;
    const name = node.name || (node.ps ? 'particles' : node.type);
    if (node.ps) {
      const scales = [...mat4d.getScaling(matrix)];
      const rotation = [
        ...quatd.normalize(
          quatd.fromMat(
            mat4d.scale(
              matrix,
              scales.map((part) => 1 / part),
            ),
          ),
        ),
      ] as math.quat.Quat;
      const scale = (scales[0] + scales[1] + scales[2]) / 3;
      if (scales.some((part) => Math.abs(part / scale - 1) > 0.01))
        this.notes.add(`${name}: it is scaled alike along every axis`);
      const position = [...mat4d.getTranslation(matrix)] as math.vec3.Vec3;
      this.#systems.set(node.uuid, { name, system: node.ps, place: { position, rotation, scale } });
    } else if (!['Group', 'Object3D', 'Scene'].includes(node.type))
      this.notes.add(`${name}: a ${node.type} is left out`);
    for (const child of node.children ?? []) this.#collect(child, matrix);
  }

  #uniqueName(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.#names.has(name); count++) name = `${wanted} ${count}`;
    this.#names.add(name);
    return name;
  }

  #pathOf(texture: string, note: Note): string | undefined {
    const uuid = this.file.textures?.find((one) => one.uuid === texture)?.image ?? '';
    const url = this.file.images?.find((one) => one.uuid === uuid)?.url;
    const [, kind, data] = /^data:image\/(png|jpeg|webp);base64,(.*)$/s.exec(String(url)) ?? [];
    if (!data) {
      note('its texture is left out, since the file does not hold it as a PNG, a JPEG or a WebP');
      return undefined;
    }
    const path = this.#paths.get(uuid) ?? `${this.stem}-${this.#paths.size + 1}.${kind}`;
    this.#paths.set(uuid, path);
    this.images.set(path, Buffer.from(data, 'base64'));
    return path;
  }

  /** All of a layer but for when it emits. `progress` is given for one burst, which then takes its values there. */
  #bodyOf({ name: given, system, place }: Placed, lineage: readonly System[], progress?: number): Layer {
    const note = this.#noteFor(given);
    const name = this.#uniqueName(given);
    for (const [index, { type }] of system.behaviors.entries()) {
      const isRepeat = !repeatable.includes(type) && system.behaviors.findIndex((other) => other.type === type) < index;
      if (isRepeat || !carried.includes(type)) note(`${isRepeat ? 'a second ' : 'the behaviour '}${type} is left out`);
    }
    const atBirth = (spread: Spread): Spread =>
      spread.curve && progress !== undefined ? constant(...meanAt(spread, progress)) : spread;
    const look = lookOf({ file: this.file, system, note, atBirth, pathOf: (texture) => this.#pathOf(texture, note) });
    const form = system.renderMode === renderModes.trail ? trailOf(name, system, look, note) : look;
    const children = system.behaviors.flatMap((behavior) =>
      behavior.type === 'EmitSubParticleSystem' ? this.#childLayers(behavior, [...lineage, system], note) : [],
    );
    children.unshift(...((form.children ?? []) as Layer[]));
    return {
      name,
      lifetime: valueFrom({ start: atBirth(numberOf(system.startLife, note)), least: 0 }),
      ...motionOf(system, place, (member) => atBirth(numberOf(system[member], note)), note),
      ...form,
      children: children.length > 0 ? children : undefined,
    };
  }

  #noteFor(name: string): Note {
    return (text) => this.notes.add(`${name}: ${text}`);
  }

  #emissionOf({ name, system }: Placed) {
    const note = this.#noteFor(name);
    const rate = numberOf(system.emissionOverTime, note);
    const bursts = (system.emissionBursts ?? []).flatMap(({ time, count, probability = 1 }) => {
      if (probability < 1) note('a burst that may not happen always does, with that share of its particles');
      const size = scaled(numberOf(count, note), Math.min(probability, 1));
      return isZero(size) || time > system.duration
        ? []
        : { time, count: size.curve ? constant(...meanAt(size, time / system.duration)) : size };
    });
    const byDistance = meanAt(numberOf(system.emissionOverDistance, note), 0.5)[0];
    return { note, bursts, byDistance, rate: isZero(rate) ? undefined : valueFrom({ life: rate, least: 0 }) };
  }

  #rootLayer(placed: Placed): Layer[] {
    const { duration, looping, prewarm, worldSpace } = placed.system;
    const { note, bursts, rate, byDistance } = this.#emissionOf(placed);
    if (!rate && !byDistance && bursts.length === 0) {
      note('it emits nothing, and is left out');
      return [];
    }
    if (prewarm && looping) note(`it is not prewarmed; give the effect a startTime ${duration} s in the past`);
    const all = bursts.map(({ time, count }) => ({
      time: Math.min(time, 0.999 * duration),
      count: valueFrom({ start: count }),
    }));
    const [first, later] = all[0]?.time === 0 ? [all[0].count, all.slice(1)] : [undefined, all];
    const isOneBurst = !rate && !byDistance && !looping && later.length === 0;
    const { name, ...body } = this.#bodyOf(placed, [], isOneBurst ? 0 : undefined);
    const timing = isOneBurst
      ? {}
      : { duration, loop: looping || undefined, bursts: later.length > 0 ? later : undefined };
    return [
      {
        name,
        ...timing,
        burst: first,
        rate,
        rateByDistance: byDistance * placed.place.scale || undefined,
        follow: !worldSpace || undefined,
        ...body,
      },
    ];
  }

  #childLayers(behavior: Behavior, lineage: readonly System[], parentNote: Note): Layer[] {
    const { subParticleSystem, mode = subEmitterModes.frame, emitProbability = 1, useVelocityAsBasis } = behavior;
    const found = this.#systems.get(subParticleSystem);
    if (!found || lineage.includes(found.system) || lineage.length >= 3) {
      parentNote(`a sub-emitter that ${found ? 'is nested too deeply' : 'is not in the file'} is left out`);
      return [];
    }
    const { note, bursts, rate, byDistance } = this.#emissionOf(found);
    if (byDistance) note('a sub-emitter does not emit by distance');
    const { duration } = found.system;
    const layerWith = (timing: Layer, progress?: number): Layer => {
      const { name, ...body } = this.#bodyOf({ ...found, place: unmoved }, lineage, progress);
      const aim = useVelocityAsBasis && { alignToParent: true, orientation: undefined };
      return { name, ...timing, chance: emitProbability < 1 ? emitProbability : undefined, ...body, ...aim };
    };
    if (mode === subEmitterModes.frame) {
      note(`a sub-emitter that starts in every frame is given an even rate, for ${frameRate} frames a second`);
      const each = bursts.reduce(
        (sum, { count }) => sum + meanAt(count, 0)[0],
        meanAt(numberOf(found.system.emissionOverTime, note), 0.5)[0] * duration,
      );
      return each > 0 ? [layerWith({ at: 'life', rate: each * frameRate }, 0)] : [];
    }
    const at = mode === subEmitterModes.death ? 'death' : 'birth';
    return [
      ...bursts.map(({ time, count }) =>
        layerWith({ at, start: time || undefined, burst: valueFrom({ start: count }) }, time / duration),
      ),
      ...(rate ? [layerWith({ at: at === 'death' ? at : 'life', duration, rate })] : []),
    ];
  }
}

/** three.quarks lets a setting do nothing, and an effect does not. This takes such fields out, until the effect loads. */
async function withoutIdleFields(definition: EffectDefinition, images: Converted['images']): Promise<void> {
  const read = async ({ pathname }: URL): Promise<Uint8Array> =>
    images.get(decodeURIComponent(pathname.slice(1))) as Uint8Array;
  try {
    await loadEffect(definition, { base: 'file:///', read });
  } catch (error) {
    if (!(error instanceof RepriseError && error.message.includes('would have no effect'))) throw error;
    const holder = error.path
      .slice(0, -1)
      .reduce<Layer>((part, key) => part[key] as Layer, definition as unknown as Layer);
    if (!Object.hasOwn(holder, error.path.at(-1) as string)) throw error;
    delete holder[error.path.at(-1) as string];
    await withoutIdleFields(definition, images);
  }
}

/** The images are named after `stem`. */
export async function convertQuarks(json: unknown, stem: string): Promise<Converted> {
  if (typeof (json as QuarksFile | null)?.object?.type !== 'string')
    throw new RepriseError('it is not a file of three.quarks: it has no "object"');
  let converter: Converter;
  let layers: Layer[];
  try {
    converter = new Converter(json as QuarksFile, stem);
    layers = converter.layers();
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    throw new RepriseError(`one of its particle systems is incomplete: ${cause.message}`, { cause });
  }
  if (layers.length === 0) throw new RepriseError('it has no particle system that emits by itself');
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toPrecision(5)) : value;
  const definition = JSON.parse(JSON.stringify({ format: 1, layers }, rounded));
  await withoutIdleFields(definition, converter.images);
  return { definition, images: converter.images, notes: [...converter.notes] };
}
