// A layer's own WGSL is put into copies of the few pipelines that call it. One set of copies serves every such layer.
import type { EffectAsset } from '../../components/effects/definition.ts';
import type { Layer } from '../../components/effects/layer-types.ts';
import { shaderText } from '../../components/effects/shader.ts';
import type { Pipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import type { SceneInput } from '../core/graph/input.ts';
import { effectSettings } from '../effects/settings.ts';

/** The WGSL that a renderer has met. */
export class Programs {
  /** The name of a layer that has each text. A text's number is its place here, from 1. */
  readonly texts = new Map<string, string>();
  /** Sets of copies, by the pipelines that they stand for. The newest is last, and may not be built yet. */
  readonly copies: ReadonlyMap<Pipeline, Pipeline>[] = [];
}

const createPrograms = (): Programs => new Programs();

export const programsOf = ({ reader }: SceneInput): Programs => reader.cached(createPrograms);

/** The number of a layer's own WGSL; 0 if it has none, or none that may be run. */
export function shaderNumber(input: SceneInput, effect: EffectAsset, { wgsl, name }: Layer): number {
  if (wgsl === undefined || (effect.isFromReplay && !input.settings(effectSettings).replayShaders)) return 0;
  const { texts } = programsOf(input);
  const text = shaderText(wgsl, effect.named);
  if (!texts.has(text)) texts.set(text, name);
  return [...texts.keys()].indexOf(text) + 1;
}

/** The newest copy of a pipeline that has been built, or else the pipeline itself. */
export function withOwnShaders<Own extends Pipeline>(frame: Frame, pipeline: Own): Own {
  const copies = programsOf(frame).copies.map((set) => set.get(pipeline) as Own);
  return copies.findLast((copy) => frame.isBuilt(copy)) ?? pipeline;
}
