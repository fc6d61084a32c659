import type { GLTF } from '@gltf-transform/core';
import type { ModelLight } from '../../components/shape/model.ts';
import type { Plain } from '../../engine/fields/parse.ts';
import { cos, vec3 } from '../../engine/math/index.ts';
import { extensionOf } from './extensions.ts';
import { type Inspector, pick } from './inspector.ts';
import type { NodeTree } from './nodes.ts';

const extension = 'KHR_lights_punctual';

function readLight(json: GLTF.IGLTF, index: number, node: number, inspector: Inspector): ModelLight {
  const light = pick(extensionOf<{ lights: Plain[] }>(json, extension)?.lights, index, 'light');
  const place = `lights[${index}]`;
  const color = inspector.numbers<vec3.Vec3>(`${place}.color`, light.color, [1, 1, 1], [0, Infinity]);
  const angle = (key: string, otherwise: number): number =>
    inspector.number(`${place}.spot.${key}`, (light.spot as Plain | undefined)?.[key], otherwise, [0, Math.PI / 2]);
  return {
    node,
    kind: inspector.choice(`${place}.type`, light.type ?? null, ['point', 'spot', 'directional']),
    intensity: vec3.scale(color, inspector.number(`${place}.intensity`, light.intensity, 1, [0, Infinity])),
    range: inspector.number(`${place}.range`, light.range, 0, [0, Infinity]) || undefined,
    cone: [cos(angle('innerConeAngle', 0)), cos(angle('outerConeAngle', Math.PI / 4))],
  };
}

export function readLights(json: GLTF.IGLTF, tree: NodeTree, inspector: Inspector): ModelLight[] {
  return tree.inScene.flatMap((index, node) => {
    const use = extensionOf<{ light: number }>(json.nodes?.[index], extension);
    return (use && inspector.attempt('it is left out', () => readLight(json, use.light, node, inspector))) ?? [];
  });
}
