import type { vec3 } from '../../../engine/math/index.ts';

/** One of an engine's materials for each colour that the inside of a broken solid has. */
export class MattMaterials<Material> {
  readonly #known = new Map<string, Material>();

  constructor(
    private readonly create: (color: vec3.ReadonlyVec3) => Material,
    private readonly destroy: (material: Material) => void,
  ) {}

  of(color: vec3.ReadonlyVec3): Material {
    const material = this.#known.get(`${color}`) ?? this.create(color);
    this.#known.set(`${color}`, material);
    return material;
  }

  dispose(): void {
    for (const material of this.#known.values()) this.destroy(material);
    this.#known.clear();
  }
}
