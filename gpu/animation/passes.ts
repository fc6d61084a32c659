import { matrixOfPose } from '../../components/rig/matrix.ts';
import { modelKey } from '../../components/shape/model.ts';
import { worldPose } from '../../components/transform.ts';
import { vec3 } from '../../engine/math/index.ts';
import { layersAt } from '../../queries/animation/pose.ts';
import type { Posing } from '../../queries/animation/posing.ts';
import type { Reach } from '../../queries/animation/reach.ts';
import { FrameCache } from '../core/device/cache.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { scalarViews, wordsOf } from '../core/device/structs.ts';
import { boxInFrustum } from '../core/frustum.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import type { MeshInstance } from '../core/scene/instance.ts';
import { Vertex } from '../core/scene/meshes.wesl';
import { cornersPerLine } from '../core/scene/model-parts.ts';
import posedModule from '../core/scene/posed.wesl';
import { type MovingEntity, RenderScene } from '../core/scene/render-scene.ts';
import { relative } from '../core/view.ts';
import { casterFrusta } from '../shadows/cascades.ts';
import carryShader from './carry.wesl';
import deformShader from './deform.wesl';
import { MovingParts } from './moving-parts.ts';
import rigModule from './rig.wesl';
import { RigBuffers } from './rig-buffers.ts';
import sampleShader, { type Offset, Poser } from './sample.wesl';

const sample = computePipeline(sampleShader);
const carry = computePipeline(carryShader);
const deform = computePipeline(deformShader, 'deform');
const widen = computePipeline(deformShader, 'widen');

const matrixBytes = 64;
/** The most that posed vertices take, at 32 bytes each. Past this, the furthest entities keep their default ones. */
const mostPosedBytes = 2 ** 30;
/** A dispatch has a workgroup for each poser, and can have no more than this along an axis. */
const mostPosers = 65535;
/** The frames that a model's buffers outlast its last use. */
const mostIdleFrames = 600;

interface SeenPoser {
  readonly id: number;
  readonly entity: MovingEntity;
  /** Metres from the camera. */
  readonly distance: number;
}

/** The entities in view that move the same parts of one model. The first `deformedCount` get vertices of their own. */
interface Crowd {
  readonly reach: Reach;
  readonly parts: MovingParts;
  readonly posers: SeenPoser[];
  deformedCount: number;
}

class Rigs {
  readonly #buffers = new FrameCache<RigBuffers>((rig) => rig.dispose(), mostIdleFrames);
  readonly #parts = new WeakMap<Reach, MovingParts>();

  constructor(private readonly device: GPUDevice) {}

  buffersOf({ model }: Reach): RigBuffers {
    return this.#buffers.get(modelKey(model), () => new RigBuffers(this.device, model));
  }

  partsOf(reach: Reach): MovingParts {
    const parts = this.#parts.get(reach) ?? new MovingParts(reach);
    this.#parts.set(reach, parts);
    return parts;
  }

  endFrame(): void {
    this.#buffers.endFrame();
  }

  dispose(): void {
    this.#buffers.clear();
  }
}

/** Leaves out the entities that neither the camera nor a shadow map sees. */
function crowdsInView(frame: Frame): Crowd[] {
  const { view } = frame;
  const frusta = [view.frustum, ...casterFrusta(frame)];
  const [crowds, filling] = [[] as Crowd[], new Map<Reach, Crowd>()];
  const center: vec3.Vec3 = [0, 0, 0];
  const isSeen = (instance: MeshInstance | undefined): boolean => {
    if (!instance) return false;
    for (let axis = 0; axis < 3; axis++) center[axis] = instance.center[axis] - view.position[axis];
    for (const frustum of frusta) if (boxInFrustum(frustum, center, instance.halfExtents)) return true;
    return false;
  };
  frame.state(RenderScene).moving.forEach((entity, id) => {
    const { reach, instances } = entity;
    if (!reach || !instances.some(isSeen)) return;
    let crowd = filling.get(reach);
    if (!crowd || crowd.posers.length === mostPosers) {
      crowd = { reach, parts: frame.state(Rigs).partsOf(reach), posers: [], deformedCount: 0 };
      filling.set(reach, crowd);
      crowds.push(crowd);
    }
    crowd.deformedCount = crowd.posers.push({ id, entity, distance: vec3.length(center) });
  });
  return crowds;
}

/** Gives the room for `most` vertices to the nearest posers. */
function shareVertices(crowds: readonly Crowd[], most: number): void {
  const nearestFirst = (a: SeenPoser, b: SeenPoser): number => a.distance - b.distance || a.id - b.id;
  const all = crowds.flatMap((crowd) => crowd.posers.sort(nearestFirst).map((poser) => ({ crowd, poser })));
  for (const crowd of crowds) crowd.deformedCount = 0;
  let left = most;
  for (const { crowd } of all.sort((a, b) => nearestFirst(a.poser, b.poser))) {
    if (crowd.parts.vertexCount > left) continue;
    left -= crowd.parts.vertexCount;
    crowd.deformedCount++;
  }
}

