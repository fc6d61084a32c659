import type { Shot } from '../common/shot.ts';
import { sphereInView } from '../common/view.ts';
import type { Bindings, Frame } from '../device/frame.ts';
import type { Pipelines } from '../device/pipelines.ts';
import { wordOf } from '../device/shader.ts';
import { type Mesh, MeshPool } from './mesh-pool.ts';
import { SolidList } from './solid-list.ts';
import type { Solid } from './solids.ts';
import shader from './surfaces.wesl';
import { type TextureSet, TextureSets } from './textures.ts';

/** One frame's solids, uploaded. Lists of them hold indices into `solids`. */
export interface Scenery {
  /** Those that share a mesh are together. */
  readonly solids: readonly Solid[];
  /** Of those in view. */
  readonly opaque: readonly number[];
  readonly transparent: readonly number[];
  /** The first is for whatever has no textures. */
  readonly textureSets: readonly TextureSet[];
  /** Which of them each solid has. */
  readonly textureSetOf: readonly number[];
  readonly indexBuffer: GPUBuffer;
  /** Of instance.wesl. */
  readonly bindings: Bindings;
}

/** Keeps the meshes and textures of a scene on the GPU, and lists where each is drawn. */
export class SceneryStore {
  readonly #pool: MeshPool;
  readonly #list: SolidList;
  readonly #textures: TextureSets;

  constructor(
    pipelines: Pipelines,
    private readonly frame: Frame,
  ) {
    this.#pool = new MeshPool(pipelines.device);
    this.#list = new SolidList(this.#pool);
    this.#textures = new TextureSets(pipelines, frame);
  }

  prepare(shot: Shot): Scenery {
    this.#textures.age();
    const solids = this.#placed(this.#list.collect(shot));
    const layout = shader.structs.Instance;
    const stride = layout.size / 4;
    const [matrix, mirrored, textureSet, firstIndex, baseVertex] = [
      'matrix',
      'mirrored',
      'textureSet',
      'firstIndex',
      'baseVertex',
    ].map((name) => wordOf(layout, name));
    const { binding, floats, integers } = this.frame.uploads.words(stride * Math.max(solids.length, 1));
    const camera = shot.view.position;
    const isSeen = sphereInView(shot.view);
    const textureSets = [this.#textures.plain];
    const [opaque, transparent, textureSetOf]: number[][] = [[], [], []];
    for (let index = 0; index < solids.length; index++) {
      const solid = solids[index];
      const at = index * stride;
      integers.set(solid.record, at);
      for (let cell = 0; cell < 16; cell++) floats[at + matrix + cell] = solid.matrix[cell];
      integers[at + mirrored] = Number(solid.mirrored);
      for (let axis = 0; axis < 3; axis++) {
        floats[at + matrix + 12 + axis] = solid.matrix[12 + axis] - camera[axis];
        solid.center[axis] = solid.worldCenter[axis] - camera[axis];
      }
      const textures = solid.textured ? this.#textures.get(...solid.textured) : textureSets[0];
      const known = textureSets.indexOf(textures);
      textureSetOf.push(known < 0 ? textureSets.push(textures) - 1 : known);
      integers[at + textureSet] = textureSetOf[index];
      integers[at + firstIndex] = solid.mesh.firstIndex;
      integers[at + baseVertex] = solid.mesh.baseVertex;
      if (isSeen(solid.center, solid.radius)) (solid.transparent ? transparent : opaque).push(index);
    }
    this.frame.counts.solids = opaque.length + transparent.length;
    const { vertices, indices } = this.#pool;
    const bindings = { instances: binding, vertices: { buffer: vertices.buffer }, indices: { buffer: indices.buffer } };
    return { solids, opaque, transparent, textureSets, textureSetOf, indexBuffer: indices.buffer, bindings };
  }

  dispose(): void {
    this.#pool.dispose();
    this.#textures.dispose();
  }

  /** Puts their meshes in the pool, and gives them in order of mesh. */
  #placed(solids: readonly Solid[]): Solid[] {
    const byMesh = new Map<Mesh, Solid[]>();
    for (const solid of solids) {
      const others = byMesh.get(solid.mesh);
      if (others) others.push(solid);
      else byMesh.set(solid.mesh, [solid]);
    }
    this.#pool.upload([...byMesh.keys()]);
    const ordered: Solid[] = [];
    for (const others of byMesh.values()) for (const solid of others) ordered.push(solid);
    return ordered;
  }
}
