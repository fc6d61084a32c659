import { gravity } from '../../../components/water/dispersion.ts';
import { smoothstep } from '../../../engine/math/index.ts';
import { feltShare, type SurfaceQuery, type SurfaceSample } from '../surface.ts';
import { kelvinSlope, station, stationStride, type Wake } from '../wakes/wakes.ts';
import { Phasor } from './phasor.ts';

/** No wave of a wake has a greater amplitude times wavenumber. */
const steepestWave = 0.22;

/** A track is searched this many stations at a time. Only near the centre of a turn, where a wake fades out, can that miss a passage. */
const searchStride = 6;

/**
 * Kelvin's pattern by the method of stationary phase, laid along a track. A place lies abeam of one point of the track
 * for each time that the hull passed it. There, with s as the speed times the age, y as the distance abeam, and m = y / s:
 *
 *     T = (1 ∓ √(1 − 8m²)) / 4m            the tangent of the course of the transverse and of the divergent waves
 *     θ = g / speed² · √(1 + T²) · (s − y T) ± π / 4
 *
 * A ridge along the hull's outline is the bow wave. gpu/water/wakes.wesl draws the same formulas.
 */
export class WakeField {
  /** The sums at the last place. Slopes and velocities are those of the crests, without the slower change of their heights. */
  #height = 0;
  #slopeX = 0;
  #slopeZ = 0;
  #velocityX = 0;
  #velocityY = 0;
  #velocityZ = 0;
  /** The station that the place is abeam of. */
  readonly #here = new Float64Array(stationStride);
  readonly #phasor = new Phasor();

  constructor(private readonly wakes: readonly Wake[]) {}

  /** Adds every wake but the asker's own to a sample. They die down in water that is not as deep as they are high. */
  add(query: SurfaceQuery, edge: number, still: number, out: SurfaceSample): void {
    const { wakes } = this;
    for (let index = 0; index < wakes.length; index++) {
      const { body, center, axis, halfExtents, stations, amplitude } = wakes[index];
      const x = query.x - center[0];
      const z = query.z - center[1];
      if (Math.abs(x * axis[0] + z * axis[1]) > halfExtents[0] || Math.abs(z * axis[0] - x * axis[1]) > halfExtents[1])
        continue;
      if (query.floats && body === query.body) continue;
      this.#sum(stations, query);
      const gain = edge * smoothstep(0, amplitude, still);
      out.height += gain * this.#height;
      out.slopeX += gain * this.#slopeX;
      out.slopeZ += gain * this.#slopeZ;
      out.velocityX += gain * this.#velocityX;
      out.velocityY += gain * this.#velocityY;
      out.velocityZ += gain * this.#velocityZ;
    }
  }

  #sum(stations: Float64Array, query: SurfaceQuery): void {
    const { x, z } = query;
    const here = this.#here;
    this.#height = this.#slopeX = this.#slopeZ = this.#velocityX = this.#velocityY = this.#velocityZ = 0;
    const last = stations.length - stationStride;
    let before = (x - stations[0]) * stations[2] + (z - stations[1]) * stations[3];
    for (let older = 0, fineUntil = 0; older < last; ) {
      const at = Math.min(older + (older < fineUntil ? 1 : searchStride) * stationStride, last);
      const ahead = (x - stations[at]) * stations[at + 2] + (z - stations[at + 1]) * stations[at + 3];
      if (before >= 0 && ahead < 0) {
        fineUntil = at;
        if (at > older + stationStride) continue;
        const share = before / (before - ahead);
        for (let part = 0; part < stationStride; part++)
          here[part] = stations[older + part] + share * (stations[at + part] - stations[older + part]);
        this.#addPassage(query);
      }
      before = ahead;
      older = at;
    }
  }

  #addPassage(query: SurfaceQuery): void {
    const here = this.#here;
    const headingX = here[station.headingX];
    const headingZ = here[station.headingZ];
    const speed = here[station.speed];
    const beam = here[station.beam];
    const abeam = (query.z - here[station.z]) * headingX - (query.x - here[station.x]) * headingZ;
    const aside = Math.abs(abeam);
    const astern = speed * Math.max(here[station.age], 0);
    // On the inside of a turn, the pattern fades out before it would fold over itself.
    const gain = smoothstep(0.2, 0.6, 1 - here[station.curvature] * abeam);
    const spread = query.floats ? 0.25 * (query.spreadXX + query.spreadZZ) : 0;
    const depth = query.floats ? query.depth : 0;
    let height = 0;
    let riseAstern = 0;
    let riseAside = 0;
    let forward = 0;
    let outward = 0;

    const bearing = Math.max(aside / (astern + 1e-9), 1e-3);
    if (bearing < kelvinSlope) {
      const root = Math.sqrt(1 - 8 * bearing * bearing);
      const longest = gravity / (speed * speed);
      const shortest = Math.max(8 / beam, 3 * longest);
      const envelope =
        (gain * here[station.amplitude] * (1 - smoothstep(0.3, kelvinSlope, bearing))) / Math.sqrt(root + 0.2);
      for (let branch = 0; branch < 2; branch++) {
        const tangent = branch ? (1 + root) / (4 * bearing) : (2 * bearing) / (1 + root);
        const secant = Math.sqrt(1 + tangent * tangent);
        const k = longest * secant * secant;
        const cut = (k * k) / (shortest * shortest);
        const free = envelope * (branch ? (0.8 * Math.sqrt(secant)) / (1 + cut * cut) : 0.4);
        const steepness = (free * k) / steepestWave;
        const amplitude = (free * feltShare(k * (depth + k * spread))) / Math.sqrt(1 + steepness * steepness);
        this.#phasor.radians = longest * secant * (astern - aside * tangent) + (branch ? -Math.PI : Math.PI) / 4;
        this.#phasor.turn();
        const crest = amplitude * this.#phasor.cosine;
        const rise = -amplitude * this.#phasor.sine * longest * secant;
        height += crest;
        riseAstern += rise;
        riseAside -= rise * tangent;
        forward += crest * longest * speed;
        outward += crest * longest * speed * tangent;
      }
    }

    const along = astern / here[station.length];
    const width = 0.3 * beam + 0.05 * astern;
    const across = (aside - 0.5 * beam * smoothstep(-0.1, 0.35, along) - 0.14 * astern) / width;
    if (along < 1.5 && across * across < 1) {
      const left = 1 - along / 1.5;
      const ridge = gain * here[station.height] * left * left * feltShare((2 * (depth + (2 * spread) / width)) / width);
      const bump = 1 - across * across;
      const rise = (-4 * ridge * bump * across) / width;
      height += ridge * bump * bump;
      riseAside += rise;
      riseAstern -= 0.14 * rise;
    }

    const side = Math.sign(abeam);
    this.#height += height;
    this.#slopeX -= riseAstern * headingX + riseAside * side * headingZ;
    this.#slopeZ += riseAside * side * headingX - riseAstern * headingZ;
    this.#velocityX += forward * headingX - outward * side * headingZ;
    this.#velocityY += riseAstern * speed;
    this.#velocityZ += forward * headingZ + outward * side * headingX;
  }
}