/** There may be thousands, so their records are written in place. */
function listPosers(
  { posers }: Crowd,
  time: number,
): { posers: Uint32Array; offsets: Offset[]; offsetWeights: Float32Array } {
  const [offsets, weights]: [Offset[], number[]] = [[], []];
  const { f32, u32 } = scalarViews(new ArrayBuffer(posers.length * Poser.size));
  const { clips, times, shares, layerCount, firstOffset, offsetCount } = wordsOf(Poser);
  for (let index = 0; index < posers.length; index++) {
    const posing = posers[index].entity.posing as Posing;
    const layers = layersAt(posing, time);
    const at = (index * Poser.size) / 4;
    for (let layer = 0; layer < layers.length; layer++) {
      u32[at + clips + layer] = layers[layer].clip;
      f32[at + times + layer] = layers[layer].time;
      f32[at + shares + layer] = layers[layer].share;
    }
    u32[at + layerCount] = layers.length;
    u32[at + firstOffset] = offsets.length;
    u32[at + offsetCount] = posing.offsets.length;
    for (const offset of posing.offsets) {
      offsets.push({ ...offset, firstWeight: weights.length, weightCount: offset.weights.length });
      weights.push(...offset.weights);
    }
  }
  return { posers: u32, offsets, offsetWeights: new Float32Array(weights) };
}

function poseCrowd(frame: Frame, crowd: Crowd, posedOut: TransientBuffer, firstVertex: number): void {
  const { reader, view } = frame;
  const { reach, parts, posers, deformedCount } = crowd;
  const { partCount, carrierCount, vertexCount, carriers } = parts;
  const { nodes, numbers, tracks, firstWeights, stored } = frame.state(Rigs).buffersOf(reach);
  const [nodeCount, poserCount] = [reach.model.nodes.length, posers.length];
  const weightCount = firstWeights[nodeCount];
  const counts = {
    nodeCount,
    weightCount,
    carrierCount,
    partCount,
    poserCount,
    deformedCount,
    vertexCount,
    firstVertex,
  };
  frame.provide(rigModule, { crowd: counts, nodes, numbers });

  const locals = frame.buffer('node matrices', poserCount * nodeCount * matrixBytes);
  const weights = frame.buffer('morph weights', poserCount * weightCount * 4);
  frame.dispatch(sample, [nodeCount, poserCount], {
    ...listPosers(crowd, reader.time),
    tracks,
    localsOut: locals,
    weightsOut: weights,
  });

  const places = new Uint32Array(poserCount * partCount);
  for (const [at, { entity }] of posers.entries())
    for (let part = 0; part < partCount; part++) places[at * partCount + part] = entity.instances[part]?.moving ?? 0;
  const matrices = frame.buffer('carrier matrices', poserCount * carrierCount * matrixBytes);
  const movedOut = frame.state(RenderScene).movedParts as TransientBuffer;
  frame.dispatch(carry, [carrierCount, poserCount], { carriers, locals, places, matricesOut: matrices, movedOut });

  const placingOf = ({ id }: SeenPoser): readonly number[] => {
    const pose = worldPose(reader, id);
    return matrixOfPose({ ...pose, position: relative(view, pose.position) });
  };
  const placings = new Float32Array(reach.strokes.length > 0 ? posers.flatMap(placingOf) : []);
  for (const { source, node, isStroke, ...placed } of parts.deformed) {
    const drawn = posers.find(({ entity }) => entity.instances[placed.carrier])?.entity.instances[placed.carrier];
    const vertices = stored[source];
    if (!drawn || !vertices) continue;
    const part = {
      ...placed,
      ...vertices,
      baseVertex: drawn.batch.meshes[0].baseVertex,
      firstWeight: firstWeights[node],
    };
    const bindings = { part, matrices, weights, posedOut };
    if (isStroke)
      frame.dispatch(widen, [placed.cornerCount / cornersPerLine, deformedCount], { ...bindings, placings });
    else frame.dispatch(deform, [placed.cornerCount, deformedCount], bindings);
  }
}

/** Samples clips and skins vertices on the GPU, so that an entity costs the CPU only the time of its clip. */
export const poseModels = definePass({
  name: 'animation',
  pipelines: [sample, carry, deform, widen],
  run(frame) {
    const crowds = crowdsInView(frame);
    if (crowds.length === 0) return;
    const total = (of: (crowd: Crowd) => number): number => crowds.reduce((sum, crowd) => sum + of(crowd), 0);
    const verticesOf = ({ parts, deformedCount }: Crowd): number => parts.vertexCount * deformedCount;
    const most = Math.min(frame.device.limits.maxStorageBufferBindingSize, mostPosedBytes) / Vertex.size;
    if (total(verticesOf) > most) shareVertices(crowds, most);
    frame.counts.posed = total(({ posers }) => posers.length);
    frame.counts.skinsLeftOut = total(({ posers, deformedCount }) => posers.length - deformedCount);
    const posedVertices = frame.buffer('posed vertices', total(verticesOf) * Vertex.size);
    let firstVertex = 0;
    for (const crowd of crowds) {
      poseCrowd(frame, crowd, posedVertices, firstVertex);
      firstVertex += verticesOf(crowd);
    }
    frame.provide(posedModule, { posedVertices: posedVertices.isWritten ? posedVertices : null });
  },
});
