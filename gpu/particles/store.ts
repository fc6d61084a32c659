import type { EffectAsset } from '../../components/effects/definition.ts';
import { drawnKinds } from '../../components/effects/layer.ts';
import { cornersOf, isBuiltInMesh } from '../../components/effects/meshes.ts';
import type { LayerPlan } from '../../components/effects/plan.ts';
import { greatestOf } from '../../components/effects/values.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { Cue } from '../../queries/effects/cues.ts';
import type { EffectTable } from '../../queries/effects/tables.ts';
import { GrowingBuffer } from '../core/device/growing-buffer.ts';
import type { Frame } from '../core/graph/frame.ts';
import { ImageStore } from './images.ts';
import imageModule from './images.wesl';
import lookModule, { constants as codes, Look } from './look.wesl';
import { shaderNumber } from './programs.ts';
import { Layer } from './records.ts';

/** A layer that is laid over the picture. */
export interface StoredLayer {
  /** Its place among the records on the GPU. */
  readonly number: number;
  readonly cue: Cue;
  readonly isDetail: boolean;
  readonly castsShadow: boolean;
  readonly isAdditive: boolean;
  readonly hasShader: boolean;
  /** Its greatest size, if it is plain enough to be drawn as specks. */
  readonly speckSize: number | undefined;
}

/** A layer with fewer particles than this is always sorted, which is exact and costs it little. */
const fewestSpecks = 4096;
/** Everything is stored anew once there are this many layers, and most of them have gone out of use. */
const crowded = 8192;
/** The same once the trees of obstacles take this many bytes. */
const spareTreeBytes = 2 ** 22;
const entryBytes = 16;

function speckSizeOf({ layer, particles, scale }: LayerPlan): number | undefined {
  const { kind, blend, look, facing, texture, wgsl, proportions, inherit } = layer;
  const isRound = !proportions.curve.length && [...proportions.min, ...proportions.max].every((part) => part === 1);
  const isGlow = kind === 'sprite' && blend === 'additive' && look === 'glow' && facing !== 'fixed' && isRound;
  const isPlain = !texture && !wgsl && !inherit.size && greatestOf(layer.erosion) + greatestOf(layer.distortion) === 0;
  return particles >= fewestSpecks && isGlow && isPlain ? greatestOf(layer.size) * scale : undefined;
}

/** A mesh's corners as look.wesl describes them, centred, and with a longest side of 1. */
function cornerEntries(name: string, { named }: EffectAsset): number[] {
  const corners = cornersOf(name, named);
  const [low, high] = [vec3.min, vec3.max].map((pick) =>
    corners.reduce((bound, { position }) => pick(bound, position), corners[0]?.position ?? [0, 0, 0]),
  );
  const [middle, longest] = [vec3.lerp(low, high, 0.5), Math.max(...vec3.subtract(high, low)) || 1];
  return corners.flatMap(({ position, normal, uv, color }) => [
    ...vec3.scale(vec3.subtract(position, middle), 1 / longest),
    ...[uv[0], ...normal, uv[1], ...color, 0],
  ]);
}

/** Keeps the tables of effects on the GPU, for as long as they are in use. */
export class TableStore {
  readonly layers: GrowingBuffer;
  /** What lasts comes first. The paths and the wind of one frame follow it. */
  readonly table: GrowingBuffer;
  readonly #looks: GrowingBuffer;
  readonly #images: ImageStore;
  /** The layers of each table, and the last frame that it was used in. */
  readonly #stored = new Map<EffectTable, { readonly layers: (StoredLayer | undefined)[]; frame: number }>();
  /** Where the corners or the surface of each mesh start in the table. */
  readonly #meshes = new Map<unknown, number>();
  /** The trees of obstacles that this frame uses, and the bytes of all that are stored. */
  readonly #usedTrees = new Set<Float32Array>();
  #treeBytes = 0;
  #lastingBytes = 0;
  #frame = 0;
  #usedLayers = 0;
  #shaderRules = '';

  constructor(device: GPUDevice) {
    this.layers = new GrowingBuffer(device, 'effect layers');
    this.table = new GrowingBuffer(device, 'effect table');
    this.#looks = new GrowingBuffer(device, 'effect looks');
    this.#images = new ImageStore(device);
  }

