import { terrainOf } from '../../../components/shape/terrain.ts';
import { type Pose, worldPose } from '../../../components/transform.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { PieceParts } from './piece-parts.ts';
import { TerrainParts } from './terrain-parts.ts';
import type { Part, SceneGraph } from './types.ts';

interface Shown<Mesh> {
  /** There is none for a part with no triangles. */
  readonly mesh: Mesh | undefined;
  /** The numbers of the pose that it was last given. */
  placed: readonly number[];
}

const numbersOf = ({ position, rotation, scale }: Pose): number[] => [...position, ...rotation, ...scale];

/** The meshes that show an entity's shape as the world has changed it, in place of the host's own mesh. */
export class StandIns<Node, Mesh extends Node> {
  #shown = new Map<string, Shown<Mesh>>();
  /** The id that the entity last had. Its fragments may outlast it. */
  #source: number | undefined;
  readonly #terrain = new TerrainParts();
  readonly #pieces: PieceParts;

  constructor(
    private readonly graph: SceneGraph<Node, Mesh>,
    private readonly model: Mesh,
  ) {
    this.#pieces = new PieceParts(() => graph.readMesh(model));
  }

  /** Brings the meshes up to date, and returns whether they take the place of the host's own. */
  follow(
    reader: Reader<Component>,
    entity: number | undefined,
    fragments: ReadonlyMap<number, readonly number[]>,
  ): boolean {
    this.#source = entity ?? this.#source;
    const isTerrain = entity && terrainOf(reader, entity);
    const own = isTerrain ? this.#terrain.read(reader, entity) : entity ? this.#pieces.of(reader, entity) : [];
    const loose = (fragments.get(this.#source ?? 0) ?? []).flatMap((id) => this.#pieces.of(reader, id));
    this.#show(reader, [...own, ...loose]);
    return own.length > 0;
  }

  clear(): void {
    this.#remove(this.#shown);
    this.#shown.clear();
  }

  #show(reader: Reader<Component>, parts: readonly Part[]): void {
    const { graph } = this;
    const before = this.#shown;
    if (parts.length === 0) this.#pieces.forget();
    if (parts.length === 0 && before.size === 0) return;
    this.#shown = new Map();
    for (const part of parts) {
      const shown = before.get(part.key) ?? this.#add(part);
      before.delete(part.key);
      this.#shown.set(part.key, shown);
      const pose = worldPose(reader, part.entity);
      const numbers = numbersOf(pose);
      if (!shown.mesh || numbers.every((value, at) => value === shown.placed[at])) continue;
      graph.setScale(shown.mesh, pose.scale);
      graph.place(shown.mesh, pose);
      shown.placed = numbers;
    }
    this.#remove(before);
  }

  #add({ build, color }: Part): Shown<Mesh> {
    const data = build();
    return { mesh: data.indices.length > 0 ? this.graph.addMesh(this.model, data, color) : undefined, placed: [] };
  }

  #remove(shown: ReadonlyMap<string, Shown<Mesh>>): void {
    for (const { mesh } of shown.values()) if (mesh) this.graph.removeMesh(mesh);
  }
}
