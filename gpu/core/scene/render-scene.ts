import { material } from '../../../components/material.ts';
import { modelOf, shape } from '../../../components/shape/shape.ts';
import { worldPose } from '../../../components/transform.ts';
import { quat, type vec3 } from '../../../engine/math/index.ts';
import { type Posing, PosingTracker } from '../../../queries/animation/posing.ts';
import { type Reach, reachOf } from '../../../queries/animation/reach.ts';
import type { Frame } from '../graph/frame.ts';
import type { FrameInput } from '../graph/input.ts';
import type { TransientBuffer } from '../graph/transient.ts';
import { Batch, type BatchTraits } from './batch.ts';
import { SolidTracker } from './changed-solids.ts';
import { drawnPose, MeshInstance, planeUnder } from './instance.ts';
import materialModule, { Material } from './material.wesl';
import { insideLook, type ResolvedMaterial, resolveMaterial } from './materials.ts';
import { MeshPool } from './mesh-pool.ts';
import movedModule, { MovedPart } from './moved.wesl';
import placementModule, { Placement } from './placement.wesl';
import { RecordBuffer } from './record-buffer.ts';
import { type DrawnKind, drawnKindOf, type ShapePart } from './shapes.ts';
import { hasOwnTextures, TextureSets } from './texture-set.ts';

/** An entity that is drawn. */
interface DrawnEntity {
  readonly kind: DrawnKind;
  /** The entity whose pattern it has: itself, or the solid that it broke off. */
  readonly source: number;
  readonly instances: readonly MeshInstance[];
}

/** An entity with parts that a pass moves in each frame: a terrain, or a model that is posed or has strokes. */
export interface MovingEntity {
  /** The instance of each such part, in the order of the parts; `undefined` for one that is not drawn. */
  readonly instances: readonly (MeshInstance | undefined)[];
  readonly reach: Reach | undefined;
  posing: Posing | undefined;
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

function materialRecord(
  resolved: ResolvedMaterial,
  { batch, part }: MeshInstance,
  kind: DrawnKind,
  id: number,
): Material {
  const { hasNormals, hasTangents, indices, moreUvs } = batch.meshes[0];
  return Object.assign(resolved, {
    hasNormals,
    hasTangents,
    isBox: !!kind.isBox && !part.inside,
    isTerrain: kind.ground === 'terrain',
    isGround: kind.ground !== undefined,
    // glTF asks that points and lines with no normals be drawn without light.
    isUnlit: resolved.isUnlit || (!!part.isStroke && !hasNormals),
    repeats: part.repeats ?? [1, 1],
    sides: part.sides ?? [1, 1, 1],
    moreUvs: [indices.length, moreUvs[0]?.length ?? 0],
    textureSet: batch.traits.textures?.id ?? 0,
    id,
  });
}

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
  readonly moving = new Map<number, MovingEntity>();
  /** This frame's buffer of moved.wesl. A part that no pass writes there is not drawn. */
  movedParts: TransientBuffer | null = null;
  readonly #posings = new PosingTracker();
  readonly #tracker = new SolidTracker();
  readonly #materials = new RecordBuffer('materials', Material);
  readonly #placements = new RecordBuffer('solids', Placement);
  readonly #entities = new Map<number, DrawnEntity>();
  readonly #planes = new Set<number>();
  readonly #batchesByKey = new Map<string, Batch>();
  readonly #touched = new Set<Batch>();
  readonly #freeSlots: number[] = [];
  readonly #freeMovingSlots: number[] = [];
  #movingSlotCount = 0;
  readonly #textureSets = new TextureSets();
  #hasNewMembers = false;

  constructor(device: GPUDevice) {
    this.meshes = new MeshPool(device);
  }

  get instanceCount(): number {
    return this.slotCount - this.#freeSlots.length;
  }

  instancesOf(id: number): readonly MeshInstance[] {
    return this.#entities.get(id)?.instances ?? [];
  }

