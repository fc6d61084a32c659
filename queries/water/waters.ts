import { flow } from '../../components/flow/flow.ts';
import { excavation } from '../../components/shape/excavation.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { cellsOf, liveFlows } from '../flow/state.ts';
import { type Bed, bedsOf } from './bed.ts';
import { waterBodies } from './bodies.ts';
import { DryHulls, type DryVolume, isWithin } from './dry.ts';
import { isWet, SurfaceQuery, SurfaceSample, type WaterSurface } from './surface.ts';
import { FlowSurface } from './surfaces/flow.ts';
import { WaveSurface } from './surfaces/waves.ts';

/** Sheets and dry volumes at one moment, and the choice among them. */
export class Waters {
  readonly place = new SurfaceQuery();
  /** What `find` or `findAt` last found. */
  found = new SurfaceSample();
  /** World y above which there is no water. */
  readonly top: number;
  #other = new SurfaceSample();
  #dry: readonly DryVolume[] | undefined;

  constructor(
    readonly surfaces: readonly WaterSurface[],
    private readonly findDry: () => readonly DryVolume[] = () => [],
  ) {
    this.top = surfaces.reduce((top, surface) => Math.max(top, surface.top), -Infinity);
  }

  get dry(): readonly DryVolume[] {
    this.#dry ??= this.findDry();
    return this.#dry;
  }

  /**
   * The highest surface at `place` whose bottom is not above it, with wet ones before dry. That is the one that holds
   * the point, or else the nearest below it.
   */
  find(): WaterSurface | undefined {
    const { surfaces, place } = this;
    let best: WaterSurface | undefined;
    for (let index = 0; index < surfaces.length; index++) {
      const { found } = this;
      const other = this.#other;
      if (place.y < surfaces[index].bottom || !surfaces[index].read(place, other)) continue;
      if (best && (isWet(other) === isWet(found) ? other.height <= found.height : isWet(found))) continue;
      best = surfaces[index];
      this.found = other;
      this.#other = found;
    }
    return best;
  }

  /** `find`, for the water as it is drawn at one point. */
  findAt(point: vec3.ReadonlyVec3): WaterSurface | undefined {
    const { place } = this;
    place.x = point[0];
    place.y = point[1];
    place.z = point[2];
    place.floats = false;
    return this.find();
  }

  /** Whether a point is in the dry volume of any body but `except`. */
  isKeptDry(point: vec3.ReadonlyVec3, except = 0): boolean {
    const { dry } = this;
    for (let index = 0; index < dry.length; index++)
      if (dry[index].id !== except && isWithin(dry[index], point)) return true;
    return false;
  }

  /** The surface that a point is in, or is less than `headroom` metres over. */
  around(point: vec3.ReadonlyVec3, headroom = 0): WaterSurface | undefined {
    const surface = point[1] - headroom < this.top ? this.findAt(point) : undefined;
    const isIn = surface && isWet(this.found) && point[1] - headroom < this.found.height && !this.isKeptDry(point);
    return isIn ? surface : undefined;
  }
}

/** The components that the water's place and surface follow from. */
const sources = ['water', 'flow', 'transform', 'identity', 'shape', 'body', 'explosion', 'hit'];

/** Keeps a reader's `Waters` for as long as nothing that they follow from has changed. */
class Keeper {
  readonly #hulls = new DryHulls();
  readonly #revisions = sources.map(() => -1);
  #time = Number.NaN;
  #flowRevision: number | undefined;
  #beds: readonly Bed[] = [];
  #waters = new Waters([]);

  constructor(private readonly reader: Reader<Component>) {}

  current(): Waters {
    const { reader } = this;
    const hasWater = reader.peek('water').members().ids.length > 0;
    if (hasWater ? this.#isCurrent() : this.#waters.surfaces.length === 0) return this.#waters;
    const beds = bedsOf(reader);
    this.#beds = beds;
    this.#waters = new Waters(
      waterBodies(reader).map((body) => {
        const settings = reader.view(body.id, flow);
        const cells = settings && cellsOf(reader, body.id);
        return cells ? new FlowSurface(body, cells, settings.bedCeiling) : new WaveSurface(body, beds);
      }),
      () => this.#hulls.volumes(reader),
    );
    return this.#waters;
  }

  #isCurrent(): boolean {
    const { reader } = this;
    const flowRevision = liveFlows(reader)?.revision;
    let same = this.#time === reader.time && this.#flowRevision === flowRevision;
    this.#flowRevision = flowRevision;
    this.#time = reader.time;
    for (let index = 0; index < sources.length; index++) {
      const { revision } = reader.peek(sources[index]);
      same &&= this.#revisions[index] === revision;
      this.#revisions[index] = revision;
    }
    for (const { id, terrain } of this.#beds)
      same &&= !terrain || terrain.dug === reader.viewResource(excavation)?.[id];
    return same;
  }
}

const createKeeper = (reader: Reader<Component>): Keeper => new Keeper(reader);

/** The water as it stands now. Ask again after anything has been spawned, set, removed or dug. */
export function watersOf(reader: Pick<Reader<Component>, 'cached'>): Waters {
  return reader.cached(createKeeper).current();
}
