import type { Incline } from '../../../components/shape/terrain.ts';
import { surfShareOf } from '../../../components/water/surf.ts';
import type { PlacedWater } from '../bodies.ts';
import { Breakers } from '../surf/breakers.ts';
import { ShoreSampler } from '../surf/shore-sampler.ts';
import type { Shore } from '../surf/shores.ts';
import { feltShare, type SurfaceQuery } from '../surface.ts';
import { Phasor } from './phasor.ts';

/** What waves lie over. `sample` fills in its height and its slope at its `x` and `z`. */
export interface WaveBed extends Incline {
  sample(): void;
}

/**
 * A row of `#waves`: direction x and z, wavenumber, angular frequency, amplitude, sway, phase, 1 / shoal depth, and its
 * share in the surf.
 */
const waveStride = 9;

/**
 * Gerstner waves and rings, as the place that each point at rest is carried to.
 * For a rest point p, with S as smoothstep:
 *
 *     still = center.y − bed(p)                                        (`BedSampler`; endless with no bed)
 *     edge  = S(0, fade, halfX − |x|) · S(0, fade, halfZ − |z|)        (in a rectangle's frame; 1 for an ocean)
 *     gain  = edge · S(0, shoalDepth, still)                           (for each wave and each ring)
 *     wave:  θ = wavenumber · direction·(p − center) + phase
 *            y += gain · amplitude · cos θ,    xz −= gain · direction · steepness / wavenumber · sin θ
 *     ring:  r = |p − (x, z)|,    u = (r − radius) / width
 *            y += gain · amplitude · max(1 − u², 0)² · S(0, π, wavenumber · r) · cos(wavenumber · r + phase)
 *
 * With surf, θ also has angularFrequency · delay(p), and in shallows `Breakers` gives the height of the longer waves.
 */
export class WaveField {
  /** The rest point, from the body's centre. */
  restX = 0;
  restZ = 0;
  /** How far it is carried. */
  x = 0;
  y = 0;
  z = 0;
  /** The derivatives of that by the rest point's x and z. */
  xByX = 0;
  xByZ = 0;
  yByX = 0;
  yByZ = 0;
  zByX = 0;
  zByZ = 0;
  velocityX = 0;
  velocityY = 0;
  velocityZ = 0;
  readonly #waves: Float64Array;
  /** How much of each wave is felt. */
  readonly #weights: Float64Array;
  readonly #edge = { gain: 1, slopeX: 0, slopeZ: 0 };
  readonly #shore: ShoreSampler;
  readonly #breakers: Breakers | undefined;
  readonly #phasor = new Phasor();
  #floats = false;

  constructor(
    private readonly body: PlacedWater,
    private readonly bed: WaveBed,
    shores: readonly Shore[],
  ) {
    const { waves, surf } = body;
    this.#shore = new ShoreSampler(shores);
    this.#breakers = surf && new Breakers(surf);
    this.#waves = new Float64Array(waves.length * waveStride);
    this.#weights = new Float64Array(waves.length).fill(1);
    for (const [index, wave] of waves.entries()) {
      const { direction, wavenumber: k, angularFrequency, amplitude, steepness, phase, shoalDepth } = wave;
      const row = [
        direction[0],
        direction[1],
        k,
        angularFrequency,
        amplitude,
        steepness / k,
        phase,
        1 / shoalDepth,
        surf ? surfShareOf(surf, angularFrequency) : 0,
      ];
      this.#waves.set(row, index * waveStride);
    }
  }

  /** The share of the waves that a rectangle's edges leave at the rest point. */
  get edge(): number {
    return this.#edge.gain;
  }

