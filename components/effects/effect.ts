import { type Component, defineComponent, type ViewOf } from '../../engine/component.ts';
import { RepriseError, refuseValue, unknownName, within } from '../../engine/error.ts';
import { type Field, field } from '../../engine/fields/field.ts';
import { parseField } from '../../engine/fields/parse.ts';
import type { Quat } from '../../engine/math/quat.ts';
import type { Vec3 } from '../../engine/math/vec3.ts';
import { effectFields } from './common.ts';
import { type EffectAsset, type ParameterValue, parameterValueField } from './definition.ts';
import { effectLimits } from './limits.ts';
import { limitFault, planEffect } from './plan.ts';
import { effectNamed, type PresetName, presetNames } from './presets.ts';

/** The most places that are kept of an effect's path, and the most changes to its parameters. */
export const longestHistory = 1024;

/** An effect's parameters, by name. */
export type ParametersField = Field<Record<string, number | boolean | Vec3>, Readonly<Record<string, ParameterValue>>>;

/** Where an effect was at a time, and the parameters that it had until then. */
export interface PastMoment<Position, Rotation, Parameters> {
  readonly time: number;
  readonly position: Position;
  readonly rotation?: Rotation;
  readonly parameters?: Parameters;
}

export type PathField = Field<
  PastMoment<Vec3, Quat, Record<string, number | boolean | Vec3>>[] | undefined,
  readonly PastMoment<readonly number[], readonly number[], Readonly<Record<string, ParameterValue>>>[] | null
>;

const parameters: ParametersField = field.record(parameterValueField, {
  default: {},
  maxLength: effectLimits.parameters,
  description:
    'Those that differ from its defaults. A change replaces them all, and reaches only what is emitted after it',
});

const pastMoment = field.object({
  time: field.number({ min: -1e12, max: 1e12, unit: 's' }),
  position: field.vec3({ min: -1e12, max: 1e12, unit: 'm', description: 'In the world' }),
  rotation: field.optional({ ...field.quaternion(), default: undefined }),
  parameters: field.optional({ ...parameters, default: undefined, description: 'Those that it had until this time' }),
});

const fields = {
  src: field.optional(
    field.asset<EffectAsset>(['effect'], { description: 'An `.effect.json`, or what `defineEffect` gave' }),
  ),
  preset: field.optional(field.choice(presetNames, { description: 'In place of `src`' })),
  parameters,
  duration: field.optional(
    field.number({
      min: 0,
      max: 1e9,
      unit: 's',
      description: "The age at which it stops emitting, in place of its definition's",
    }),
  ),
  ...effectFields,
  groundHeight: field.optional(
    field.number({ unit: 'm', description: 'World y of a floor that its particles meet, beside planes and terrain' }),
  ),
  path: field.optional(
    field.list(pastMoment, {
      maxLength: longestHistory,
      description: 'Where it has been, oldest first, for `createSnapshot`. A world keeps its own record',
    }),
  ) as PathField,
  endAge: field.optional(
    field.number({
      min: 0,
      unit: 's',
      description: 'The age at which nothing of it shows any more, kept by the world',
    }),
  ),
};

/** Refuses parameters that an effect lacks or does not take, and those with which it would be past a limit. */
export function checkParameters(
  source: EffectAsset,
  given: Readonly<Record<string, unknown>>,
  duration?: number,
): void {
  for (const [name, value] of Object.entries(given)) {
    const path = ['effect', 'parameters', name];
    if (!Object.hasOwn(source.parameters, name))
      throw unknownName('parameter', name, Object.keys(source.parameters), path);
    parseField(source.parameters[name], value, path);
  }
  if (duration === undefined && Object.keys(given).length === 0) return;
  within('with these parameters', ['effect', 'parameters'], () => {
    const fault = limitFault(planEffect(source, { parameters: given, duration, isStrict: true }));
    if (fault) throw fault;
  });
}

export const effect: Component<'effect', typeof fields> = defineComponent({
  name: 'effect',
  description:
    'Particles, lights and marks from a file of layers, which follow their entity. Removed when nothing of it shows any more',
  fields,
  check({ src, preset, parameters, duration, path = [] }) {
    const source = src ?? preset;
    if (!source || (src && preset))
      throw new RepriseError(
        'an effect has either "src" or "preset"; to change from one to the other, give the old one as null',
        { path: ['effect'] },
      );
    checkParameters(effectNamed(source), parameters, duration);
    for (const [index, { time, parameters: earlier }] of path.entries()) {
      if (time <= path[index - 1]?.time)
        throw refuseValue(['effect', 'path', index, 'time'], time, 'later than the one before');
      if (earlier) checkParameters(effectNamed(source), earlier);
    }
  },
});

export type EffectComponent = ViewOf<typeof effect>;

/** The field by which an explosion, a fire, a launch or a hit names an effect to be drawn as. */
export const replacementField = field.optional(
  field.asset<EffectAsset, PresetName>(['effect'], {
    names: presetNames,
    accepts: "a preset's name, or the path of a loaded effect",
    description: 'What it is drawn as, in place of its own preset',
  }),
);
