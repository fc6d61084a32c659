import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MaterialDefines } from '@babylonjs/core/Materials/materialDefines.js';
import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { ParticleSystem } from '@babylonjs/core/Particles/particleSystem.js';
import { gpuRenderParticlesPixelShaderWGSL } from '@babylonjs/core/ShadersWGSL/gpuRenderParticles.fragment.js';
import { particlesPixelShaderWGSL } from '@babylonjs/core/ShadersWGSL/particles.fragment.js';
import type { SpriteManager } from '@babylonjs/core/Sprites/spriteManager.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { veilSize } from '../neutral/veil.ts';
import { gpuTextureOf } from './backend.ts';
import {
  blendings,
  declarations,
  defineLines,
  definesFor,
  extendShader,
  name,
  particleBlendings,
  veiling,
} from './veil-code.ts';
import { veilSprites } from './veil-sprites.ts';

/** The variable that holds the colour, in the shader of each kind of material that takes plugins. */
const colorNames: Readonly<Record<string, string>> = {
  StandardMaterial: 'color',
  PBRMaterial: 'finalColor',
  PBRMetallicRoughnessMaterial: 'finalColor',
  PBRSpecularGlossinessMaterial: 'finalColor',
  OpenPBRMaterial: 'finalColor',
};

/** A plugin cannot be taken off a material, so one with no veil is left there and does nothing. */
class VeilPlugin extends MaterialPluginBase {
  veil: Veil | undefined;

  constructor(material: Material) {
    super(material, name, 1000, definesFor(undefined), false);
    this.doNotSerialize = true;
    this.registerForExtraEvents = true;
    this._pluginManager._addPlugin(this);
    this._enable(true);
  }

  override getClassName = (): string => 'RepriseVeilPlugin';
  override isCompatible = (language: ShaderLanguage): boolean => language === ShaderLanguage.WGSL;

  override prepareDefines(defines: MaterialDefines, _: Scene, mesh: AbstractMesh): void {
    const isVeiled = this.veil && this._material.needAlphaBlendingForMesh(mesh);
    Object.assign(defines, definesFor(isVeiled ? blendings[this._material.alphaMode] : undefined));
  }

  override hardBindForSubMesh(...[, , , subMesh]: [unknown, Scene, unknown, SubMesh]): void {
    if (this.veil) subMesh.effect?.setTexture(name, this.veil.current);
  }

  override getCustomCode(stage: string): Record<string, string> | null {
    if (stage !== 'fragment') return null;
    const color = colorNames[this._material.getClassName()];
    return { CUSTOM_FRAGMENT_DEFINITIONS: declarations, CUSTOM_FRAGMENT_BEFORE_FRAGCOLOR: veiling(color) };
  }
}

type Joined = Material | ParticleSystem | SpriteManager;

/** Has Babylon.js draw its transparent meshes, particles and sprites behind the effects that are in front of them. */
export class Veil {
  /** Whether what is drawn now is in the picture that the veil was filled for, and not in a mirror or a later group. */
  isInUse = false;
  #filled: RawTexture | undefined;
  readonly #empty: RawTexture;
  /** For each material, particle system and sprite manager that has been joined, what sets it free again. */
  readonly #releases = new Map<Joined, () => void>();

  constructor(private readonly scene: Scene) {
    this.#empty = this.#createTexture({ width: 1, height: 1 });
  }

  get current(): RawTexture {
    return (this.isInUse && this.#filled) || this.#empty;
  }

  /** `undefined`, which takes no memory, until the scene has had something transparent. */
  get gpuTexture(): GPUTexture | undefined {
    if (this.#releases.size === 0) return undefined;
    this.#filled ??= this.#createTexture(veilSize);
    return gpuTextureOf(this.#filled.getInternalTexture());
  }

  /** Joins whatever has become transparent. Call it before the scene is drawn. */
  update(): void {
    for (const mesh of this.scene.meshes) {
      for (const part of mesh.subMeshes ?? []) {
        const material = part.getMaterial();
        if (material && !this.#releases.has(material) && material.needAlphaBlendingForMesh(mesh)) this.#join(material);
      }
    }
    for (const system of this.scene.particleSystems as ParticleSystem[])
      if (!this.#releases.has(system)) this.#joinParticles(system);
    for (const manager of (this.scene.spriteManagers ?? []) as SpriteManager[])
      if (manager.spriteRenderer && !this.#releases.has(manager))
        this.#keep(
          manager,
          veilSprites(manager, () => this.current),
        );
  }

  dispose(): void {
    for (const release of this.#releases.values()) release();
    this.#releases.clear();
    this.#filled?.dispose();
    this.#empty.dispose();
  }

  #createTexture({ width, height }: typeof veilSize): RawTexture {
    const { TEXTUREFORMAT_RGBA_INTEGER: format, TEXTURETYPE_UNSIGNED_INTEGER: type } = Constants;
    const { TEXTURE_NEAREST_SAMPLINGMODE: sampling, TEXTURE_CREATIONFLAG_STORAGE: flags } = Constants;
    const texture = new RawTexture(null, width, height, format, this.scene, false, false, sampling, type, flags);
    return Object.assign(texture, { name: 'veil' });
  }

  #keep(joined: Joined, release: () => void): void {
    this.#releases.set(joined, release);
    (joined as Material).onDisposeObservable.addOnce(() => this.#releases.delete(joined));
  }

  #join(material: Material): void {
    if (!colorNames[material.getClassName()] || material.shaderLanguage !== ShaderLanguage.WGSL) return;
    const plugin = material.pluginManager?.getPlugin<VeilPlugin>(name) ?? new VeilPlugin(material);
    const use = (veil: Veil | undefined): void => {
      plugin.veil = veil;
      plugin.markAllDefinesAsDirty();
      material.markDirty(true);
    };
    use(this);
    this.#keep(material, () => use(undefined));
  }

  #joinParticles(system: ParticleSystem): void {
    extendShader(particlesPixelShaderWGSL, 'baseColor');
    extendShader(gpuRenderParticlesPixelShaderWGSL, 'baseColor');
    const { fillDefines } = system;
    system.fillDefines = (defines, blendMode, ...more) => {
      fillDefines.call(system, defines, blendMode, ...more);
      defines.push(...defineLines(particleBlendings[blendMode]));
    };
    const binding = system.onBeforeDrawParticlesObservable.add((effect) => effect?.setTexture(name, this.current));
    this.#keep(system, () => {
      system.fillDefines = fillDefines;
      binding.remove();
    });
  }
}
