import { worldPose } from '../../../components/transform.ts';
import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import { refuseValue } from '../../../engine/error.ts';
import { fragmentsBySource } from './piece-parts.ts';
import { StandIns } from './stand-ins.ts';
import type { SceneGraph } from './types.ts';

interface Attachment<Node, Mesh extends Node> {
  readonly entity: number | string;
  readonly standIns?: StandIns<Node, Mesh>;
}

function checkEntity(entity: number | string): void {
  if (typeof entity === 'string' ? entity === '' : !Number.isInteger(entity) || entity <= 0)
    throw refuseValue(['entity'], entity, 'the id or the name of an entity');
}

/** An engine's objects that follow entities. */
export class Attachments<Node, Mesh extends Node> {
  readonly #attached = new Map<Node, Attachment<Node, Mesh>>();
  /** Those that are hidden only because their entity is not there, or because other meshes stand in for them. */
  readonly #hidden = new Set<Node>();

  constructor(private readonly graph: SceneGraph<Node, Mesh>) {}

  attach(object: Node, entity: number | string): void {
    this.graph.checkNode(object);
    checkEntity(entity);
    this.detach(object);
    this.#attached.set(object, { entity });
  }

  attachShape(mesh: Mesh, entity: number | string): void {
    this.graph.checkMesh(mesh);
    this.attach(mesh, entity);
    this.#attached.set(mesh, { entity, standIns: new StandIns(this.graph, mesh) });
  }

  detach(object: Node): void {
    this.#attached.get(object)?.standIns?.clear();
    this.#attached.delete(object);
    if (this.#hidden.delete(object)) this.graph.show(object, true);
  }

  follow(reader: Reader<Component>): void {
    const { graph } = this;
    const levelOf = (object: Node | null): number => (object ? levelOf(graph.parentOf(object)) + 1 : 0);
    let fragments: ReturnType<typeof fragmentsBySource> | undefined;
    // Parents first, since a child is placed by where its parent now is.
    for (const [object, { entity, standIns }] of [...this.#attached].sort(([a], [b]) => levelOf(a) - levelOf(b))) {
      const named = typeof entity === 'string' ? reader.find(entity) : entity;
      const id = named && reader.has(named) ? named : undefined;
      if (standIns) fragments ??= fragmentsBySource(reader);
      const isReplaced = fragments && standIns?.follow(reader, id, fragments);
      if (id) graph.place(object, worldPose(reader, id));
      if (id && !isReplaced) {
        if (this.#hidden.delete(object)) graph.show(object, true);
      } else if (graph.isShown(object)) {
        this.#hidden.add(object);
        graph.show(object, false);
      }
    }
  }

  dispose(): void {
    for (const object of this.#attached.keys()) this.detach(object);
    this.graph.dispose();
  }
}
