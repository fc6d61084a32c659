// A cloud's smoke on the CPU. It has the lobes, the two coarse octaves of billows, the walls and the holes that gpu/smoke
// draws, and the mean of all that is finer. Lengths are in radii of the cloud's head, and from the middle of that.
import { clamp, exp, smoothstep, vec3 } from '../../engine/math/index.ts';
import { headLobes } from '../effects/kernel/lobes.wesl';
import type { Billows } from './billows.ts';
import type { Burst } from './burst.ts';
import type { ConfinedCloud, Confinement } from './confine.ts';
import { lobeAt, lobesInUse } from './lobes.ts';
import { type CloudStructure, grainOf, structureOf } from './outline.ts';

/** As in gpu/smoke: how far billows may stand out and how far they usually do, in the cloud's relief; and how lobes blend. */
const [outermost, usualCrest, blending] = [0.3, 0.13, 0.06];
/** The optical depth past which nothing more is looked for. */
export const opaque = 5;
/** The numbers of a capsule: its start, its axis, one over its length squared, its two radii, and its dust and density. */
const capsuleSize = 11;

/** The capsules that a line may come within a margin of. */
function nearLine(capsules: readonly number[], found: number[], line: Float64Array, margins: readonly number[]): void {
  found.length = 0;
  for (let at = 0, number = 0; at < capsules.length; at += capsuleSize, number++) {
    const x = capsules[at] + capsules[at + 3] / 2 - line[0];
    const y = capsules[at + 1] + capsules[at + 4] / 2 - line[1];
    const z = capsules[at + 2] + capsules[at + 5] / 2 - line[2];
    const along = x * line[3] + y * line[4] + z * line[5];
    if (x * x + y * y + z * z - along * along < margins[number]) found.push(at);
  }
}

export class CloudDensity {
  readonly #cloud: ConfinedCloud;
  readonly #structure: CloudStructure;
  readonly #isScreen: boolean;
  readonly #burns: number;
  readonly #head: vec3.Vec3;
  readonly #scale: number;
  readonly #box: number[];
  readonly #foot: vec3.Vec3;
  readonly #skirt: number;
  readonly #girth: number;
  readonly #dustiness: number;
  readonly #stretch: number;
  readonly #grain: vec3.Vec3;
  readonly #lobes: number[] = [];
  readonly #holes: number[] = [];
  /** The square of the distance from each one's middle within which it matters. */
  readonly #lobeMargins: number[] = [];
  readonly #holeMargins: number[] = [];
  readonly #nearLobes: number[] = [];
  readonly #nearHoles: number[] = [];
  /** A line's start and direction, and a point. */
  readonly #line = new Float64Array(6);
  readonly #point = new Float64Array(3);
  /** At that point: the distance to the smooth surface, the share of dust, the density, and the distance to a wall. */
  readonly #form = new Float64Array(4);
  readonly #mixed = new Float64Array(4);

