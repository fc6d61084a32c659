// Bounds that hold a model in every pose that its clips can give, so that nothing need be posed to be culled.
import { identityMatrix, type Matrix, matrixOfPose, multiplyMatrices } from '../../components/rig/matrix.ts';
import type { NodeTracks } from '../../components/rig/rig.ts';
import { trackRange } from '../../components/rig/track.ts';
import { type Geometry, type Model, type ModelPart, partVertex } from '../../components/shape/model.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { type Bounds, boundsAround } from '../../engine/geometry/bounds.ts';
import { vec3 } from '../../engine/math/index.ts';
import type { NodeOffset, Posing } from './posing.ts';

/** Where a node may be in its model's frame. */
interface NodeReach {
  /** Its matrix, if nothing moves it. */
  readonly fixed: Matrix | undefined;
  /** Its origin stays in this ball. */
  readonly center: vec3.ReadonlyVec3;
  readonly radius: number;
  /** The most that it can lengthen anything by. */
  readonly stretch: number;
  /** The largest size of each morph weight, if any of them changes. */
  readonly weights: readonly number[] | undefined;
}

/** A ball round a node's origin, in that node's frame, that holds the vertices which the node carries. */
export interface CarriedBall {
  readonly node: number;
  readonly radius: number;
}

/** A part that the pose moves. Each of its vertices is a weighted mean of points in its balls. */
export interface MovingPart {
  readonly balls: readonly CarriedBall[];
  /** In the model's frame. */
  readonly bounds: Bounds;
}

type Range = { low: readonly number[]; high: readonly number[] };
type Placed = Omit<ModelPart, 'geometry'>;

const largest = ({ low, high }: Range): number[] => low.map((part, at) => Math.max(Math.abs(part), Math.abs(high[at])));
const pointAt = (matrix: Matrix, point: vec3.ReadonlyVec3): vec3.Vec3 =>
  partVertex({ matrix }, { positions: point }, 0);

/** No less than the most that a matrix lengthens anything by, and exactly that if its axes are square. */
export function stretchOf(m: ArrayLike<number>): number {
  const axes = [0, 4, 8].map((at): vec3.Vec3 => [m[at], m[at + 1], m[at + 2]]);
  return Math.sqrt(Math.max(...axes.map((a) => axes.reduce((sum, b) => sum + Math.abs(vec3.dot(a, b)), 0))));
}

/** The next power of two, so that an offset which keeps changing seldom changes a reach. */
function roundedUp(size: number): number {
  let bound = size > 0 ? 1 / 64 : 0;
  while (bound < size) bound *= 2;
  return bound;
}

function lengthOf(values: Float32Array | undefined, vertex: number): number {
  return values ? vec3.length([values[vertex * 3], values[vertex * 3 + 1], values[vertex * 3 + 2]]) : 0;
}

/** How far the offsets on one node go. */
type Slack = readonly [node: number, distance: number, scale: number, weight: number];

const slackOf = ({ node, position, scale, weights }: NodeOffset): Slack => [
  node,
  roundedUp(vec3.length(position)),
  roundedUp(Math.max(1, ...scale.map(Math.abs))),
  roundedUp(Math.max(0, ...weights.map(Math.abs))),
];

/** What some posings of one model have in common: which of its parts move, and how far. */
export class Reach {
  /** By part; `undefined` for one that stays in its default pose. */
  readonly parts: readonly (MovingPart | undefined)[];
  /** A stroke always counts as moving, since its width follows the camera. */
  readonly strokes: readonly (MovingPart | undefined)[];
  readonly #nodes: NodeReach[] = [];
  readonly #balls = new Map<Geometry, Map<number, CarriedBall[]>>();

