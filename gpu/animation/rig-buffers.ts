import { type Deformation, type Track as ModelTrack, trackedProperties } from '../../components/rig/rig.ts';
import type { Geometry, Model } from '../../components/shape/model.ts';
import { RepriseError } from '../../engine/error.ts';
import { createFilledBuffer } from '../core/device/resources.ts';
import { packStructs } from '../core/device/structs.ts';
import type { Part } from './deform.wesl';
import { Node } from './rig.wesl';
import { linearInterpolation, splineInterpolation, stepInterpolation, Track } from './sample.wesl';

/** Where the vertices of one geometry are in a model's `numbers`. */
export type StoredVertices = Pick<
  Part,
  'firstStored' | 'storedCount' | 'attributeCount' | 'targetCount' | 'firstInfluence' | 'influences' | 'firstEnd'
>;

const interpolations = { STEP: stepInterpolation, LINEAR: linearInterpolation, CUBICSPLINE: splineInterpolation };
const noTrack: Track = { firstTime: 0, keyCount: 0, firstValue: 0, interpolation: 0 };
/** The shader reads four numbers at a time. */
const padding = 4;

/** Lists laid end to end. One that is added twice is kept once. */
class NumberLists {
  #length = 0;
  readonly #starts = new Map<ArrayLike<number>, number>();

  add(list: ArrayLike<number>): number {
    if (!this.#starts.has(list)) {
      this.#starts.set(list, this.#length);
      this.#length += list.length;
    }
    return this.#starts.get(list) as number;
  }

  joined(): Float32Array {
    const numbers = new Float32Array(this.#length + padding);
    for (const [list, start] of this.#starts) numbers.set(list, start);
    return numbers;
  }
}

function storeVertices(lists: NumberLists, geometry: Geometry, isStroke: boolean): StoredVertices {
  const deformation: Deformation = geometry.deformation ?? { ...geometry, targets: [] };
  const { targets, skinning } = deformation;
  const attributes = (['positions', 'normals', 'tangents'] as const).filter((name) => deformation[name]);
  const storedCount = deformation.positions.length / 3;
  const stride = attributes.length * 3;
  const stored = new Float32Array((1 + targets.length) * storedCount * stride);
  for (const [list, source] of [deformation, ...targets].entries()) {
    for (const [column, name] of attributes.entries()) {
      const values = source[name];
      const size = (values?.length ?? 0) / storedCount;
      for (let vertex = 0; values && vertex < storedCount; vertex++)
        for (let axis = 0; axis < 3; axis++)
          stored[(list * storedCount + vertex) * stride + column * 3 + axis] = values[vertex * size + axis];
    }
  }
  const pairs = new Float32Array(2 * (skinning?.joints.length ?? 0)).map(
    (_, at) => skinning?.[at & 1 ? 'weights' : 'joints'][at >> 1] ?? 0,
  );
  return {
    firstStored: lists.add(stored),
    storedCount,
    attributeCount: attributes.length,
    targetCount: targets.length,
    firstInfluence: lists.add(pairs),
    influences: skinning?.influences ?? 0,
    firstEnd: isStroke ? lists.add(geometry.indices) : 0,
  };
}

/** All that moves in one model, as rig.wesl and sample.wesl describe it. */
export class RigBuffers {
  readonly nodes: GPUBuffer;
  readonly tracks: GPUBuffer;
  readonly numbers: GPUBuffer;
  /** For each node, and after the last the number of them all. */
  readonly firstWeights = [0];
  /** For each geometry that deforms, and then for each stroke. */
  readonly stored: (StoredVertices | undefined)[];

  constructor(device: GPUDevice, { nodes, clips, geometries, strokes }: Model) {
    const lists = new NumberLists();
    lists.add(nodes.flatMap(({ weights }) => weights));
    for (const [index, { weights }] of nodes.entries())
      this.firstWeights.push(this.firstWeights[index] + weights.length);
    const trackRecord = ({ times, values, interpolation }: ModelTrack): Track => ({
      firstTime: lists.add(times),
      keyCount: times.length,
      firstValue: lists.add(values),
      interpolation: interpolations[interpolation],
    });
    const tracks = clips.flatMap((clip) =>
      nodes.flatMap((_, node) =>
        trackedProperties
          .map((property) => clip.tracks[node]?.[property])
          .map((track) => (track ? trackRecord(track) : noTrack)),
      ),
    );
    const ofLines = new Map(
      Array.from(new Set(strokes.map(({ lines }) => lines)), (lines) => [lines, storeVertices(lists, lines, true)]),
    );
    this.stored = [
      ...geometries.map((geometry) => geometry.deformation && storeVertices(lists, geometry, false)),
      ...strokes.map(({ lines }) => ofLines.get(lines)),
    ];
    const numbers = lists.joined();
    const limit = device.limits.maxStorageBufferBindingSize;
    if (numbers.byteLength > limit)
      throw new RepriseError(
        `a model's clips and morph targets take ${numbers.byteLength} bytes, and this device binds at most ${limit}`,
      );
    const nodeRecords = nodes.map((node, index) => ({
      ...node,
      firstWeight: this.firstWeights[index],
      weightCount: node.weights.length,
    }));
    this.nodes = createFilledBuffer(device, 'rig nodes', packStructs(Node, nodeRecords));
    this.tracks = createFilledBuffer(device, 'rig tracks', packStructs(Track, tracks));
    this.numbers = createFilledBuffer(device, 'rig numbers', numbers);
  }

  dispose(): void {
    for (const buffer of [this.nodes, this.tracks, this.numbers]) buffer.destroy();
  }
}