  constructor(
    burst: Burst,
    cloud: ConfinedCloud,
    private readonly billows: Billows,
  ) {
    const { origin, size, radius, rise, time, life, confinement } = cloud;
    const own = ([x, y, z]: vec3.Vec3): vec3.Vec3 => [x / radius, (y - rise) / radius, z / radius];
    this.#cloud = cloud;
    this.#structure = structureOf(cloud, burst);
    this.#isScreen = burst.screen !== undefined;
    this.#burns = burst.form === 'water' ? 0 : 1;
    this.#head = vec3.addScaled(origin, [0, rise, 0], size);
    this.#scale = 1 / (radius * size);
    this.#box = [...own(cloud.low), ...own(cloud.high)];
    this.#foot = own(cloud.foot);
    this.#skirt = cloud.skirt / radius;
    this.#girth = 0.17 - 0.11 * exp(-time / 0.9);
    this.#dustiness = 0.22 + 0.1 * exp(-time / 1.2);
    this.#stretch = this.#burns || 0.7 - 0.4 * exp(-time / 1.5);
    this.#grain = grainOf(burst);
    const { seed, heat } = burst;
    const outline = { foot: this.#foot, spikes: cloud.spikes / radius, time, life, seed, heat, burns: this.#burns };
    const swell = Math.max(0, ...(confinement?.stages.map((stage) => stage.swell * this.#scale) ?? []));
    const margin = swell + (confinement?.lift ?? 0) * this.#box[4] + 0.4 * this.#structure.relief + blending;
    for (let number = 0; number < (this.#isScreen ? 0 : lobesInUse(outline, cloud.skirt)); number++) {
      const { start, axis, filling, perSquare } = lobeAt(outline, number);
      this.#lobes.push(start[0], start[1], start[2], axis[0], axis[1], axis[2], perSquare);
      this.#lobes.push(start[3], axis[3], filling[1], filling[2]);
      const reach = 0.5 / Math.sqrt(perSquare) + start[3] + Math.max(axis[3], 0) + margin;
      this.#lobeMargins.push(reach * reach);
    }
    for (const { from, to, radius: metres } of burst.screen?.clearings ?? []) {
      const axis = vec3.scale(vec3.subtract(to, from), this.#scale);
      this.#holes.push(...vec3.scale(vec3.subtract(from, this.#head), this.#scale), ...axis);
      this.#holes.push(1 / (vec3.dot(axis, axis) + 1e-9), metres * this.#scale, 0, 0, 0);
      const reach = vec3.length(axis) / 2 + 2 * metres * this.#scale;
      this.#holeMargins.push(reach * reach);
    }
  }

  /** The optical depth along a unit direction, for some metres. It stops counting at `opaque`. */
  depthAlong(from: vec3.ReadonlyVec3, direction: vec3.ReadonlyVec3, metres: number): number {
    const line = this.#line;
    const point = this.#point;
    const form = this.#form;
    let along = 0;
    let end = metres * this.#scale;
    for (let axis = 0; axis < 3; axis++) {
      line[axis] = (from[axis] - this.#head[axis]) * this.#scale;
      line[axis + 3] = direction[axis];
      const pace = 1 / (direction[axis] || 1e-12);
      const first = (this.#box[axis] - line[axis]) * pace;
      const second = (this.#box[axis + 3] - line[axis]) * pace;
      along = Math.max(along, Math.min(first, second));
      end = Math.min(end, Math.max(first, second));
    }
    if (!(along < end) || this.#cloud.life >= 1) return 0;
    nearLine(this.#lobes, this.#nearLobes, line, this.#lobeMargins);
    nearLine(this.#holes, this.#nearHoles, line, this.#holeMargins);
    const { relief, softness, extinction, wisps } = this.#structure;
    const longest = this.#nearHoles.length > 0 ? 0.1 : 0.2;
    let depth = 0;
    let stride = Math.min(longest, end - along);
    while (along < end - 1e-9 && depth < opaque) {
      for (let axis = 0; axis < 3; axis++) point[axis] = line[axis] + line[axis + 3] * (along + stride / 2);
      this.#findForm();
      const gap = form[0] - usualCrest * relief;
      if (gap < (outermost - usualCrest) * relief && form[3] <= 0) {
        const height = this.#billowHeight();
        const inside = -gap / relief + (height - usualCrest) * Math.min(7 * (outermost - form[0] / relief), 1);
        const wisp = 1 + wisps * (2.5 * smoothstep(0.12, -0.18, height) - 1);
        if (inside > 0)
          depth +=
            extinction *
            form[2] *
            smoothstep(0, softness + 0.06 * form[1] + 0.02, inside) *
            wisp *
            stride *
            this.#left(height);
      }
      along += Math.max(stride, stride / 2 + gap);
      stride = Math.min(clamp(1.5 / (extinction * form[2]), 0.06, longest), end - along);
    }
    return depth;
  }

  #findForm(): void {
    const form = this.#form;
    const point = this.#point;
    const { confinement } = this.#cloud;
    if (!confinement) this.#findOpenForm(0);
    else {
      const { stages, blend, lift, sag } = confinement;
      const mixed = this.#mixed;
      mixed[0] = mixed[1] = mixed[2] = 0;
      let wall = Infinity;
      for (let number = 0; number < stages.length; number++) {
        const share = stages.length === 1 ? 1 : number ? blend : 1 - blend;
        this.#findOpenForm(stages[number].swell * this.#scale + lift * point[1] + sag * Math.min(point[1], 0));
        this.#fit(confinement, number);
        for (let part = 0; part < 3; part++) mixed[part] += share * form[part];
        wall = Math.min(wall, form[3] + 3 * Math.max(1 - 6 * share, 0) * stages[number].space.spacing * this.#scale);
      }
      form[0] = mixed[0];
      form[1] = mixed[1];
      form[2] = mixed[2];
      form[3] = wall;
    }
    const box = this.#box;
    let room = Infinity;
    for (let axis = 0; axis < 3; axis++) room = Math.min(room, point[axis] - box[axis], box[axis + 3] - point[axis]);
    form[0] = Math.max(form[0] - 0.1 * this.#structure.relief, this.#structure.relief * outermost - 1.5 * room);
  }

  /** The distance from the point to the surface of a capsule. */
  #gapTo(capsules: readonly number[], at: number): number {
    const point = this.#point;
    let x = point[0] - capsules[at];
    let y = point[1] - capsules[at + 1];
    let z = point[2] - capsules[at + 2];
    const share = clamp((x * capsules[at + 3] + y * capsules[at + 4] + z * capsules[at + 5]) * capsules[at + 6], 0, 1);
    x -= share * capsules[at + 3];
    y -= share * capsules[at + 4];
    z -= share * capsules[at + 5];
    return Math.sqrt(x * x + y * y + z * z) - capsules[at + 7] - share * capsules[at + 8];
  }

  #findOpenForm(swell: number): void {
    const point = this.#point;
    const lobes = this.#lobes;
    let distance = this.#isScreen
      ? Math.sqrt(point[0] * point[0] + point[1] * point[1] + point[2] * point[2]) - swell
      : 9;
    let dust = 0;
    let density = 1;
    let leastDust = 0;
    if (this.#skirt > 0) {
      const { slope } = this.#cloud;
      const x = point[0] - this.#foot[0];
      const z = point[2] - this.#foot[2];
      const height = point[1] - this.#foot[1] - slope[0] * x - slope[1] * z;
      const reach = 0.74 * this.#skirt;
      const out = Math.sqrt(x * x + z * z) - reach;
      const across = out < 0 ? out / 2 : out;
      const up = height - this.#girth / 2;
      distance = Math.min(Math.sqrt(across * across + up * up) - this.#girth, Math.max(height, out));
      dust = 1;
      density = this.#dustiness * (0.25 + 0.75 * smoothstep(0.3, 0.9, 1 + out / reach));
      leastDust = Math.max(smoothstep(0.7, 0, height), 1 - this.#burns);
    }
    for (const at of this.#nearLobes) {
      const gap = this.#gapTo(lobes, at) - (at < headLobes * capsuleSize ? swell * this.#burns : 0);
      if (gap >= distance + blending) continue;
      const share = Math.min(0.5 + (0.5 * (distance - gap)) / blending, 1);
      distance += share * (gap - distance) - blending * share * (1 - share);
      dust += share * (lobes[at + 9] - dust);
      density += share * (lobes[at + 10] - density);
    }
    const form = this.#form;
    form[0] = distance;
    form[1] = Math.max(dust, leastDust);
    form[2] = density;
    form[3] = -1;
  }

  /** Draws the form back by the detours of a space, and finds its wall, as gpu/smoke/confined.wesl does. */
  #fit({ stages, steering }: Confinement, number: number): void {
    const { spacing: metres, corner, counts, nodes } = stages[number].space;
    const form = this.#form;
    const point = this.#point;
    const head = this.#head;
    const spacing = metres * this.#scale;
    const open = form[0] / spacing;
    const margin = (outermost * this.#structure.relief) / spacing;
    const x = clamp(point[0] / spacing + (head[0] - corner[0]) / metres, 0, counts[0] - 1.001);
    const y = clamp(point[1] / spacing + (head[1] - corner[1]) / metres, 0, counts[1] - 1.001);
    const z = clamp(point[2] / spacing + (head[2] - corner[2]) / metres, 0, counts[2] - 1.001);
    const column = Math.floor(x);
    const row = Math.floor(y);
    const layer = Math.floor(z);
    const most = Math.max(open, margin + 1.5);
    let distance = 0;
    let wall = 0;
    for (let at = 0; at < 8; at++) {
      const i = at & 1;
      const j = (at >> 1) & 1;
      const k = at >> 2;
      const weight = Math.abs((1 - i - x + column) * (1 - j - y + row) * (1 - k - z + layer));
      const node = 4 * (((row + j) * counts[2] + layer + k) * counts[0] + column + i);
      const own = open + steering * nodes[node];
      const dry = own <= margin + 1 || nodes[node + 1] === nodes[node] ? 0 : smoothstep(margin + 1, margin + 2, own);
      distance += weight * Math.min(own + dry * steering * (nodes[node + 1] - nodes[node]), most);
      wall += weight * nodes[node + 2];
      if (own > margin && nodes[node + 3] !== nodes[node + 2])
        wall += weight * (nodes[node + 3] - nodes[node + 2]) * smoothstep(margin, margin + 1, own);
    }
    form[0] = distance * spacing;
    form[3] = wall * spacing;
  }

  #billowHeight(): number {
    const grain = this.#grain;
    let x = this.#point[0];
    let y = this.#point[1];
    let z = this.#point[2];
    const { roll, boiling } = this.#structure;
    if (!this.#isScreen) {
      const squared = x * x + y * y + z * z;
      const turning = roll / (1 + 0.8 * squared * squared);
      const foot = this.#foot[1];
      const drawnOut =
        this.#skirt > 0 ? 0.4 * Math.max(-1 - foot, 0) * smoothstep(-0.6, Math.min(foot + 0.3, -1), y) : 0;
      const rolled = y - turning * (1 - 1.7 * (x * x + z * z));
      x -= turning * x * y;
      z -= turning * z * y;
      y = rolled * this.#stretch + drawnOut;
    }
    const dust = this.#form[1];
    return (
      (0.52 - 0.2 * dust) * this.billows.at(2 * x + grain[0], 2 * y + grain[1], 2 * z + grain[2]) +
      (0.33 - 0.01 * dust) * this.billows.at(4.7 * x + grain[1], 4.7 * y + grain[2] - boiling, 4.7 * z + grain[0])
    );
  }

  /** The share of the smoke that its holes leave. */
  #left(height: number): number {
    let left = 1;
    for (const at of this.#nearHoles) {
      const rim = Math.min(this.#holes[at + 7], 0.6);
      left *= smoothstep(-0.3 * rim, 0.3 * rim, this.#gapTo(this.#holes, at) + 1.2 * rim * height);
    }
    return left;
  }
}
