// Reaches into how three.js lights a material with `transmission`: see `PhysicalLightingModel.start` there.
import {
  attenuationColor,
  attenuationDistance,
  diffuseColor,
  metalness,
  modelScale,
  normalView,
  positionViewDirection,
  specularColor,
  thickness,
  vec4,
} from 'three/tsl';
import type { Material, MeshPhysicalNodeMaterial, Node, NodeBuilder, NodeMaterial } from 'three/webgpu';

type Color = Node<'vec3'>;

/** three.js's types give its colour properties no arithmetic. */
const colorOf = (property: Node): Color => property as Color;

export function isTransmissive(material: Material): boolean {
  const { transmission, transmissionNode } = material as MeshPhysicalNodeMaterial;
  return Boolean(transmission > 0 || transmissionNode);
}

/** The share of what is behind a fragment that comes through it, with Schlick's estimate of what glass reflects. */
function transmittance(): Color {
  const absorbed = colorOf(attenuationColor)
    .max(1e-6)
    .pow(thickness.mul(modelScale.x).div(attenuationDistance.max(1e-6)));
  const grazing = normalView.dot(positionViewDirection).clamp().oneMinus().pow(5);
  return diffuseColor.rgb
    .mul(metalness.oneMinus())
    .mul(absorbed)
    .mul(grazing.oneMinus())
    .mul(colorOf(specularColor).oneMinus());
}

/** Until the returned function is called, a shader that is built for a material has `change` applied to what shows through it. */
export function changeBackdrop(material: Material, change: (seen: Color, transmittance: Color) => Color): () => void {
  const own = Object.getOwnPropertyDescriptor(material, 'setupLightingModel');
  // A plain material's members are copied to a node material, which is then `this`.
  (material as NodeMaterial).setupLightingModel = function (this: NodeMaterial, ...given) {
    const model = (own?.value ?? Object.getPrototypeOf(this).setupLightingModel).apply(this, given);
    const { start } = model;
    model.start = (building: NodeBuilder): void => {
      start.call(model, building);
      const context = building.context as { backdrop: Node<'vec4'> | null };
      const seen = context.backdrop;
      if (seen) context.backdrop = vec4(change(seen.rgb, transmittance()), seen.a);
    };
    return model;
  };
  return () => {
    if (own) Object.defineProperty(material, 'setupLightingModel', own);
    else Reflect.deleteProperty(material, 'setupLightingModel');
  };
}
