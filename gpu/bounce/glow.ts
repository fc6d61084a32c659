import { mat4d, vec3d } from 'wgpu-matrix';
import type { Geometry } from '../../components/shape/model.ts';
import { vec3 } from '../../engine/math/index.ts';
import { FrameCache } from '../core/device/cache.ts';
import { boxGeometry, capsuleGeometry, cylinderGeometry } from '../core/scene/primitives.ts';
import { type GlowSample, rayCount } from './batch.wesl';
import { type GridBox, gapBetween } from './layout.ts';
import { spreadOverTriangle } from './mesh-fields.ts';
import type { TracedSolid, TracedTriangles } from './traced-solids.ts';

/** What stays the same about a surface as it moves and turns. */
interface GlowingSurface {
  readonly geometry: Geometry;
  /** The area of each triangle, and of all, in square metres. */
  readonly areas: Float64Array;
  readonly area: number;
  /** The sides that glow: 1 for the side that the winding faces, and −1 for the other. */
  readonly sides: readonly number[];
}

/** With this many, a ball's facets have 99% of its area. */
const segments = 32;
/** Rays find a surface well enough unaided if it is more than this share of the square on the lit box's diagonal. */
const largestSampled = 0.05;

function trianglesOf({ form, matrix, halfExtents, triangles }: TracedSolid): TracedTriangles {
  if (triangles) return triangles;
  const stem = halfExtents[1] - 1;
  if (form === 'capsule') return { key: `${form} ${stem}`, build: () => capsuleGeometry(stem, segments), matrix };
  const build = (): Geometry => (form === 'box' ? boxGeometry() : cylinderGeometry(segments));
  return { key: form, build, matrix: mat4d.scale(matrix, halfExtents) };
}

/** A triangle's first corner, and the edges from it. */
function triangleOf({ positions, indices }: Geometry, triangle: number): vec3.Vec3[] {
  const [corner, ...others] = [0, 1, 2].map((index): vec3.Vec3 => {
    const at = indices[triangle * 3 + index] * 3;
    return [positions[at], positions[at + 1], positions[at + 2]];
  });
  return [corner, ...others.map((other) => vec3.subtract(other, corner))];
}

/** The dot products of a matrix's axes, which give lengths whichever way it is turned. */
function metricOf(matrix: Float64Array): vec3.Vec3[] {
  const axes = [0, 4, 8].map((at): vec3.Vec3 => [matrix[at], matrix[at + 1], matrix[at + 2]]);
  // Rounded, so that the error of a turn does not make it another.
  const step = 2 ** Math.round(Math.log2(Math.min(...axes.map((axis) => vec3.dot(axis, axis)))) - 16);
  return axes.map((a) => axes.map((b) => Math.round(vec3.dot(a, b) / step) * step) as vec3.Vec3);
}

function glowingSurfaceOf(geometry: Geometry, metric: readonly vec3.Vec3[]): GlowingSurface {
  const dot = (a: vec3.Vec3, b: vec3.Vec3): number => vec3.dot(a, metric.map((row) => vec3.dot(row, b)) as vec3.Vec3);
  let [opening, whole, volume] = [[0, 0, 0] as vec3.Vec3, 0, 0];
  const areas = Float64Array.from({ length: geometry.indices.length / 3 }, (_, triangle) => {
    const [corner, a, b] = triangleOf(geometry, triangle);
    const across = vec3.cross(a, b);
    opening = vec3.add(opening, across);
    whole += vec3.length(across);
    volume += vec3.dot(across, corner);
    return Math.sqrt(Math.max(dot(a, a) * dot(b, b) - dot(a, b) ** 2, 0)) / 2;
  });
  // Winding is not trusted: a closed surface glows outwards, and an open one both ways.
  const sides = vec3.length(opening) > 0.01 * whole ? [1, -1] : [volume < 0 ? -1 : 1];
  return { geometry, areas, area: sides.length * areas.reduce((sum, area) => sum + area), sides };
}

/** Spreads points over the small things that glow, by their power. */
export class GlowSampler {
  readonly #surfaces = new FrameCache<GlowingSurface>();

  /** The points, and how many each body has to the square metre. */
  sample(
    bodies: readonly TracedSolid[],
    lit: GridBox,
    unit: number,
  ): { samples: GlowSample[]; densities: Map<TracedSolid, number> } {
    const diagonal = 2 * vec3.length(lit.halfExtents);
    const sources = bodies
      .filter(({ emissive, patch }) => !patch && Math.max(...emissive) > 0)
      .flatMap((body) => {
        const { key, build, matrix } = trianglesOf(body);
        const metric = metricOf(matrix);
        const surface = this.#surfaces.get(`${key} ${metric}`, () => glowingSurfaceOf(build(), metric));
        const squared = (diagonal + 2 * gapBetween(lit, body.bounds)) ** 2;
        const strength = vec3.length(body.emissive) / squared;
        return surface.area > 0 && surface.area < largestSampled * squared ? [{ body, surface, matrix, strength }] : [];
      });
    this.#surfaces.endFrame();

    const total = sources.reduce((sum, { surface, strength }) => sum + surface.area * strength, 0);
    const samples: GlowSample[] = [];
    const densities = new Map<TracedSolid, number>();
    let owed = 0.5;
    for (const { body, surface, matrix, strength } of sources) {
      const density = (rayCount * strength) / total;
      densities.set(body, density);
      const common = { area: 1 / density, lift: body.lift + 1e-3 * unit, radiance: body.emissive };
      const handedness = Math.sign(mat4d.determinant(matrix));
      for (const side of surface.sides)
        for (let triangle = 0; triangle < surface.areas.length; triangle++)
          for (owed += surface.areas[triangle] * density; owed >= 1; owed--) {
            const [corner, a, b] = triangleOf(surface.geometry, triangle);
            const [u, v] = spreadOverTriangle(samples.length);
            const point = vec3.addScaled(vec3.addScaled(corner, a, u), b, v);
            const [first, second] = [a, b].map(
              (edge) => vec3d.transformMat4Upper3x3(edge, matrix, [0, 0, 0]) as vec3.Vec3,
            );
            const normal = vec3.scale(vec3.normalize(vec3.cross(first, second)), side * handedness);
            samples.push({ ...common, place: vec3d.transformMat4(point, matrix, [0, 0, 0]) as vec3.Vec3, normal });
          }
    }
    return { samples, densities };
  }
}