  /** A footprint of variance σ² along a wave leaves exp(−k²σ²/2) of it, and a depth d leaves exp(−kd). */
  feel({ floats, spreadXX, spreadXZ, spreadZZ, depth }: SurfaceQuery): void {
    const waves = this.#waves;
    const weights = this.#weights;
    if (!floats && this.#floats) weights.fill(1);
    this.#floats = floats;
    if (!floats) return;
    for (let index = 0, at = 0; index < weights.length; index++, at += waveStride) {
      const dx = waves[at];
      const dz = waves[at + 1];
      const k = waves[at + 2];
      const spread = 0.5 * (dx * dx * spreadXX + dz * dz * spreadZZ) + dx * dz * spreadXZ;
      weights[index] = feltShare(k * (depth + k * spread));
    }
  }

  /** Works out every field from the rest point. */
  evaluate(): void {
    const { restX, restZ, body } = this;
    const { center } = body;
    const { bed } = this;
    bed.x = center[0] + restX;
    bed.z = center[2] + restZ;
    bed.sample();
    if (body.shape === 'rectangle' && body.edgeFadeDistance > 0) this.#fadeEdges();
    if (body.surf) {
      this.#shore.x = bed.x;
      this.#shore.z = bed.z;
      this.#shore.sample();
    }
    const breakers = body.surf && center[1] - bed.height < body.surf.depth ? this.#breakers : undefined;
    breakers?.clear();
    this.#sumWaves(breakers);
    if (breakers) this.#addBreakers(breakers);
    if (body.rings.length) this.#addRings();
    const { gain: edge, slopeX, slopeZ } = this.#edge;
    if (edge === 1) return;
    this.xByX = this.xByX * edge + this.x * slopeX;
    this.xByZ = this.xByZ * edge + this.x * slopeZ;
    this.yByX = this.yByX * edge + this.y * slopeX;
    this.yByZ = this.yByZ * edge + this.y * slopeZ;
    this.zByX = this.zByX * edge + this.z * slopeX;
    this.zByZ = this.zByZ * edge + this.z * slopeZ;
    this.x *= edge;
    this.y *= edge;
    this.z *= edge;
    this.velocityX *= edge;
    this.velocityY *= edge;
    this.velocityZ *= edge;
  }

  #fadeEdges(): void {
    const { axis, halfExtents, edgeFadeDistance: fade } = this.body;
    const x = this.restX * axis[0] + this.restZ * axis[1];
    const z = this.restZ * axis[0] - this.restX * axis[1];
    const u = Math.min(Math.max((halfExtents[0] - Math.abs(x)) / fade, 0), 1);
    const v = Math.min(Math.max((halfExtents[1] - Math.abs(z)) / fade, 0), 1);
    const alongX = u * u * (3 - 2 * u);
    const alongZ = v * v * (3 - 2 * v);
    const riseX = (-6 * Math.sign(x) * u * (1 - u) * alongZ) / fade;
    const riseZ = (-6 * Math.sign(z) * v * (1 - v) * alongX) / fade;
    this.#edge.gain = alongX * alongZ;
    this.#edge.slopeX = riseX * axis[0] - riseZ * axis[1];
    this.#edge.slopeZ = riseX * axis[1] + riseZ * axis[0];
  }

