import type { WebGPUMaterialContext } from '@babylonjs/core/Engines/WebGPU/webgpuMaterialContext.js';
import type { DrawWrapper } from '@babylonjs/core/Materials/drawWrapper.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import type { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { spritesPixelShaderWGSL } from '@babylonjs/core/ShadersWGSL/sprites.fragment.js';
import type { SpriteManager } from '@babylonjs/core/Sprites/spriteManager.js';
import { blendings, defineLines, extendShader, name } from './veil-code.ts';

/** What a sprite renderer keeps to itself. It has no public way to add a define or to bind a texture. */
interface SpriteDrawing {
  _getDrawCache(renderPass: number): Record<'drawWrapperBase' | 'drawWrapperDepth', DrawWrapper>;
  _createEffects(): void;
}

/** The effect that draws sprites, with more defines. */
function spriteEffect(plain: Effect, lines: readonly string[]): Effect {
  const engine = plain.getEngine();
  const options = {
    attributes: plain.getAttributesNames(),
    uniformsNames: plain.getUniformNames(),
    samplers: plain.getSamplers(),
    defines: [plain.defines, ...lines].join('\n'),
    indexParameters: plain.getIndexParameters(),
    shaderLanguage: ShaderLanguage.WGSL,
    fallbacks: null,
    onCompiled: null,
    onError: null,
  };
  return engine.createEffect('sprites', options, engine);
}

/** Veils a manager's sprites, and gives the call that sets them free again. */
export function veilSprites(manager: SpriteManager, veil: () => RawTexture): () => void {
  extendShader(spritesPixelShaderWGSL, 'color');
  const renderer = manager.spriteRenderer as unknown as SpriteDrawing;
  const { _getDrawCache } = renderer;
  let { blendMode } = manager;
  renderer._getDrawCache = (renderPass) => {
    if (blendMode !== manager.blendMode) {
      blendMode = manager.blendMode;
      renderer._createEffects();
    }
    const cache = _getDrawCache.call(renderer, renderPass);
    const { drawWrapperBase: color, drawWrapperDepth: depth } = cache;
    const lines = defineLines(blendings[blendMode]);
    const plain = color.effect;
    if (!plain || lines.length === 0) return cache;
    if (!plain.defines.includes(lines[0])) {
      // An effect counts its users, and each of the two is one.
      for (const drawing of [color, depth]) {
        drawing.effect = spriteEffect(plain, lines);
        plain.dispose();
      }
    }
    (color.materialContext as WebGPUMaterialContext).setTexture(name, veil().getInternalTexture());
    return cache;
  };
  return () => {
    renderer._getDrawCache = _getDrawCache;
    renderer._createEffects();
  };
}
