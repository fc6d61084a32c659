import {
  type AppBase,
  Color,
  Entity,
  GraphNode,
  Mesh,
  MeshInstance,
  Quat,
  type RenderComponent,
  StandardMaterial,
} from 'playcanvas';
import { refuseValue } from '../../../engine/error.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import { MattMaterials } from '../adapter/matt-materials.ts';
import type { SceneGraph } from '../adapter/types.ts';

/** In PlayCanvas, V runs down a texture. */
const withVFlipped = (uvs: ArrayLike<number>): Float32Array =>
  Float32Array.from(uvs, (value, at) => (at % 2 ? 1 - value : value));

function mattMaterial(color: vec3.ReadonlyVec3): StandardMaterial {
  const material = Object.assign(new StandardMaterial(), { name: 'inside', diffuse: new Color(...color).gamma() });
  material.update();
  return material;
}

export function sceneGraphOf(app: AppBase): SceneGraph<GraphNode, Entity> {
  const rotation = new Quat();
  const insides = new MattMaterials(mattMaterial, (material) => material.destroy());
  return {
    dispose: () => insides.dispose(),
    checkNode(node) {
      if (!(node instanceof GraphNode)) throw refuseValue(['object'], node, 'a PlayCanvas Entity');
    },
    checkMesh(entity) {
      if (!entity?.render?.meshInstances)
        throw refuseValue(['mesh'], entity?.name, 'a PlayCanvas Entity with a render component');
    },
    parentOf: ({ parent }) => parent,
    place(node, pose) {
      node.setPosition(...pose.position);
      node.setRotation(rotation.set(...pose.rotation));
    },
    setScale: (entity, sides) => entity.setLocalScale(...sides),
    isShown: (node) => (node as unknown as { _enabled: boolean })._enabled,
    show(node, isShown) {
      node.enabled = isShown;
    },
    readMesh(entity) {
      const mesh = entity.render?.meshInstances[0]?.mesh;
      const [positions, normals, uvs, indices]: number[][] = [[], [], [], []];
      if (!mesh?.getNormals(normals)) return undefined;
      mesh.getPositions(positions);
      const { x, y, z } = entity.getWorldTransform().getScale();
      return {
        positions,
        normals,
        uvs: mesh.getUvs(0, uvs) ? withVFlipped(uvs) : undefined,
        indices: mesh.getIndices(indices) ? indices : undefined,
        scale: [x, y, z],
      };
    },
    addMesh(model, { positions, normals, uvs, indices }, color) {
      const mesh = new Mesh(app.graphicsDevice);
      mesh.setPositions(positions);
      mesh.setNormals(normals);
      mesh.setUvs(0, withVFlipped(uvs));
      mesh.setIndices(indices);
      mesh.update();
      const { meshInstances, material, castShadows, receiveShadows, layers } = model.render as RenderComponent;
      const instance = new MeshInstance(mesh, color ? insides.of(color) : (meshInstances[0]?.material ?? material));
      const entity = new Entity(model.name, app);
      entity.addComponent('render', { meshInstances: [instance], castShadows, receiveShadows, layers: [...layers] });
      app.root.addChild(entity);
      return entity;
    },
    removeMesh: (entity) => entity.destroy(),
  };
}
