import { field } from '../../engine/fields/field.ts';

export const effectSettings = {
  enabled: field.boolean({ default: true, description: 'Draws effects at all' }),
  sizeScale: field.number({
    default: 1,
    min: 0.001,
    max: 1000,
    description: "Multiplies every explosion's own `sizeScale`",
  }),
  smokeColor: field.optional(field.color({ description: 'For each explosion that has the default `smokeColor`' })),
  dustColor: field.optional(field.color({ description: 'Likewise' })),
  smokeLifetime: field.optional(
    field.number({ min: 0.01, max: 3600, unit: 's', description: 'Likewise, for as long as its entity lasts' }),
  ),
  scorchLifetime: field.optional(field.number({ min: 0, max: 1e9, unit: 's', description: 'Likewise' })),
  sparks: field.boolean({
    default: true,
    description: 'Draws sparks, debris, clods and dust: the layers with `detail`',
  }),
  flashLight: field.boolean({ default: true, description: 'Effects light their surroundings' }),
  scorchMarks: field.boolean({ default: true, description: 'Ground bursts mark the ground' }),
  tracers: field.boolean({ default: true, description: 'Draws streaks behind projectiles' }),
  replayShaders: field.boolean({
    default: false,
    description: "Runs the WGSL of effects that came in a replay. It is someone else's code, and could hang the GPU",
  }),
};
