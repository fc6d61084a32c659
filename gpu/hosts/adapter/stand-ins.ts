import { terrainOf } from '../../../components/shape/terrain.ts';
import { type Pose, worldPose } from '../../../components/transform.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { TerrainParts } from './terrain-parts.ts';
import type { MeshData, SceneGraph } from './types.ts';

/** One mesh to show, in the frame of an entity. It is built only if no mesh with its key is in the scene already. */
export interface Part {
  readonly key: string;
  readonly entity: number;
  build(): MeshData;
}

/** The meshes that show an entity's shape as the world has changed it, in place of the host's own mesh. */
export class StandIns<Node, Mesh extends Node> {
  #meshes = new Map<string, { readonly mesh: Mesh; pose?: Pose }>();
  readonly #terrain = new TerrainParts();

  constructor(
    private readonly graph: SceneGraph<Node, Mesh>,
    private readonly model: Mesh,
  ) {}

  /** Brings the meshes up to date, and returns whether they take the place of the host's own. */
  follow(reader: Reader<Component>, entity: number | undefined): boolean {
    const parts = entity && terrainOf(reader, entity) ? this.#terrain.read(reader, entity) : [];
    const before = this.#meshes;
    this.#meshes = new Map();
    for (const { key, entity: owner, build } of parts) {
      const shown = before.get(key) ?? { mesh: this.graph.addMesh(this.model, build()) };
      before.delete(key);
      this.#meshes.set(key, shown);
      const pose = worldPose(reader, owner);
      if (shown.pose && isSamePose(pose, shown.pose)) continue;
      this.graph.place(shown.mesh, pose);
      this.graph.setScale(shown.mesh, pose.scale);
      shown.pose = structuredClone(pose);
    }
    for (const { mesh } of before.values()) this.graph.removeMesh(mesh);
    return parts.length > 0;
  }

  clear(): void {
    for (const { mesh } of this.#meshes.values()) this.graph.removeMesh(mesh);
    this.#meshes.clear();
  }
}

const isSamePose = (a: Pose, b: Pose): boolean =>
  (['position', 'rotation', 'scale'] as const).every((part) => a[part].every((value, at) => value === b[part][at]));