  /** Hands the longer waves' heights to `breakers`, if it is given. */
  #sumWaves(breakers: Breakers | undefined): void {
    const { restX, restZ } = this;
    const waves = this.#waves;
    const weights = this.#weights;
    const { height: bed, slopeX, slopeZ } = this.bed;
    const { delay, delayByX, delayByZ } = this.#shore;
    const still = Math.max(this.body.center[1] - bed, 0);
    const phasor = this.#phasor;
    let x = 0;
    let y = 0;
    let z = 0;
    let xByX = 0;
    let xByZ = 0;
    let zByX = 0;
    let zByZ = 0;
    let yByX = 0;
    let yByZ = 0;
    let xByDepth = 0;
    let yByDepth = 0;
    let zByDepth = 0;
    let velocityX = 0;
    let velocityY = 0;
    let velocityZ = 0;
    for (let index = 0, at = 0; index < weights.length; index++, at += waveStride) {
      const dx = waves[at];
      const dz = waves[at + 1];
      const k = waves[at + 2];
      const frequency = waves[at + 3];
      const kx = k * dx + frequency * delayByX;
      const kz = k * dz + frequency * delayByZ;
      phasor.radians = k * (dx * restX + dz * restZ) + waves[at + 6] + frequency * delay;
      phasor.turn();
      const { sine, cosine } = phasor;
      let amplitude = waves[at + 4] * weights[index];
      let sway = waves[at + 5] * weights[index];
      if (breakers && waves[at + 8] > 0) {
        breakers.add(amplitude * waves[at + 8] * cosine, amplitude * waves[at + 8] * sine, kx, kz, frequency);
        amplitude *= 1 - waves[at + 8];
      }
      const deep = still * waves[at + 7];
      if (deep < 1) {
        const rise = 6 * deep * (1 - deep) * waves[at + 7];
        xByDepth -= rise * sway * sine * dx;
        yByDepth += rise * amplitude * cosine;
        zByDepth -= rise * sway * sine * dz;
        amplitude *= deep * deep * (3 - 2 * deep);
        sway *= deep * deep * (3 - 2 * deep);
      }
      const alongX = sway * cosine * dx;
      const alongZ = sway * cosine * dz;
      const lift = amplitude * sine;
      x -= sway * sine * dx;
      y += amplitude * cosine;
      z -= sway * sine * dz;
      xByX -= alongX * kx;
      xByZ -= alongX * kz;
      zByX -= alongZ * kx;
      zByZ -= alongZ * kz;
      yByX -= lift * kx;
      yByZ -= lift * kz;
      velocityX += alongX * frequency;
      velocityY += lift * frequency;
      velocityZ += alongZ * frequency;
    }
    const { timeScale } = this.body;
    this.x = x;
    this.y = y;
    this.z = z;
    this.xByX = xByX - xByDepth * slopeX;
    this.xByZ = xByZ - xByDepth * slopeZ;
    this.yByX = yByX - yByDepth * slopeX;
    this.yByZ = yByZ - yByDepth * slopeZ;
    this.zByX = zByX - zByDepth * slopeX;
    this.zByZ = zByZ - zByDepth * slopeZ;
    this.velocityX = velocityX * timeScale;
    this.velocityY = velocityY * timeScale;
    this.velocityZ = velocityZ * timeScale;
  }

  #addBreakers(breakers: Breakers): void {
    const { exposure } = this.#shore;
    const { center, timeScale } = this.body;
    breakers.shape(center[1] - this.bed.height, this.bed);
    this.y += exposure * breakers.height;
    this.yByX += exposure * breakers.slopeX;
    this.yByZ += exposure * breakers.slopeZ;
    this.velocityX += exposure * timeScale * breakers.velocityX;
    this.velocityY += exposure * timeScale * breakers.velocityY;
    this.velocityZ += exposure * timeScale * breakers.velocityZ;
  }

  /** A ring's velocity is that of its crests, without the slower change of the packet. */
  #addRings(): void {
    const { center, rings } = this.body;
    const { bed } = this;
    for (let index = 0; index < rings.length; index++) {
      const ring = rings[index];
      if (this.#floats && !ring.acts) return;
      const dx = center[0] - ring.x + this.restX;
      const dz = center[2] - ring.z + this.restZ;
      const r = Math.sqrt(dx * dx + dz * dz);
      const u = (r - ring.radius) / ring.width;
      if (u * u >= 1 || r === 0) continue;
      const { wavenumber: k, amplitude, shoalDepth, angularFrequency } = ring;
      const deep = Math.min(Math.max((center[1] - bed.height) / shoalDepth, 0), 1);
      const gain = amplitude * deep * deep * (3 - 2 * deep);
      const far = Math.min((k * r) / Math.PI, 1);
      const opening = far * far * (3 - 2 * far);
      const bump = 1 - u * u;
      const packet = bump * bump * opening;
      const packetRise = bump * ((bump * 6 * far * (1 - far) * k) / Math.PI - (4 * u * opening) / ring.width);
      this.#phasor.radians = k * r + ring.phase;
      this.#phasor.turn();
      const { sine, cosine } = this.#phasor;
      const byRadius = (gain * (packetRise * cosine - packet * k * sine)) / r;
      const byDepth = (amplitude * packet * cosine * 6 * deep * (1 - deep)) / shoalDepth;
      const speed = gain * packet * angularFrequency;
      this.y += gain * packet * cosine;
      this.yByX += byRadius * dx - byDepth * bed.slopeX;
      this.yByZ += byRadius * dz - byDepth * bed.slopeZ;
      this.velocityX += (speed * cosine * dx) / r;
      this.velocityY += speed * sine;
      this.velocityZ += (speed * cosine * dz) / r;
    }
  }
}
