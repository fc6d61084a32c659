import { type BuiltIn, type Context, defineComponent, type Editor, field, type ValuesOf } from 'reprise';

declare module 'reprise' {
  interface EventDetails {
    kill: { label: string; worth: number; cause: 'shelled' | 'flooded' };
  }
}

export const battle = defineComponent({
  name: 'battle',
  description: 'How the game stands',
  unique: true,
  fields: {
    score: field.integer({ default: 0, min: 0 }),
    shells: field.integer({ default: 8, min: 0 }),
    lastShot: field.number({ default: -100, unit: 's' }),
    outcome: field.choice(['open', 'won', 'lost'], { default: 'open' }),
  },
});

export const health = defineComponent({
  name: 'health',
  description: 'Worn down by explosions nearby. What has none is proof against them',
  fields: { points: field.number({ default: 100, min: 0 }) },
});

export const target = defineComponent({
  name: 'target',
  description: 'Scores when it is destroyed',
  fields: {
    label: field.string(),
    worth: field.integer({ min: 0 }),
    fuel: field.number({ default: 0, min: 0, unit: 'kg', description: 'The charge that goes up with it' }),
    wades: field.optional(field.number({ min: 0, unit: 'm', description: 'Deeper water than this drowns it' })),
  },
});

export const patrol = defineComponent({
  name: 'patrol',
  description: 'A boat that circles the reservoir',
  fields: { phase: field.number({ unit: 'rad' }) },
});

export const components = [battle, health, target, patrol];
export type Own = (typeof components)[number];
export type GameContext = Context<Own>;
export type Battle = ValuesOf<typeof battle>;

export function battleOf(world: Editor<BuiltIn | Own>): Battle {
  return world.get(world.query(battle)[0], battle) as Battle;
}

export function updateBattle(context: GameContext, changes: Partial<Battle>): void {
  context.set(context.query(battle)[0], { battle: changes });
}
