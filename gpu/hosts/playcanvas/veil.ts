import {
  FILTER_NEAREST,
  type GraphicsDevice,
  type Material,
  PIXELFORMAT_RGBA32U,
  type RenderPassForward,
  SHADERLANGUAGE_WGSL,
  ShaderChunks,
  Texture,
} from 'playcanvas';
import { veilShader, veilSize } from '../neutral/veil.ts';
import { gpuTextureOf } from './backend.ts';

/** The name of the texture in shaders, and the define that a material which reads it has. */
const name = 'repriseVeil';
const define = 'REPRISE_VEIL';

const onlyIf = (condition: string, ...lines: string[]): string =>
  ['', `#if ${condition}`, ...lines, '#endif', ''].join('\n');
const declarations = onlyIf(`defined(${define})`, `var ${name}: texture_2d<u32>;`, veilShader);

const veiling = (color: string, cover: string): string =>
  `${color} = veiled(${name}, pcPosition.xyz, ${color}, ${cover});`;

/** The cover of a standard material, by its kind of blending. Its colour is premultiplied only afterwards. */
const covers = { NORMAL: '1.0', PREMULTIPLIED: '1.0', ADDITIVE: '0.0', ADDITIVEALPHA: '0.0', SCREEN: '0.0' };
const materialVeiling = Object.entries(covers).map(([kind, cover]) =>
  onlyIf(`LIT_BLEND_TYPE == ${kind}`, veiling('finalRgb', cover)),
);
/** A particle's shader has the cover at hand, for its fog. */
const particleVeiling = onlyIf('BLEND != MULTIPLICATIVE', veiling('rgb', 'dBlendModeFogFactor'));

/** Adds the code to the shaders of standard materials and of particles. It does nothing without our define. */
function extendChunks(device: GraphicsDevice): void {
  const chunks = ShaderChunks.get(device, SHADERLANGUAGE_WGSL);
  const insert = (chunk: string, before: string, code: string): void => {
    const text = chunks.get(chunk);
    // Those of particles come only with the first emitter.
    if (text && !text.includes(define)) chunks.set(chunk, text.replace(before, `${code}${before}`));
  };
  insert('litForwardMainPS', '', declarations);
  insert('endPS', 'finalRgb = toneMap', onlyIf(`defined(${define})`, ...materialVeiling));
  insert('particlePS', '', declarations);
  insert('particle_endPS', 'rgb = toneMap', onlyIf(`defined(${define})`, particleVeiling));
}

function createTexture(device: GraphicsDevice, { width, height }: typeof veilSize): Texture {
  const filters = { minFilter: FILTER_NEAREST, magFilter: FILTER_NEAREST, mipmaps: false };
  return new Texture(device, { name: 'veil', width, height, format: PIXELFORMAT_RGBA32U, storage: true, ...filters });
}

/** Has PlayCanvas draw its transparent meshes and particles behind the effects that are in front of them. */
export class Veil {
  #filled: Texture | undefined;
  /** Other cameras draw the same materials with this. It belongs to the device, since another camera's effects may outlast these. */
  readonly #empty: Texture;
  readonly #joined = new WeakSet<Material>();

  constructor(private readonly device: GraphicsDevice) {
    this.#empty = device.scope.resolve(name).getValue() ?? createTexture(device, { width: 1, height: 1 });
    this.leave();
  }

  /** Joins the transparent materials that a pass is about to draw. If there are any, gives the texture to fill for them. */
  enter(pass: RenderPassForward | null): GPUTexture | undefined {
    if (!pass) return undefined;
    const drawn = pass.layerRenderSteps.flatMap(({ layer, transparent }) =>
      transparent && layer ? layer.getCulledInstances(pass.cameraComponent.camera).transparent : [],
    );
    if (drawn.length === 0) return undefined;
    for (const { material } of drawn) {
      if (!material || this.#joined.has(material)) continue;
      this.#joined.add(material);
      extendChunks(this.device);
      material.setDefine(define, true);
      material.update();
    }
    this.#filled ??= createTexture(this.device, veilSize);
    this.device.scope.resolve(name).setValue(this.#filled);
    return gpuTextureOf(this.#filled);
  }

  leave(): void {
    this.device.scope.resolve(name).setValue(this.#empty);
  }

  dispose(): void {
    this.leave();
    this.#filled?.destroy();
  }
}
