import { type BuiltIn, type Context, defineComponent, field, type Reader, type ValuesOf } from 'reprise';

/** Each is also the name of its player. */
export const sides = ['red', 'blue'] as const;
export type Side = (typeof sides)[number];

export const enemyOf = (side: Side): Side => (side === 'red' ? 'blue' : 'red');

declare module 'reprise' {
  interface EventDetails {
    /** A side has lost its tank, or its beacon and with it the round. */
    loss: { side: 'red' | 'blue'; what: 'tank' | 'beacon' };
  }
}

/** What a player gives in each tick. The host of a session checks every input by these. */
export const orderFields = {
  throttle: field.number({ default: 0, min: -1, max: 1 }),
  steer: field.number({ default: 0, min: -1, max: 1 }),
  aim: field.vec3({ default: [0, 0, 0], min: -1000, max: 1000, unit: 'm' }),
  fire: field.boolean({ default: false }),
  smoke: field.boolean({ default: false }),
};

export interface Order {
  readonly throttle: number;
  readonly steer: number;
  readonly aim: readonly number[];
  readonly fire: boolean;
  readonly smoke: boolean;
}

export const match = defineComponent({
  name: 'match',
  description: 'The rounds that each side has won',
  unique: true,
  fields: {
    red: field.integer({ default: 0, min: 0 }),
    blue: field.integer({ default: 0, min: 0 }),
    winner: field.optional(field.choice(sides, { description: 'Of the round, once it is over' })),
    nextRound: field.number({ default: 0, unit: 's' }),
  },
});

export const health = defineComponent({
  name: 'health',
  description: 'Worn down by blasts that reach it, and by bullets',
  fields: { side: field.choice(sides), points: field.number({ default: 100, min: 0 }) },
});

export const crew = defineComponent({
  name: 'crew',
  description: 'What a tank is doing',
  fields: {
    bearing: field.number({ unit: 'rad', description: 'Of the turret, from +X towards −Z' }),
    shellReady: field.number({ default: 0, unit: 's' }),
    smokeReady: field.number({ default: 0, unit: 's' }),
    lastFree: field.number({ unit: 's', description: 'When it last stood still by choice, or made headway' }),
    isSeen: field.boolean({ default: false, description: 'By the other tank' }),
    isExposed: field.boolean({ default: false, description: "To the other fort's sentry" }),
    returns: field.optional(field.number({ unit: 's', description: 'When a new tank takes the place of this wreck' })),
  },
});

export const canister = defineComponent({
  name: 'canister',
  description: 'A round that makes smoke where it lands',
  fields: {},
});

export const components = [match, health, crew, canister];
export type Own = (typeof components)[number];
export type GameContext = Context<Own>;
export type GameReader = Reader<BuiltIn | Own>;
export type Crew = ValuesOf<typeof crew>;

export const matchOf = (reader: GameReader): ValuesOf<typeof match> =>
  reader.get('match', match) as ValuesOf<typeof match>;
export const crewOf = (reader: GameReader, side: Side): Crew => reader.get(`${side} tank`, crew) as Crew;
export const healthOf = (reader: GameReader, name: string): number => reader.get(name, health)?.points ?? 0;