  constructor(
    readonly model: Model,
    private readonly isAnimated: boolean,
    slacks: readonly Slack[],
  ) {
    for (const node of model.nodes.keys())
      this.#nodes.push(
        this.#reachOf(
          node,
          slacks.filter(([moved]) => moved === node),
        ),
      );
    this.parts = model.parts.map((part) => this.#moving(part, model.geometries[part.geometry]));
    this.strokes = model.strokes.map((stroke) => this.#moving(stroke, stroke.lines, true));
  }

  moves(node: number): boolean {
    return !this.#nodes[node].fixed;
  }

  #tracksOf(node: number): NodeTracks[] {
    return this.isAnimated ? this.model.clips.flatMap(({ tracks }) => tracks[node] ?? []) : [];
  }

  #range(node: number, property: keyof NodeTracks): Range {
    const resting = this.model.nodes[node][property];
    const ranges = this.#tracksOf(node).flatMap(({ [property]: track }) => (track ? trackRange(track) : []));
    return {
      low: resting.map((part, at) => ranges.reduce((least, { low }) => Math.min(least, low[at]), part)),
      high: resting.map((part, at) => ranges.reduce((most, { high }) => Math.max(most, high[at]), part)),
    };
  }

  #reachOf(node: number, slacks: readonly Slack[]): NodeReach {
    const own = this.model.nodes[node];
    const tracks = this.#tracksOf(node);
    const outer = this.#nodes[own.parent] ?? { fixed: identityMatrix, stretch: 1 };
    let [scale, slide, extraWeight] = [Math.max(...largest(this.#range(node, 'scale'))), 0, 0];
    for (const [, distance, factor, weight] of slacks)
      [slide, scale, extraWeight] = [slide + scale * distance, scale * factor, extraWeight + weight];
    const morphs = extraWeight > 0 || tracks.some(({ weights }) => weights);
    const weights = morphs ? largest(this.#range(node, 'weights')).map((weight) => weight + extraWeight) : undefined;
    const stretch = outer.stretch * scale;
    const places = this.#range(node, 'position');
    if (!outer.fixed) {
      const furthest = vec3.length(largest(places) as vec3.Vec3) + slide;
      return {
        fixed: undefined,
        center: outer.center,
        radius: outer.radius + outer.stretch * furthest,
        stretch,
        weights,
      };
    }
    const [low, high] = [places.low, places.high] as vec3.Vec3[];
    const isMoved = slacks.length > 0 || tracks.some(({ position, rotation, scale }) => position ?? rotation ?? scale);
    return {
      fixed: isMoved ? undefined : multiplyMatrices(outer.fixed, matrixOfPose(own)),
      center: pointAt(outer.fixed, vec3.lerp(low, high, 0.5)),
      radius: outer.stretch * (vec3.distance(low, high) / 2 + slide),
      stretch,
      weights,
    };
  }

  #moving(part: Placed, geometry: Geometry, isStroke = false): MovingPart | undefined {
    const { deformation } = geometry;
    const carriers = deformation?.skinning ? this.model.skins[deformation.skinning.skin].joints : [part.node];
    const morphs = !!deformation?.targets.length && !!this.#nodes[part.node].weights;
    if (!isStroke && !morphs && !carriers.some((node) => this.moves(node))) return undefined;
    const { instance } = part;
    const balls = this.#ballsOf(geometry, part.node).map(({ node, radius }) => ({
      node,
      radius: instance ? vec3.length(pointAt(instance, [0, 0, 0])) + stretchOf(instance) * radius : radius,
    }));
    const corners = balls.flatMap(({ node, radius }) => {
      const reach = this.#nodes[node];
      // The margin covers the rounding of vertices, and rotations that are not quite unit quaternions.
      const size = 1.02 * (reach.radius + reach.stretch * radius);
      return [size, -size].map((step) => vec3.add(reach.center, [step, step, step]));
    });
    return { balls, bounds: boundsAround(corners) };
  }

  #ballsOf(geometry: Geometry, node: number): CarriedBall[] {
    const known = this.#balls.get(geometry) ?? new Map<number, CarriedBall[]>();
    this.#balls.set(geometry, known);
    const balls = known.get(node) ?? this.#measure(geometry, node);
    known.set(node, balls);
    return balls;
  }

  #measure(geometry: Geometry, node: number): CarriedBall[] {
    const { positions, targets = [], skinning } = geometry.deformation ?? { positions: geometry.positions };
    const weights = this.#nodes[node].weights ?? this.model.nodes[node].weights.map(Math.abs);
    const skin = skinning && this.model.skins[skinning.skin];
    const binds = (skin?.joints ?? []).map((_, joint) => [
      ...(skin?.inverseBinds.subarray(joint * 16, joint * 16 + 16) ?? []),
    ]);
    const stretches = binds.map(stretchOf);
    const radii = new Array<number>(skin?.joints.length ?? 1).fill(-1);
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      let shift = 0;
      for (const [target, offsets] of targets.entries())
        if (weights[target]) shift += weights[target] * lengthOf(offsets.positions, vertex);
      if (!skinning) radii[0] = Math.max(radii[0], lengthOf(positions, vertex) + shift);
      else
        for (let slot = vertex * skinning.influences; slot < (vertex + 1) * skinning.influences; slot++) {
          if (skinning.weights[slot] === 0) continue;
          const joint = skinning.joints[slot];
          const distance = vec3.length(partVertex({ matrix: binds[joint] }, { positions }, vertex));
          radii[joint] = Math.max(radii[joint], distance + stretches[joint] * shift);
        }
    }
    return radii.flatMap((radius, joint) => (radius < 0 ? [] : { node: skin?.joints[joint] ?? node, radius }));
  }
}

/** The most reaches that are kept for one model. */
const mostKept = 64;

const createReaches = (): WeakMap<Model, Map<string, Reach>> => new WeakMap();

/** It is the same object for posings that move the same nodes about as far. */
export function reachOf(reader: Pick<Reader<Component>, 'cached'>, { model, playing, offsets }: Posing): Reach {
  const all = reader.cached(createReaches);
  const reaches = all.get(model) ?? new Map<string, Reach>();
  all.set(model, reaches);
  const slacks = offsets.map(slackOf);
  const key = `${!!playing} ${slacks}`;
  if (!reaches.has(key)) {
    if (reaches.size >= mostKept) reaches.clear();
    reaches.set(key, new Reach(model, !!playing, slacks));
  }
  return reaches.get(key) as Reach;
}
