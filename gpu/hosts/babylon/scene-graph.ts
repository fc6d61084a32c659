import { Material } from '@babylonjs/core/Materials/material.js';
import type { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { refuseValue } from '../../../engine/error.ts';
import type { SceneGraph } from '../adapter/types.ts';

/** The lists of meshes that cast shadows. */
const casterListsOf = ({ lights }: Scene) =>
  lights
    .flatMap((light) => Array.from({ [Symbol.iterator]: () => light.getShadowGenerators()?.values() ?? [].values() }))
    .flatMap((generator) => {
      const list = generator.getShadowMap()?.renderList;
      return list ? [list] : [];
    });

export function sceneGraphOf(scene: Scene): SceneGraph<TransformNode, Mesh> {
  const [matrix, inverse] = [new Matrix(), new Matrix()];
  const [rotation, position] = [new Quaternion(), new Vector3()];
  return {
    checkNode(node) {
      if (!(node instanceof TransformNode)) throw refuseValue(['object'], node, 'a Babylon.js mesh or TransformNode');
    },
    checkMesh(mesh: unknown) {
      if (!(mesh instanceof Mesh)) throw refuseValue(['mesh'], mesh?.constructor?.name, 'a Babylon.js Mesh');
    },
    parentOf: ({ parent }) => parent as TransformNode | null,
    place(node, pose) {
      Matrix.ComposeToRef(
        Vector3.OneReadOnly,
        rotation.fromArray(pose.rotation),
        position.fromArray(pose.position),
        matrix,
      );
      if (node.parent) matrix.multiplyToRef(node.parent.computeWorldMatrix(true).invertToRef(inverse), matrix);
      node.rotationQuaternion ??= new Quaternion();
      matrix.decompose(undefined, node.rotationQuaternion, node.position);
    },
    setScale(mesh, sides) {
      mesh.scaling.fromArray(sides);
    },
    isShown: (node) => node.isEnabled(false),
    show: (node, isShown) => node.setEnabled(isShown),
    addMesh(model, data) {
      const mesh = new Mesh(model.name, scene);
      Object.assign(new VertexData(), data).applyToMesh(mesh);
      const { material, receiveShadows, layerMask, renderingGroupId } = model;
      Object.assign(mesh, { receiveShadows, layerMask, renderingGroupId });
      mesh.material = (material as MultiMaterial | null)?.subMaterials?.[0] ?? material;
      mesh.sideOrientation = scene.useRightHandedSystem
        ? Material.CounterClockWiseSideOrientation
        : Material.ClockWiseSideOrientation;
      for (const casters of casterListsOf(scene)) if (casters.includes(model)) casters.push(mesh);
      return mesh;
    },
    removeMesh: (mesh) => mesh.dispose(),
  };
}
