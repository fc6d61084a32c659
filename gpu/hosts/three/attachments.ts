import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three/webgpu';
import { worldPose } from '../../../components/transform.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { refuseValue } from '../../../engine/error.ts';

/** three.js objects that follow entities. */
export class Attachments {
  readonly #entities = new Map<Object3D, number | string>();
  /** Those that are hidden only because their entity is not there. */
  readonly #hidden = new Set<Object3D>();

  attach(object: Object3D, entity: number | string): void {
    if (!object?.isObject3D) throw refuseValue(['object'], object, 'a three.js Object3D');
    if (typeof entity === 'string' ? entity === '' : !Number.isInteger(entity) || entity <= 0)
      throw refuseValue(['entity'], entity, 'the id or the name of an entity');
    this.#entities.set(object, entity);
  }

  detach(object: Object3D): void {
    this.#entities.delete(object);
    if (this.#hidden.delete(object)) object.visible = true;
  }

  /** Sets each object's position and rotation, in its parent's frame. Its scale is its own. */
  follow(reader: Reader<Component>): void {
    const [matrix, rotation, position, scale] = [new Matrix4(), new Quaternion(), new Vector3(), new Vector3()];
    const level = ({ parent }: Object3D): number => (parent ? level(parent) + 1 : 0);
    // Parents first, since a child is placed by where its parent now is.
    for (const [object, entity] of [...this.#entities].sort(([a], [b]) => level(a) - level(b))) {
      const id = typeof entity === 'string' ? reader.find(entity) : entity;
      if (!id || !reader.has(id)) {
        if (object.visible) this.#hidden.add(object);
        object.visible = false;
        continue;
      }
      if (this.#hidden.delete(object)) object.visible = true;
      const pose = worldPose(reader, id);
      matrix.compose(position.fromArray(pose.position), rotation.fromArray(pose.rotation), scale.setScalar(1));
      if (object.parent) {
        object.parent.updateWorldMatrix(true, false);
        matrix.premultiply(object.parent.matrixWorld.clone().invert());
      }
      matrix.decompose(object.position, object.quaternion, scale);
      object.updateMatrix();
    }
  }

  clear(): void {
    for (const object of this.#entities.keys()) this.detach(object);
  }
}
