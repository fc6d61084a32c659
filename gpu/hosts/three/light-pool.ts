import { Group, PointLight, type Scene } from 'three/webgpu';
import type { EffectLight } from '../neutral/types.ts';

/** Point lights that are always in the scene, dark or not: three.js builds its shaders again when lights come or go. */
export class LightPool {
  readonly #group = Object.assign(new Group(), { name: 'effect lights' });
  readonly #lights: PointLight[];

  constructor(scene: Scene, size: number) {
    this.#lights = Array.from({ length: size }, () => new PointLight(0xffffff, 0));
    for (const light of this.#lights) {
      light.layers.enableAll();
      this.#group.add(light);
    }
    scene.add(this.#group);
  }

  /** Shows the first of `wanted`, and says how many. three.js has the same falloff, for a source of no size. */
  show(scene: Scene, wanted: readonly EffectLight[]): number {
    // `scene.clear()` takes the pool out with everything else.
    if (this.#group.parent !== scene) scene.add(this.#group);
    for (const [index, light] of this.#lights.entries()) {
      const shown = wanted[index];
      light.intensity = shown ? 1 : 0;
      if (!shown) continue;
      light.color.fromArray(shown.intensity);
      light.distance = shown.range;
      scene.worldToLocal(light.position.fromArray(shown.position));
    }
    return Math.min(wanted.length, this.#lights.length);
  }

  dispose(): void {
    this.#group.removeFromParent();
    for (const light of this.#lights) light.dispose();
  }
}
