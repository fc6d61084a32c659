import { type AppBase, Entity, GraphNode, Mesh, MeshInstance, Quat, type RenderComponent } from 'playcanvas';
import { refuseValue } from '../../../engine/error.ts';
import type { SceneGraph } from '../adapter/types.ts';

export function sceneGraphOf(app: AppBase): SceneGraph<GraphNode, Entity> {
  const rotation = new Quat();
  return {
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
    addMesh(model, { positions, normals, uvs, indices }) {
      const mesh = new Mesh(app.graphicsDevice);
      mesh.setPositions(positions);
      mesh.setNormals(normals);
      // Here V runs down a texture.
      mesh.setUvs(
        0,
        uvs.map((value, at) => (at % 2 ? 1 - value : value)),
      );
      mesh.setIndices(indices);
      mesh.update();
      const { meshInstances, material, castShadows, receiveShadows, layers } = model.render as RenderComponent;
      const instance = new MeshInstance(mesh, meshInstances[0]?.material ?? material);
      const entity = new Entity(model.name, app);
      entity.addComponent('render', { meshInstances: [instance], castShadows, receiveShadows, layers: [...layers] });
      app.root.addChild(entity);
      return entity;
    },
    removeMesh: (entity) => entity.destroy(),
  };
}
