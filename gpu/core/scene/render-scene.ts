import { material } from '../../../components/material.ts';
import { shape } from '../../../components/shape/shape.ts';
import { worldPose } from '../../../components/transform.ts';
import { quat, type vec3 } from '../../../engine/math/index.ts';
import type { Frame } from '../graph/frame.ts';
import type { FrameInput } from '../graph/input.ts';
import { Batch, type BatchTraits, type TextureSet } from './batch.ts';
import { SolidTracker } from './changed-solids.ts';
import { drawnPose, MeshInstance, planeUnder } from './instance.ts';
import materialModule, { Material } from './material.wesl';
import { resolveMaterial } from './materials.ts';
import { MeshPool } from './mesh-pool.ts';
import meshModule from './meshes.wesl';
import placementModule, { Placement } from './placement.wesl';
import { RecordBuffer } from './record-buffer.ts';
import { type DrawnKind, drawnKinds, type ShapePart } from './shapes.ts';

/** An entity that is drawn. */
interface DrawnEntity {
  readonly kind: DrawnKind;
  readonly instances: readonly MeshInstance[];
}

/** An instance's order is its entity's id times this, plus the number of its part. */
const mostParts = 2 ** 20;

/** Shifts an entity's pattern, so that equal shapes do not have equal stains. */
const patternOffsetOf = (id: number): vec3.Vec3 => [(id % 61) * 3.7, (id % 53) * 5.3, (id % 47) * 4.1];

/** Those with two sides come first, so that each pipeline is set once. */
const drawingOrder = (a: Batch, b: Batch): number =>
  Number(b.traits.doubleSided) - Number(a.traits.doubleSided) ||
  a.firstOrder - b.firstOrder ||
  (a.key < b.key ? -1 : 1);

/**
 * The solids of a snapshot, kept on the GPU. Each frame changes only the instances of the entities that have changed,
 * so what stands still costs nothing. Nothing in it depends on the camera, but for where an endless plane is drawn.
 */
export class RenderScene {
  /** In the order in which they are drawn. This is a new list whenever an instance has come or gone. */
  batches: readonly Batch[] = [];
  /** One more than the highest slot that an instance has had. */
  slotCount = 0;
  readonly meshes: MeshPool;
  readonly #tracker = new SolidTracker();
  readonly #materials = new RecordBuffer('materials', Material);
  readonly #placements = new RecordBuffer('solids', Placement);
  readonly #entities = new Map<number, DrawnEntity>();
  readonly #planes = new Set<number>();
  readonly #batchesByKey = new Map<string, Batch>();
  readonly #touched = new Set<Batch>();
  readonly #freeSlots: number[] = [];
  #textureSets = new Map<string, TextureSet>();
  #lastTextureSet = 0;
  #hasNewMembers = false;

  constructor(device: GPUDevice) {
    this.meshes = new MeshPool(device);
  }

  get instanceCount(): number {
    return this.slotCount - this.#freeSlots.length;
  }

