import { field } from '../../engine/fields/field.ts';

export const effectSettings = {
  enabled: field.boolean({ default: true, description: 'Draws effects at all' }),
  sizeScale: field.number({
    default: 1,
    min: 0.001,
    max: 1000,
    description: "Multiplies every explosion's own `sizeScale`",
  }),
  sparks: field.boolean({ default: true, description: 'Draws sparks, debris, clods and dust' }),
  flashLight: field.boolean({ default: true, description: 'Effects light their surroundings' }),
  scorchMarks: field.boolean({ default: true, description: 'Ground bursts mark the ground' }),
  tracers: field.boolean({ default: true, description: 'Draws streaks behind projectiles' }),
};
