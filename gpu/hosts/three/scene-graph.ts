import {
  BufferAttribute,
  BufferGeometry,
  Color,
  type InterleavedBufferAttribute,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Quaternion,
  type Scene,
  Vector3,
} from 'three/webgpu';
import { refuseValue } from '../../../engine/error.ts';
import { MattMaterials } from '../adapter/matt-materials.ts';
import type { SceneGraph } from '../adapter/types.ts';

/** It may be interleaved, or stored as whole numbers. */
const valuesOf = (attribute: BufferAttribute | InterleavedBufferAttribute, size: number): Float32Array =>
  Float32Array.from({ length: size * attribute.count }, (_, at) =>
    attribute.getComponent(Math.floor(at / size), at % size),
  );

export function sceneGraphOf(scene: Scene): SceneGraph<Object3D, Mesh> {
  const [matrix, inverse] = [new Matrix4(), new Matrix4()];
  const [rotation, position, scale] = [new Quaternion(), new Vector3(), new Vector3()];
  const insides = new MattMaterials(
    (color) => new MeshStandardMaterial({ color: new Color(...color) }),
    (material) => material.dispose(),
  );
  return {
    dispose: () => insides.dispose(),
    checkNode(object) {
      if (!object?.isObject3D) throw refuseValue(['object'], object, 'a three.js Object3D');
    },
    checkMesh(mesh) {
      if (!mesh?.isMesh) throw refuseValue(['mesh'], mesh?.constructor?.name, 'a three.js Mesh');
    },
    parentOf: ({ parent }) => parent,
    place(object, pose) {
      matrix.compose(position.fromArray(pose.position), rotation.fromArray(pose.rotation), scale.setScalar(1));
      if (object.parent) {
        object.parent.updateWorldMatrix(true, false);
        matrix.premultiply(inverse.copy(object.parent.matrixWorld).invert());
      }
      matrix.decompose(object.position, object.quaternion, scale);
      object.updateMatrix();
    },
    setScale(mesh, sides) {
      mesh.scale.fromArray(sides);
    },
    isShown: ({ visible }) => visible,
    show(object, isShown) {
      object.visible = isShown;
    },
    readMesh(mesh) {
      const { attributes, index } = mesh.geometry;
      if (!attributes.normal) return undefined;
      return {
        positions: valuesOf(attributes.position, 3),
        normals: valuesOf(attributes.normal, 3),
        uvs: attributes.uv && valuesOf(attributes.uv, 2),
        indices: index?.array,
        scale: mesh.getWorldScale(scale).toArray(),
      };
    },
    addMesh({ material, name, castShadow, receiveShadow, layers }, { positions, normals, uvs, indices }, color) {
      const geometry = new BufferGeometry()
        .setAttribute('position', new BufferAttribute(positions, 3))
        .setAttribute('normal', new BufferAttribute(normals, 3))
        .setAttribute('uv', new BufferAttribute(uvs, 2))
        .setIndex(new BufferAttribute(indices, 1));
      const mesh = Object.assign(new Mesh(geometry, color ? insides.of(color) : [material].flat()[0]), {
        name,
        castShadow,
        receiveShadow,
      });
      mesh.layers.mask = layers.mask;
      scene.add(mesh);
      return mesh;
    },
    removeMesh(mesh) {
      mesh.removeFromParent().geometry.dispose();
    },
  };
}
