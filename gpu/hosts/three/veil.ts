import { context, float, output as outputVariable, texture, vec3, vec4, wgslFn } from 'three/tsl';
import {
  AdditiveBlending,
  CustomBlending,
  type Material,
  MultiplyBlending,
  NearestFilter,
  type Node,
  type NodeBuilder,
  type NodeMaterial,
  OneFactor,
  RGBAIntegerFormat,
  StorageTexture,
  SubtractiveBlending,
  UnsignedIntType,
  type WebGPURenderer,
} from 'three/webgpu';
import { veilShader, veilSize } from '../neutral/veil.ts';
import { contentsOfContext, fragmentPosition, gpuTextureOf } from './backend.ts';
import { changeBackdrop, isTransmissive } from './transmission.ts';

type Context = WebGPURenderer['contextNode'];
type Color = Node<'vec4'>;

/** Behind effects that let through less than this, nothing is left to recover. */
const leastClearness = 1e-3;

/** How much of the light in front of a fragment is in its colour. Blending supplies the rest from the picture. */
function coverOf({ blending, blendSrc, blendDst, premultipliedAlpha }: Material, alpha: Node<'float'>): Node<'float'> {
  const isCustom = blending === CustomBlending;
  if (blending === AdditiveBlending || blending === SubtractiveBlending || (isCustom && blendDst === OneFactor))
    return float(0);
  return premultipliedAlpha || (isCustom && blendSrc === OneFactor) ? alpha : float(1);
}

/** Has three.js draw its transparent objects behind the effects that are in front of them, with no change to a material. */
export class Veil {
  readonly #texture = Object.assign(new StorageTexture(veilSize.width, veilSize.height), {
    name: 'veil',
    format: RGBAIntegerFormat,
    type: UnsignedIntType,
    minFilter: NearestFilter,
    magFilter: NearestFilter,
    generateMipmaps: false,
  });
  readonly #veiled = wgslFn(veilShader);
  /** A context's identity is in the key of every shader, so each of the host's gets one of ours that lasts. */
  readonly #contexts = new WeakMap<Context, { readonly version: number; readonly context: Context }>();
  readonly #made = new WeakSet<Context>();

  constructor(private readonly renderer: WebGPURenderer) {}

  /** Its memory is taken when this is first read. */
  get gpuTexture(): GPUTexture | undefined {
    this.renderer.initTexture(this.#texture);
    return gpuTextureOf(this.renderer, this.#texture);
  }

  /** Runs `draw`, which draws one object with this material. `plain` is the context that the host has set. */
  draw(material: Material, plain: Context, draw: () => void): void {
    const { renderer } = this;
    const { fragmentNode, setupOutput } = material as NodeMaterial;
    // A material with a `fragmentNode` does not ask the context for its output.
    if (fragmentNode)
      (material as NodeMaterial).setupOutput = (builder, output) =>
        this.#apply(setupOutput.call(material, builder, output) as Color, builder);
    const restore = isTransmissive(material) ? changeBackdrop(material, this.#unveil) : undefined;
    renderer.contextNode = this.#contextFor(plain);
    try {
      draw();
    } finally {
      renderer.contextNode = plain;
      restore?.();
      if (fragmentNode) (material as NodeMaterial).setupOutput = setupOutput;
    }
  }

  isContext(node: Context): boolean {
    return this.#made.has(node);
  }

  dispose(): void {
    this.#texture.dispose();
  }

  #contextFor(plain: Context): Context {
    const known = this.#contexts.get(plain);
    if (known?.version === plain.version) return known.context;
    const given = contentsOfContext(plain) as { getOutput?(output: Color, builder: NodeBuilder): Color };
    const getOutput = (output: Color, builder: NodeBuilder): Color => {
      if ('isOutputStructNode' in output) return given.getOutput?.(output, builder) ?? output;
      const veiled = this.#apply(output, builder).toVar();
      // With several render targets, three.js takes the colour from this variable, and not from what is returned.
      outputVariable.assign(veiled);
      return given.getOutput?.(veiled, builder) ?? veiled;
    };
    const made = context({ ...given, getOutput }) as Context;
    this.#contexts.set(plain, { version: plain.version, context: made });
    this.#made.add(made);
    return made;
  }

  #veil(color: Node, cover: Node): Node<'vec3'> {
    return this.#veiled(texture(this.#texture), fragmentPosition(), color, cover) as Node<'vec3'>;
  }

  /** What shows through a material is a copy of the picture, which has the effects in front of it already. This takes them out. */
  readonly #unveil = (seen: Node<'vec3'>, transmittance: Node<'vec3'>): Node<'vec3'> =>
    seen.sub(transmittance.mul(this.#veil(vec3(0), float(1)))).div(this.#veil(vec3(1), float(0)).max(leastClearness));

  #apply(output: Color, builder: NodeBuilder): Color {
    const material = builder.material as Material & { isShadowPassMaterial?: boolean };
    if (material.isShadowPassMaterial || 'isOutputStructNode' in output) return output;
    const { rgb, a: alpha } = vec4(output).toVar();
    // What multiplies the picture fades to white.
    if (material.blending === MultiplyBlending) return vec4(alpha.sub(this.#veil(alpha.sub(rgb), float(0))), alpha);
    return vec4(this.#veil(rgb, coverOf(material, alpha)), alpha);
  }
}
