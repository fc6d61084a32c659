import { PersistentBuffer } from '../core/device/resources.ts';
import { packStructs } from '../core/device/structs.ts';
import type { Batch } from '../core/scene/batch.ts';
import type { Mesh } from '../core/scene/mesh-pool.ts';
import type { RenderScene } from '../core/scene/render-scene.ts';
import { candidatesPerWord, Draw } from './draws.wesl';

/** One mesh, drawn for those instances of a batch that a view sees. draws.wesl explains the numbers. */
export interface MeshDraw {
  readonly index: number;
  readonly firstWord: number;
  readonly batch: Batch;
  readonly mesh: Mesh;
}

/** The draws of a scene on the GPU. They are written again only when an instance has come or gone. */
export class DrawTable {
  draws: readonly MeshDraw[] = [];
  wordCount = 0;
  drawBuffer!: GPUBuffer;
  memberBuffer!: GPUBuffer;
  /** Where each batch starts in `memberBuffer`. */
  readonly firstMembers = new Map<Batch, number>();
  /** Culling fills these two in each frame. A render pass reads them, which it cannot do with a transient. */
  readonly visible: PersistentBuffer;
  readonly drawArguments: PersistentBuffer;
  readonly #draws: PersistentBuffer;
  readonly #members: PersistentBuffer;
  #batches: readonly Batch[] | undefined;
  #layout = 0;

  constructor(device: GPUDevice) {
    this.visible = new PersistentBuffer(device, 'visible instances', GPUBufferUsage.VERTEX);
    this.drawArguments = new PersistentBuffer(device, 'draw arguments', GPUBufferUsage.INDIRECT);
    this.#draws = new PersistentBuffer(device, 'draws');
    this.#members = new PersistentBuffer(device, 'members of draws');
  }

  update({ batches, meshes }: RenderScene): void {
    if (batches === this.#batches && meshes.layout === this.#layout) return;
    this.#layout = meshes.layout;
    const members = new Uint32Array(batches.reduce((sum, { slots }) => sum + slots.length, 0));
    const draws: MeshDraw[] = [];
    const records: Draw[] = [];
    let [firstMember, firstWord] = [0, 0];
    this.firstMembers.clear();
    for (const batch of batches) {
      const { slots, traits } = batch;
      members.set(slots, firstMember);
      this.firstMembers.set(batch, firstMember);
      for (const mesh of batch.meshes) {
        const { indices, firstIndex, baseVertex, segments } = mesh;
        draws.push({ index: draws.length, firstWord, batch, mesh });
        records.push({
          firstWord,
          firstMember,
          memberCount: slots.length,
          indexCount: indices.length,
          firstIndex,
          baseVertex,
          segments,
          doubleSided: traits.doubleSided,
        });
        firstWord += Math.ceil(slots.length / candidatesPerWord);
      }
      firstMember += slots.length;
    }
    this.draws = draws;
    this.wordCount = firstWord;
    this.drawBuffer = this.#draws.write(packStructs(Draw, records));
    this.memberBuffer = this.#members.write(members);
    this.#batches = batches;
  }

  dispose(): void {
    for (const buffer of [this.visible, this.drawArguments, this.#draws, this.#members]) buffer.dispose();
  }
}
