import { mat4d, vec3d } from 'wgpu-matrix';
import type { Geometry } from '../../components/shape/model.ts';
import { vec3 } from '../../engine/math/index.ts';
import { boxGeometry, capsuleGeometry, cylinderGeometry } from '../stage/primitives.ts';
import type { Body } from './bodies.ts';
import { type Box, gapBetween, rayCount } from './layout.ts';
import { spreadOverTriangle } from './mesh-fields.ts';

/** A point of something that glows, as `batch.wesl` has it. */
export interface GlowSample {
  readonly place: vec3.Vec3;
  readonly normal: vec3.Vec3;
  readonly area: number;
  readonly lift: number;
  readonly radiance: vec3.ReadonlyVec3;
}

interface Facet {
  readonly corner: vec3.Vec3;
  readonly edges: readonly [vec3.Vec3, vec3.Vec3];
  readonly normal: vec3.Vec3;
  readonly area: number;
}

/** With this many, a ball's facets have 99% of its area. */
const segments = 32;
/** Rays find a surface well enough unaided if it is more than this share of the square on the lit box's diagonal. */
const largestSampled = 0.05;

function trianglesOf({ kind, matrix, halfExtents, triangles }: Body): { geometry: Geometry; matrix: Float64Array } {
  if (triangles) return triangles;
  if (kind === 'capsule') return { geometry: capsuleGeometry(halfExtents[1] - 1, segments), matrix };
  const geometry = kind === 'box' ? boxGeometry() : cylinderGeometry(segments);
  return { geometry, matrix: mat4d.scale(matrix, halfExtents) };
}

function facetsOf(body: Body): Facet[] {
  const { geometry, matrix } = trianglesOf(body);
  const vertex = (index: number): vec3.Vec3 => {
    const at = geometry.indices[index] * 3;
    return vec3d.transformMat4(geometry.positions.subarray(at, at + 3), matrix, [0, 0, 0]) as vec3.Vec3;
  };
  const facets = Array.from({ length: geometry.indices.length / 3 }, (_, triangle): Facet => {
    const corner = vertex(triangle * 3);
    const edges = [
      vec3.subtract(vertex(triangle * 3 + 1), corner),
      vec3.subtract(vertex(triangle * 3 + 2), corner),
    ] as const;
    const across = vec3.cross(...edges);
    return { corner, edges, normal: vec3.normalize(across), area: vec3.length(across) / 2 };
  });
  // Winding is not trusted: a closed surface glows outwards, and an open one both ways.
  const turned = facets.map((facet) => ({ ...facet, normal: vec3.scale(facet.normal, -1) }));
  let [opening, whole, volume] = [[0, 0, 0] as vec3.Vec3, 0, 0];
  for (const { corner, normal, area } of facets) {
    opening = vec3.addScaled(opening, normal, area);
    whole += area;
    volume += area * vec3.dot(normal, vec3.subtract(corner, body.bounds.center));
  }
  if (vec3.length(opening) > 0.01 * whole) return [...facets, ...turned];
  return volume < 0 ? turned : facets;
}

/** Points spread over the small things that glow, by their power, and how many each has to the square metre. */
export function sampleGlow(
  bodies: readonly Body[],
  lit: Box,
  unit: number,
): { samples: GlowSample[]; densities: Map<Body, number> } {
  const diagonal = 2 * vec3.length(lit.halfExtents);
  const sources = bodies
    .filter(({ emissive, patch }) => !patch && Math.max(...emissive) > 0)
    .flatMap((body) => {
      const facets = facetsOf(body);
      const area = facets.reduce((sum, facet) => sum + facet.area, 0);
      const distance = diagonal + 2 * gapBetween(lit, body.bounds);
      const strength = vec3.length(body.emissive) / distance ** 2;
      return area > 0 && area < largestSampled * distance ** 2 ? [{ body, facets, area, strength }] : [];
    });
  const total = sources.reduce((sum, { area, strength }) => sum + area * strength, 0);
  const samples: GlowSample[] = [];
  const densities = new Map<Body, number>();
  let owed = 0.5;
  for (const { body, facets, strength } of sources) {
    const density = (rayCount * strength) / total;
    densities.set(body, density);
    for (const { corner, edges, normal, area } of facets) {
      for (owed += area * density; owed >= 1; owed--) {
        const [u, v] = spreadOverTriangle(samples.length);
        const place = vec3.addScaled(vec3.addScaled(corner, edges[0], u), edges[1], v);
        samples.push({ place, normal, area: 1 / density, lift: body.lift + 1e-3 * unit, radiance: body.emissive });
      }
    }
  }
  return { samples, densities };
}