  /** Follows the frame's snapshot, and provides the scene's buffers to its shaders. */
  update(frame: Frame): void {
    const { reshaped, moved } = this.#tracker.since(frame.reader);
    const reposed = [...this.#posings.since(frame.reader)].filter(
      (id) => !reshaped.has(id) && !this.#repose(frame, id),
    );
    for (const ids of [reshaped, reposed]) for (const id of ids) this.#remove(id);
    for (const ids of [reshaped, reposed]) for (const id of ids) this.#add(frame, id);
    for (const ids of [moved, reposed]) for (const id of ids) this.#place(frame, id);
    for (const id of this.#planes) this.#place(frame, id);
    for (const batch of this.#touched) batch.commit();
    this.#touched.clear();
    if (this.#hasNewMembers) this.#listBatches();

    this.meshes.provide(frame);
    this.movedParts =
      this.moving.size > 0
        ? frame.zeroedBuffer('moved parts', Math.max(this.#movingSlotCount, 1) * MovedPart.size)
        : null;
    frame.provide(movedModule, { movedParts: this.movedParts });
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

  /** Takes up a change to an entity's posing. Returns false if other parts move now, so that it must be added again. */
  #repose({ reader }: FrameInput, id: number): boolean {
    const [entity, posing] = [this.moving.get(id), this.#posings.posings.get(id)];
    if (!entity || !posing || entity.reach !== reachOf(reader, posing)) return false;
    entity.posing = posing;
    return true;
  }

  #remove(id: number): void {
    for (const instance of this.#entities.get(id)?.instances ?? []) {
      instance.batch.remove(instance);
      this.#touched.add(instance.batch);
      this.#freeSlots.push(instance.slot);
      if (instance.moving) this.#freeMovingSlots.push(instance.moving);
      this.#hasNewMembers = true;
    }
    this.#entities.delete(id);
    this.#planes.delete(id);
    this.moving.delete(id);
  }

  #add({ reader }: FrameInput, id: number): void {
    const solid = reader.view(id, shape);
    if (!solid?.visible) return;
    const kind = drawnKindOf(solid);
    const own = reader.view(id, material);
    const model = solid.pieces ? undefined : modelOf(solid);
    const posing =
      this.#posings.posings.get(id) ?? (model?.strokes.length ? { model, playing: undefined, offsets: [] } : undefined);
    const reach = posing && reachOf(reader, posing);
    const parts = kind.parts(solid, {
      reader,
      id,
      isTextured: hasOwnTextures(own),
      textureSize: own?.textureSize,
      reach,
    });
    const instances = parts.map((part, index) => {
      const ofModel = part.source?.model.materials[part.source.material];
      const look = part.inside ? insideLook(own, part.inside) : own;
      const resolved = resolveMaterial(look, kind.ground !== undefined, ofModel);
      if (resolved.opacity === 0) return undefined;
      const traits = {
        doubleSided: part.isStroke || (ofModel?.doubleSided ?? kind.ground !== undefined),
        isTransparent: resolved.blends || resolved.opacity < 1 || (ofModel?.finish?.transmission ?? 0) > 0,
        isCut: resolved.cutoff > 0,
        castsShadow: solid.castsShadow && !part.isStroke,
        isConvex: kind.isConvex ?? false,
        isGround: kind.ground !== undefined,
        textures: this.#textureSets.of(look, part.source, resolved),
      };
      const batch = this.#batchFor(part, traits, kind.ground === 'plane' ? id : 0);
      const moving = part.movesWithin ? (this.#freeMovingSlots.pop() ?? ++this.#movingSlotCount) : 0;
      const instance = new MeshInstance(
        this.#freeSlots.pop() ?? this.slotCount++,
        id * mostParts + index,
        batch,
        part,
        moving,
      );
      batch.add(instance);
      this.#materials.set(instance.slot, materialRecord(resolved, instance, kind, id));
      return instance;
    });
    this.#entities.set(id, {
      kind,
      source: solid.pieces?.source || id,
      instances: instances.filter((instance) => instance !== undefined),
    });
    const moving = instances.filter((_, index) => parts[index].movesWithin);
    if (moving.some(Boolean)) this.moving.set(id, { instances: moving, reach, posing });
    if (kind.ground === 'plane') this.#planes.add(id);
    this.#hasNewMembers = true;
  }

  #place({ reader, view }: FrameInput, id: number): void {
    const entity = this.#entities.get(id);
    if (!entity) return;
    const pose = worldPose(reader, id);
    const { ground } = entity.kind;
    const drawn =
      ground === 'plane'
        ? planeUnder(view.position, pose)
        : drawnPose(pose, ground ? [0, 0, 0] : patternOffsetOf(entity.source));
    for (const instance of entity.instances) {
      const { batch } = instance;
      this.#placements.set(instance.slot, instance.place(drawn));
      batch.moved(instance);
      this.#touched.add(batch);
      if (ground === 'plane') batch.planeNormal = quat.rotate(pose.rotation, [0, 1, 0]);
    }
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
    this.#textureSets.keepOnly(new Set(batches.map(({ traits }) => traits.textures)));
    this.meshes.upload([...new Set(batches.flatMap(({ meshes }) => meshes))]);
    this.batches = batches;
    this.#hasNewMembers = false;
  }
}
