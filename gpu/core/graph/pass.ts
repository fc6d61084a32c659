import { refuseValue } from '../../../engine/error.ts';
import { field } from '../../../engine/fields/field.ts';
import { parseField } from '../../../engine/fields/parse.ts';
import type { Pipeline } from '../device/pipelines.ts';
import type { Frame } from './frame.ts';

/** The places in every host's frame at which a game's own passes can run. */
export const passStages = ['opaque', 'effects'] as const;
export type PassStage = (typeof passStages)[number];

/** One step of a frame. */
export interface Pass {
  /** Its time is under this name in `diagnostics.passes`. */
  readonly name: string;
  /**
   * Where a game's own pass runs. After `opaque`, solids are lit, and water, smoke, particles and glass are still to
   * come. After `effects`, which is the default, everything is drawn, and nothing is yet tone-mapped.
   */
  readonly after?: PassStage;
  /** Every pipeline that it uses. They are all built before its first frame. */
  readonly pipelines?: readonly Pipeline[];
  /** Whether it has anything to do in this frame. By default it runs in every one. */
  when?(frame: Frame): boolean;
  run(frame: Frame): void;
}

/** Checks the definition of a pass. A game gives its own to a renderer in the option `passes`. */
export function definePass(pass: Pass): Pass {
  const { name, after, pipelines = [], run } = pass ?? {};
  if (typeof name !== 'string' || !name) throw refuseValue(['pass', 'name'], name, 'a name for the pass');
  if (after !== undefined) parseField(field.choice(passStages), after, [name, 'after']);
  if (!Array.isArray(pipelines) || !pipelines.every((pipeline) => pipeline?.shader))
    throw refuseValue([name, 'pipelines'], pipelines, 'a list of what computePipeline() or renderPipeline() returned');
  if (typeof run !== 'function') throw refuseValue([name, 'run'], run, 'a function');
  return pass;
}
