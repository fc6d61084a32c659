import { body } from '../../components/body.ts';
import { excavation } from '../../components/shape/excavation.ts';
import { shape } from '../../components/shape/shape.ts';
import { transform } from '../../components/transform.ts';
import { water } from '../../components/water/water.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { type Bed, bedsOf } from './bed.ts';
import { type WaterBody, waterBodies } from './bodies.ts';
import { disturbanceKinds } from './disturbances/index.ts';
import { DryHulls, type DryVolume, isWithin } from './dry.ts';
import { isWet, SurfaceQuery, SurfaceSample, type WaterSurface } from './surface.ts';
import { surfaceKinds } from './surfaces/index.ts';

/** Every surface and dry volume at one moment. It chooses the surface that answers for a query. */
export class Waters {
  /** Where `find` looks. */
  readonly query = new SurfaceQuery();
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
   * The highest surface at `query` whose bottom is not above it, with wet ones before dry. That is the one that holds
   * the point, or else the nearest below it.
   */
  find(): WaterSurface | undefined {
    const { surfaces, query } = this;
    let best: WaterSurface | undefined;
    for (let index = 0; index < surfaces.length; index++) {
      const { found } = this;
      const other = this.#other;
      if (query.y < surfaces[index].bottom || !surfaces[index].read(query, other)) continue;
      if (best && (isWet(other) === isWet(found) ? other.height <= found.height : isWet(found))) continue;
      best = surfaces[index];
      this.found = other;
      this.#other = found;
    }
    return best;
  }

  /** `find`, for the water as it is drawn at one point. */
  findAt(point: vec3.ReadonlyVec3): WaterSurface | undefined {
    const { query } = this;
    query.x = point[0];
    query.y = point[1];
    query.z = point[2];
    query.floats = false;
    return this.find();
  }

  /** A quick test that is false only if nothing that lies within a circle in the world can be in any water. */
  mayWet(x: number, z: number, radius: number): boolean {
    const { surfaces } = this;
    for (let index = 0; index < surfaces.length; index++) if (surfaces[index].mayWet(x, z, radius)) return true;
    return false;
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
const sources = [
  ...[water, transform, 'identity', shape, body],
  ...surfaceKinds.flatMap(({ components }) => components),
  ...disturbanceKinds.map(({ component }) => component),
];

function surfaceOf(reader: Reader<Component>, waterBody: WaterBody): WaterSurface[] {
  for (const kind of surfaceKinds) {
    const surface = kind.create(reader, waterBody);
    if (surface) return [surface];
  }
  return [];
}

/** Keeps a reader's `Waters` for as long as nothing that they follow from has changed. */
class Keeper {
  readonly #hulls = new DryHulls();
  readonly #revisions = sources.map(() => -1);
  #time = Number.NaN;
  readonly #versions: unknown[] = [];
  #beds: readonly Bed[] = [];
  #waters = new Waters([]);

  constructor(private readonly reader: Reader<Component>) {}

  current(): Waters {
    const { reader } = this;
    const hasWater = reader.peek(water).members().ids.length > 0;
    if (hasWater ? this.#isCurrent() : this.#waters.surfaces.length === 0) return this.#waters;
    const beds = bedsOf(reader);
    this.#beds = beds;
    this.#waters = new Waters(
      waterBodies(reader).flatMap((one) => surfaceOf(reader, one)),
      () => this.#hulls.volumes(reader),
    );
    return this.#waters;
  }

  #isCurrent(): boolean {
    const { reader } = this;
    let same = this.#time === reader.time;
    for (let index = 0; index < surfaceKinds.length; index++) {
      const version = surfaceKinds[index].versionOf?.(reader);
      same &&= this.#versions[index] === version;
      this.#versions[index] = version;
    }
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
