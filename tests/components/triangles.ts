import { partVertex } from '../../components/shape/model.ts';
import { math } from '../../index.ts';

const { cross, subtract, scale, length } = math.vec3;

/** For each triangle of a model, a vector along its winding normal and as long as its area. */
export function areaVectors({ parts, geometries }) {
  return parts.flatMap((part) => {
    const geometry = geometries[part.geometry];
    return Array.from({ length: geometry.indices.length / 3 }, (_, triangle) => {
      const [a, b, c] = [0, 1, 2].map((corner) => partVertex(part, geometry, geometry.indices[triangle * 3 + corner]));
      return scale(cross(subtract(b, a), subtract(c, a)), 0.5).map((value) => value + 0);
    });
  });
}

export function areaOf(model) {
  return areaVectors(model).reduce((sum, vector) => sum + length(vector), 0);
}
