// Rapier's JavaScript binding lacks some things that bodies need: the stiffness of contacts with fixed colliders, the
// scale of warm starting, the cap on speed, and the impulses of joints. All are in its snapshots, so they are reached there. The offsets are those
// of the pinned version, and tests/systems/bodies/internals.test.ts fails if another moves them.
import * as rapier from './rapier.ts';

/** Where the integration parameters are in a world's snapshot, in bytes. */
const parameterOffsets = { contactFrequency: 20, fixedContactFrequency: 28, warmStart: 36, speedCap: 140 };

/** A joint's record is found by its softness, which is the same in all: 1 MHz, with a damping ratio of 1. */
const jointSoftness = 1e6;
const jointRecord = { size: 410, limits: -232, limitSize: 12, motors: -148, motorSize: 28, locks: 29, handle: 53 };

/** m/s. It is far more than a body may be given, so that only a scene that has blown up meets it. */
const speedCap = 1e5;

/** Three along a joint's axes and three about them for its locks; then six for its limits, and six for its motors. */
export type JointImpulses = number[];
export const impulseOffsets = { locks: 0, limits: 6, motors: 12, length: 18 };

export interface Step {
  readonly seconds: number;
  readonly substeps: number;
  /** How many times each substep goes over the contacts and joints. */
  readonly passes: number;
  /** Multiplies the frequency of contacts. */
  readonly stiffness: number;
  /** Multiplies the impulses that each substep starts from. */
  readonly warmStart: number;
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** The parts of Rapier that all regions share, and that hold no state between steps. */
export class Stepper {
  readonly queue = new rapier.EventQueue(true);
  readonly #empty = new rapier.World({ x: 0, y: 0, z: 0 });
  /** Empty worlds, each kept for its parameters. */
  readonly #tuned = new Map<string, rapier.World>();

  /** `World.step` would also walk every collider in JavaScript. */
  step(
    world: rapier.World,
    { seconds, substeps, passes, stiffness, warmStart }: Step,
    hooks: rapier.PhysicsHooks,
  ): void {
    const parameters = this.#parameters(stiffness, warmStart);
    parameters.dt = seconds;
    parameters.numSolverIterations = substeps;
    parameters.numInternalPgsIterations = passes;
    const { gravity, islands, broadPhase, narrowPhase, bodies, colliders, softBodies, ccdSolver } = world;
    const sets = [bodies, colliders, softBodies, world.impulseJoints, world.multibodyJoints] as const;
    world.physicsPipeline.step(
      gravity,
      parameters,
      islands,
      broadPhase,
      narrowPhase,
      ...sets,
      ccdSolver,
      this.queue,
      hooks,
    );
  }

  /** The impulses of the last substep, by the handle of each joint. */
  jointImpulses({ impulseJoints }: rapier.World): Map<number, JointImpulses> {
    const { serializationPipeline, gravity, integrationParameters, islands, broadPhase, narrowPhase } = this.#empty;
    const { bodies, colliders, softBodies, multibodyJoints } = this.#empty;
    const sets = [bodies, colliders, softBodies, impulseJoints, multibodyJoints] as const;
    const view = viewOf(
      serializationPipeline.serializeAll(gravity, integrationParameters, islands, broadPhase, narrowPhase, ...sets),
    );
    const isRecord = (at: number): boolean =>
      view.getFloat32(at, true) === jointSoftness && view.getFloat32(at + 4, true) === 1;
    const { size, locks, limits, limitSize, motors, motorSize, handle } = jointRecord;
    const found = new Map<number, JointImpulses>();
    for (let at = 0; found.size < impulseJoints.len(); ) {
      if (!isRecord(at)) {
        at++;
        continue;
      }
      const impulses: number[] = [];
      for (const [first, stride] of [
        [locks, 4],
        [limits, limitSize],
        [motors, motorSize],
      ])
        for (let axis = 0; axis < 6; axis++) impulses.push(view.getFloat32(at + first + axis * stride, true));
      found.set(view.getFloat64(at + handle, true), impulses);
      at += size;
    }
    return found;
  }

  free(): void {
    for (const part of [this.queue, this.#empty, ...this.#tuned.values()]) part.free();
  }

  #parameters(stiffness: number, warmStart: number): rapier.IntegrationParameters {
    const key = `${stiffness} ${warmStart}`;
    let world = this.#tuned.get(key);
    if (!world) {
      const bytes = this.#empty.takeSnapshot();
      const view = viewOf(bytes);
      for (const at of [parameterOffsets.contactFrequency, parameterOffsets.fixedContactFrequency])
        view.setFloat32(at, view.getFloat32(at, true) * stiffness, true);
      view.setFloat32(parameterOffsets.warmStart, warmStart, true);
      view.setFloat32(parameterOffsets.speedCap, speedCap, true);
      world = rapier.restoreWorld(bytes);
      this.#tuned.set(key, world);
    }
    return world.integrationParameters;
  }
}
