import type { Ring } from '../../components/water/ring.ts';
import { ChangeTracker } from '../../engine/changes.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { vec3 } from '../../engine/math/index.ts';
import { type PlacedWater, placeWater, type WaterEntity, waterEntities } from './bodies.ts';
import { type DryVolume, dryVolumesOf, isWithin } from './dry.ts';
import { ringsOn } from './rings.ts';
import { isWet, SurfaceQuery, SurfaceSample, type WaterSurface } from './surface.ts';
import { surfaceKinds } from './surfaces/index.ts';
import { wakesOn } from './wakes/wakes.ts';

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

  /** Makes it find the dry volumes again when it next needs them. */
  forgetDry(): void {
    this.#dry = undefined;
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
    this.#dry ??= this.findDry();
    const dry = this.#dry;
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

function surfaceOf(reader: Reader<Component>, body: PlacedWater): WaterSurface[] {
  for (const kind of surfaceKinds) {
    const surface = kind.create(reader, body);
    if (surface) return [surface];
  }
  return [];
}

/** Keeps a reader's `Waters` for as long as nothing that they follow from has changed. */
class WatersCache {
  readonly #changes = new ChangeTracker(surfaceKinds.flatMap(({ components }) => components));
  readonly #versions: unknown[] = [];
  /** The bodies of water, and what they were placed from. */
  #bodies: readonly PlacedWater[] = [];
  #entities: readonly WaterEntity[] = [];
  #time = Number.NaN;
  #waters = new Waters([]);

  constructor(private readonly reader: Reader<Component>) {}

  current(): Waters {
    const { reader } = this;
    const entities = waterEntities(reader);
    if (entities.length === 0 && this.#entities.length === 0) return this.#waters;
    const isPlacedAgain = this.#placeBodies(entities);
    if (this.#haveKindsChanged() || isPlacedAgain) {
      const surfaces = this.#bodies.flatMap((body) => surfaceOf(reader, body));
      this.#waters = new Waters(surfaces, () => dryVolumesOf(reader));
    }
    this.#waters.forgetDry();
    return this.#waters;
  }

  /** Says whether they had to be placed again. */
  #placeBodies(entities: readonly WaterEntity[]): boolean {
    const { reader } = this;
    const { time } = reader;
    const ringsOf = (id: number): readonly Ring[] => ringsOn(reader, id, time);
    if (
      entities === this.#entities &&
      time === this.#time &&
      this.#bodies.every(({ id, rings, wakes }) => rings === ringsOf(id) && wakes === wakesOn(reader, id, time))
    )
      return false;
    this.#bodies = entities.map(({ id, resting }) =>
      placeWater(resting, time, { id, rings: ringsOf(id), wakes: wakesOn(reader, id, time) }),
    );
    this.#entities = entities;
    this.#time = time;
    return true;
  }

  #haveKindsChanged(): boolean {
    let hasChanged = this.#changes.since(this.reader).size > 0;
    for (let index = 0; index < surfaceKinds.length; index++) {
      const version = surfaceKinds[index].versionOf(this.reader);
      hasChanged ||= this.#versions[index] !== version;
      this.#versions[index] = version;
    }
    return hasChanged;
  }
}

const createCache = (reader: Reader<Component>): WatersCache => new WatersCache(reader);

/** The water as it stands now. Ask again after anything has been spawned, set, removed or dug. */
export function watersOf(reader: Pick<Reader<Component>, 'cached'>): Waters {
  return reader.cached(createCache).current();
}
