import { Constants } from '@babylonjs/core/Engines/constants.js';
import { ShaderStore } from '@babylonjs/core/Engines/shaderStore.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MaterialDefines } from '@babylonjs/core/Materials/materialDefines.js';
import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { BaseParticleSystem } from '@babylonjs/core/Particles/baseParticleSystem.js';
import type { ParticleSystem } from '@babylonjs/core/Particles/particleSystem.js';
import { particlesPixelShaderWGSL } from '@babylonjs/core/ShadersWGSL/particles.fragment.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { veilShader, veilSize } from '../neutral/veil.ts';
import { gpuTextureOf } from './backend.ts';

/** The name of the texture in shaders, and of the plugin. */
const name = 'repriseVeil';
const declarations = ['#ifdef REPRISE_VEIL', `var ${name}: texture_2d<u32>;`, veilShader, '#endif'].join('\n');

/** The statement that veils the variable `color`. A define says how the fragment is blended. */
const veiling = (color: string): string =>
  Object.entries({ STRAIGHT: '1.0', PREMULTIPLIED: `${color}.a`, ADDITIVE: '0.0' })
    .flatMap(([blending, cover]) => [
      `#ifdef REPRISE_VEIL_${blending}`,
      `${color} = vec4f(veiled(${name}, fragmentInputs.position.xyz, ${color}.rgb, ${cover}), ${color}.a);`,
      '#endif',
    ])
    .join('\n');

/** The variable that holds the colour, in the shader of each kind of material that takes plugins. */
const colorNames: Readonly<Record<string, string>> = {
  StandardMaterial: 'color',
  PBRMaterial: 'finalColor',
  PBRMetallicRoughnessMaterial: 'finalColor',
  PBRSpecularGlossinessMaterial: 'finalColor',
  OpenPBRMaterial: 'finalColor',
};

const blendings: Readonly<Record<number, string>> = {
  [Constants.ALPHA_COMBINE]: 'STRAIGHT',
  [Constants.ALPHA_PREMULTIPLIED]: 'PREMULTIPLIED',
  [Constants.ALPHA_PREMULTIPLIED_PORTERDUFF]: 'PREMULTIPLIED',
  [Constants.ALPHA_ADD]: 'ADDITIVE',
  [Constants.ALPHA_ONEONE]: 'ADDITIVE',
  [Constants.ALPHA_SCREENMODE]: 'ADDITIVE',
};
const particleBlendings: Readonly<Record<number, string>> = {
  [BaseParticleSystem.BLENDMODE_STANDARD]: 'STRAIGHT',
  [BaseParticleSystem.BLENDMODE_ADD]: 'ADDITIVE',
  [BaseParticleSystem.BLENDMODE_ONEONE]: 'ADDITIVE',
};

const definesFor = (blending: string | undefined): Record<string, boolean> => ({
  REPRISE_VEIL: blending !== undefined,
  REPRISE_VEIL_STRAIGHT: blending === 'STRAIGHT',
  REPRISE_VEIL_PREMULTIPLIED: blending === 'PREMULTIPLIED',
  REPRISE_VEIL_ADDITIVE: blending === 'ADDITIVE',
});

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

/** Particles take no plugins, so their one shader gets the code, which does nothing without our defines. */
function extendParticleShader(): void {
  const shaders = ShaderStore.ShadersStoreWGSL;
  const { name: key } = particlesPixelShaderWGSL;
  if (shaders[key].includes(name)) return;
  const output = 'fragmentOutputs.color=baseColor;';
  shaders[key] = shaders[key]
    .replace('#define CUSTOM_FRAGMENT_DEFINITIONS', `${declarations}\n$&`)
    .replace(output, `${veiling('baseColor')}\n${output}`);
}

/** Has Babylon.js draw its transparent meshes and particles behind the effects that are in front of them. */
export class Veil {
  /** Whether what is drawn now is in the picture that the veil was filled for, and not in a mirror or a later group. */
  isInUse = false;
  #filled: RawTexture | undefined;
  readonly #empty: RawTexture;
  /** For each material and particle system that has been joined, what sets it free again. */
  readonly #releases = new Map<Material | ParticleSystem, () => void>();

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
      if (system.getClassName() === 'ParticleSystem' && !this.#releases.has(system)) this.#joinParticles(system);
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

  #keep(joined: Material | ParticleSystem, release: () => void): void {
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
    extendParticleShader();
    const { fillDefines } = system;
    system.fillDefines = (defines, blendMode, ...more) => {
      fillDefines.call(system, defines, blendMode, ...more);
      for (const [define, isSet] of Object.entries(definesFor(particleBlendings[blendMode])))
        if (isSet) defines.push(`#define ${define}`);
    };
    const binding = system.onBeforeDrawParticlesObservable.add((effect) => effect?.setTexture(name, this.current));
    this.#keep(system, () => {
      system.fillDefines = fillDefines;
      binding.remove();
    });
  }
}
