import { Material } from '@babylonjs/core/Materials/material.js';
import type { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { refuseValue } from '../../../engine/error.ts';
import { MattMaterials } from '../adapter/matt-materials.ts';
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
  const insides = new MattMaterials(
    (color) =>
      Object.assign(new PBRMaterial('inside', scene), { albedoColor: new Color3(...color), metallic: 0, roughness: 1 }),
    (material) => material.dispose(),
  );
  return {
    dispose: () => insides.dispose(),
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
    readMesh(mesh) {
      const [positions, normals, uvs] = ['position', 'normal', 'uv'].map(
        (kind) => mesh.getVerticesData(kind) ?? undefined,
      );
      mesh.computeWorldMatrix(true);
      const indices = mesh.isUnIndexed ? undefined : (mesh.getIndices() ?? undefined);
      return positions && normals && { positions, normals, uvs, indices, scale: mesh.absoluteScaling.asArray() };
    },
    addMesh(model, data, color) {
      const mesh = new Mesh(model.name, scene);
      Object.assign(new VertexData(), data).applyToMesh(mesh);
      const { material, receiveShadows, layerMask, renderingGroupId } = model;
      Object.assign(mesh, { receiveShadows, layerMask, renderingGroupId });
      mesh.material = color ? insides.of(color) : ((material as MultiMaterial | null)?.subMaterials?.[0] ?? material);
      mesh.sideOrientation = scene.useRightHandedSystem
        ? Material.CounterClockWiseSideOrientation
        : Material.ClockWiseSideOrientation;
      for (const casters of casterListsOf(scene)) if (casters.includes(model)) casters.push(mesh);
      return mesh;
    },
    removeMesh: (mesh) => mesh.dispose(),
  };
}