  /** `shaderRules` tells apart the settings under which a layer's own WGSL is run. */
  beginFrame(shaderRules: string): void {
    const isCrowded = this.layers.length / Layer.size > Math.max(crowded, 4 * this.#usedLayers);
    const usedBytes = [...this.#usedTrees].reduce((sum, { byteLength }) => sum + byteLength, 0);
    const hasOldTrees = this.#treeBytes > Math.max(spareTreeBytes, 3 * usedBytes);
    this.#usedTrees.clear();
    if (isCrowded || hasOldTrees || this.#images.isCrowded || shaderRules !== this.#shaderRules) {
      for (const part of [this.#stored, this.#meshes, this.#images]) part.clear();
      for (const buffer of [this.layers, this.#looks]) buffer.truncate(0);
      this.#lastingBytes = this.#treeBytes = 0;
    }
    this.table.truncate(this.#lastingBytes);
    this.#shaderRules = shaderRules;
    this.#usedLayers = 0;
    this.#frame++;
  }

  /** One for each layer of the table; `undefined` for those that are not laid over the picture. */
  layersOf(frame: Frame, table: EffectTable): readonly (StoredLayer | undefined)[] {
    let stored = this.#stored.get(table);
    if (!stored) {
      stored = { layers: this.#store(frame, table), frame: 0 };
      this.#stored.set(table, stored);
    }
    if (stored.frame !== this.#frame) this.#usedLayers += stored.layers.length;
    stored.frame = this.#frame;
    return stored.layers;
  }

  /** Where a tree of obstacles starts in the table. Its first call for a tree must come before all `addPassing`. */
  placeOfObstacles(entries: Float32Array): number {
    this.#usedTrees.add(entries);
    if (!this.#meshes.has(entries)) this.#treeBytes += entries.byteLength;
    return this.#addMesh(entries, () => entries);
  }

  /** Adds entries to the table for this frame alone, and gives the place of the first. Call it after all `layersOf`. */
  addPassing(entries: ArrayLike<number>): number {
    return this.table.addNumbers(entries) / entryBytes;
  }

  provideLooks(frame: Frame): void {
    frame.provide(lookModule, { looks: this.#looks.flush() });
    if (this.#images.leftOut > 0) frame.counts.effectTexturesLeftOut = this.#images.leftOut;
    frame.provide(imageModule, { effectTexels: this.#images.flush() });
  }

  dispose(): void {
    for (const part of [this.layers, this.table, this.#looks, this.#images]) part.dispose();
  }

  #addLasting(entries: ArrayLike<number>): number {
    const first = this.addPassing(entries);
    this.#lastingBytes = this.table.length;
    return first;
  }

  #addMesh(key: unknown, entries: () => ArrayLike<number>): number {
    if (!this.#meshes.has(key)) this.#meshes.set(key, this.#addLasting(entries()));
    return this.#meshes.get(key) as number;
  }

  #store(frame: Frame, { plan, records, keys, surfaces, cues }: EffectTable): (StoredLayer | undefined)[] {
    const first = this.layers.length / Layer.size;
    const firstKey = this.#addLasting(keys);
    const placed = records.map((record, index) => {
      const surface = surfaces[index];
      return { ...record, firstKey, firstTriangle: surface ? this.#addMesh(surface, () => surface) : 0 };
    });
    const looks = plan.layers.map((layer) => this.#lookOf(frame, layer, plan.effect, records[layer.index].facing));
    this.layers.addStructs(Layer, placed);
    this.#looks.addStructs(Look, looks);
    return plan.layers.map((own, index) => {
      const { visible, kind, detail, castsShadow, blend } = own.layer;
      if (!visible || !drawnKinds.includes(kind)) return undefined;
      return {
        number: first + index,
        cue: cues[index],
        isDetail: detail,
        castsShadow,
        isAdditive: blend === 'additive',
        hasShader: looks[index].shader > 0,
        speckSize: speckSizeOf(own),
      };
    });
  }

  #lookOf(frame: Frame, { layer, scale, timeScale }: LayerPlan, effect: EffectAsset, facing: number) {
    const { kind, mesh, texture } = layer;
    const isDrawn = drawnKinds.includes(kind);
    const imageOf = (src: string | undefined): readonly number[] =>
      src && isDrawn ? this.#images.placeOf(effect.named[src].levels ?? []) : [];
    const meshKey = isBuiltInMesh(mesh) ? mesh : effect.named[mesh];
    return {
      kind: isDrawn ? codes[`${kind as 'sprite'}Kind`] : 0,
      pattern: texture ? codes.imagePattern : codes[`${layer.look}Pattern`],
      blend: codes[`${layer.blend}Blend`],
      facing,
      flameColor: layer.flameColor,
      noiseScale: layer.noiseScale,
      softness: layer.softness,
      churn: layer.churn / timeScale,
      sortOffset: layer.sortOffset * scale,
      rim: layer.rim,
      isMirrored: layer.mirrored,
      isClosed: kind === 'mesh' && isBuiltInMesh(mesh) && layer.look === 'solid' && !texture && layer.rim === 0,
      firstCorner: kind === 'mesh' ? this.#addMesh(meshKey, () => cornerEntries(mesh, effect)) : 0,
      shader: shaderNumber(frame, effect, layer),
      inputs: layer.inputs,
      image: imageOf(texture?.src),
      motion: imageOf(texture?.motion),
      sixWay: imageOf(texture?.sixWay),
      repeat: texture?.repeat ?? [1, 1],
      scroll: texture?.scroll.map((speed) => speed / timeScale) ?? [],
      frames: [texture?.columns ?? 1, texture?.rows ?? 1],
      blendsFrames: texture?.blendFrames ?? false,
      motionScale: texture?.motionScale ?? 0,
    };
  }
}
