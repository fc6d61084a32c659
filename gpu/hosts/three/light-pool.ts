import { If, renderGroup, uniform } from 'three/tsl';
import { Group, type LightingContext, type NodeBuilder, PointLight, PointLightNode, type Scene } from 'three/webgpu';
import type { EffectLight } from '../neutral/types.ts';

/** Shades as a point light does, but behind a branch, so that a dark light costs a pixel nothing. */
class PooledLightNode extends PointLightNode {
  readonly #intensity = uniform(0)
    .setGroup(renderGroup)
    .onRenderUpdate(() => this.light?.intensity);

  override setup(builder: NodeBuilder): undefined {
    // The sums must be declared outside the branch, or each light would start them again.
    const { directDiffuse, directSpecular } = (builder.context as LightingContext).reflectedLight;
    for (const sum of [directDiffuse, directSpecular]) sum.toStack();
    If(this.#intensity.greaterThan(0), () => {
      super.setup(builder);
    });
  }
}

class PooledLight extends PointLight {}
PooledLight.registerNode(PooledLightNode);

/** Point lights that are always in the scene, dark or not: three.js builds its shaders again when lights come or go. */
export class LightPool {
  readonly #group = Object.assign(new Group(), { name: 'effect lights' });
  readonly #lights: PointLight[];

  constructor(scene: Scene, size: number) {
    this.#lights = Array.from({ length: size }, () => new PooledLight(0xffffff, 0));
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
