import { identityMatrix, invertMatrix } from '../../components/rig/matrix.ts';
import type { Reach } from '../../queries/animation/reach.ts';
import { packStructs } from '../core/device/structs.ts';
import { cornersPerLine } from '../core/scene/model-parts.ts';
import { Carrier } from './carry.wesl';
import type { Part } from './deform.wesl';

/** A moving part that has vertices of its own for each poser. */
export interface DeformedPart extends Pick<Part, 'fromModel' | 'firstJoint' | 'firstPosed'> {
  /** Its place in its model's `stored`. */
  readonly source: number;
  readonly node: number;
  readonly isStroke: boolean;
  /** Its place among the moving parts. */
  readonly carrier: number;
  readonly cornerCount: number;
}

/** The parts of a model that move under one reach, and the carriers that move them. */
export class MovingParts {
  /** The records of carry.wesl. */
  readonly carriers: Uint32Array;
  readonly carrierCount: number;
  readonly partCount: number;
  readonly deformed: DeformedPart[] = [];
  /** Those of all the deformed parts. */
  vertexCount = 0;

  constructor({ model, parts, strokes }: Reach) {
    const moving = [
      ...model.parts.flatMap((part, at) =>
        parts[at] ? { part, geometry: model.geometries[part.geometry], source: part.geometry, isStroke: false } : [],
      ),
      ...model.strokes.flatMap((part, at) =>
        strokes[at] ? { part, geometry: part.lines, source: model.geometries.length + at, isStroke: true } : [],
      ),
    ];
    const joints: Carrier[] = [];
    const firstJoints = new Map<number, number>();
    const firstJointOf = (index: number): number => {
      if (!firstJoints.has(index)) {
        firstJoints.set(index, moving.length + joints.length);
        const skin = model.skins[index];
        for (const [at, node] of skin.joints.entries())
          joints.push({
            inner: skin.inverseBinds.subarray(at * 16, at * 16 + 16),
            node,
            isStroke: false,
            firstVertex: 0,
          });
      }
      return firstJoints.get(index) as number;
    };
    const own = moving.map(({ part: { node, matrix, instance }, geometry, source, isStroke }, carrier): Carrier => {
      const skinning = geometry.deformation?.skinning;
      const placing = skinning ? { inner: matrix, node: -1 } : { inner: instance ?? identityMatrix, node };
      if (!isStroke && !geometry.deformation) return { ...placing, isStroke, firstVertex: 0 };
      const cornerCount = isStroke ? (geometry.indices.length / 2) * cornersPerLine : geometry.positions.length / 3;
      const firstPosed = this.vertexCount;
      const [fromModel, firstJoint] = [
        invertMatrix(matrix) ?? identityMatrix,
        skinning ? firstJointOf(skinning.skin) : 0,
      ];
      this.deformed.push({ source, node, isStroke, carrier, cornerCount, firstPosed, fromModel, firstJoint });
      this.vertexCount += cornerCount;
      return { ...placing, isStroke, firstVertex: firstPosed + 1 };
    });
    this.partCount = own.length;
    this.carrierCount = own.length + joints.length;
    this.carriers = new Uint32Array(packStructs(Carrier, [...own, ...joints]));
  }
}