  /** Follows the frame's snapshot, and provides the scene's buffers to its shaders. */
  update(frame: Frame): void {
    const { reshaped, moved } = this.#tracker.since(frame.reader);
    for (const id of reshaped) this.#remove(id);
    for (const id of reshaped) this.#add(frame, id);
    for (const id of moved) this.#place(frame, id);
    for (const id of this.#planes) this.#place(frame, id);
    for (const batch of this.#touched) batch.commit();
    this.#touched.clear();
    if (this.#hasNewMembers) this.#listBatches();

    frame.provide(meshModule, { vertices: this.meshes.vertices.buffer, indices: this.meshes.indices.buffer });
    frame.provide(materialModule, { materials: this.#materials.flush(frame) });
    frame.provide(placementModule, { placements: this.#placements.flush(frame) });
  }

  endFrame(): void {
    this.#materials.endFrame();
    this.#placements.endFrame();
  }

  dispose(): void {
    for (const part of [this.meshes, this.#materials, this.#placements]) part.dispose();
  }

  #remove(id: number): void {
    for (const instance of this.#entities.get(id)?.instances ?? []) {
      instance.batch.remove(instance);
      this.#touched.add(instance.batch);
      this.#freeSlots.push(instance.slot);
      this.#hasNewMembers = true;
    }
    this.#entities.delete(id);
    this.#planes.delete(id);
  }

  #add({ reader }: FrameInput, id: number): void {
    const solid = reader.view(id, shape);
    if (!solid?.visible) return;
    const kind = drawnKinds[solid.kind];
    const own = reader.view(id, material);
    const instances = kind.parts(solid, reader, id).flatMap((part, index) => {
      const ofModel = part.source?.model.materials[part.source.material];
      const resolved = resolveMaterial(own, kind.ground !== undefined, ofModel);
      if (resolved.opacity === 0) return [];
      const traits = {
        doubleSided: ofModel?.doubleSided ?? kind.ground !== undefined,
        isTransparent: resolved.blends || resolved.opacity < 1,
        isCut: resolved.cutoff > 0,
        castsShadow: solid.castsShadow,
        isConvex: kind.isConvex ?? false,
        textures: this.#textureSetOf(part),
      };
      const batch = this.#batchFor(part, traits, kind.ground === 'plane' ? id : 0);
      const instance = new MeshInstance(this.#freeSlots.pop() ?? this.slotCount++, id * mostParts + index, batch, part);
      batch.add(instance);
      const { hasNormals, hasTangents } = batch.meshes[0];
      const [isBox, isTerrain, textureSet] = [kind.isBox ?? false, kind.ground === 'terrain', traits.textures?.id ?? 0];
      this.#materials.set(
        instance.slot,
        Object.assign(resolved, { hasNormals, hasTangents, isBox, isTerrain, textureSet, id }),
      );
      return instance;
    });
    this.#entities.set(id, { kind, instances });
    if (kind.ground === 'plane') this.#planes.add(id);
    this.#hasNewMembers = true;
  }

  #place({ reader, view }: FrameInput, id: number): void {
    const entity = this.#entities.get(id);
    if (!entity) return;
    const pose = worldPose(reader, id);
    const { ground } = entity.kind;
    const drawn =
      ground === 'plane' ? planeUnder(view.position, pose) : drawnPose(pose, ground ? [0, 0, 0] : patternOffsetOf(id));
    for (const instance of entity.instances) {
      const { batch } = instance;
      this.#placements.set(instance.slot, instance.place(drawn));
      batch.moved(instance);
      this.#touched.add(batch);
      if (ground === 'plane') batch.planeNormal = quat.rotate(pose.rotation, [0, 1, 0]);
    }
  }

  #textureSetOf({ source }: ShapePart): TextureSet | undefined {
    if (!source || Object.keys(source.model.materials[source.material].textures).length === 0) return undefined;
    const key = `${source.model.hash} ${source.material}`;
    if (!this.#textureSets.has(key)) this.#textureSets.set(key, { ...source, id: ++this.#lastTextureSet });
    return this.#textureSets.get(key);
  }

  /** `owner` is an entity that must have the batch to itself, or 0. */
  #batchFor({ meshes }: ShapePart, traits: BatchTraits, owner: number): Batch {
    const { doubleSided, isTransparent, isCut, castsShadow, textures } = traits;
    const key = `${meshes[0].key} ${+doubleSided}${+isTransparent}${+isCut}${+castsShadow} ${textures?.id} ${owner}`;
    let batch = this.#batchesByKey.get(key);
    if (!batch) {
      batch = new Batch(
        key,
        meshes.map((source) => this.meshes.get(source)),
        traits,
      );
      this.#batchesByKey.set(key, batch);
    }
    return batch;
  }

  #listBatches(): void {
    for (const [key, { slots }] of this.#batchesByKey) if (slots.length === 0) this.#batchesByKey.delete(key);
    const batches = [...this.#batchesByKey.values()].sort(drawingOrder);
    const used = new Set(batches.map(({ traits }) => traits.textures));
    this.#textureSets = new Map([...this.#textureSets].filter(([, set]) => used.has(set)));
    this.meshes.upload([...new Set(batches.flatMap(({ meshes }) => meshes))]);
    this.batches = batches;
    this.#hasNewMembers = false;
  }
}
