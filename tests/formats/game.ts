import { defineComponent, defineSystem, field } from 'reprise';

const score = defineComponent({
  name: 'score',
  fields: { total: field.number({ default: 0 }), notes: field.list(field.string(), { default: [], maxLength: 4 }) },
});

const counting = defineSystem({
  name: 'counting',
  run(context) {
    for (const id of context.query(score)) {
      const total = context.get(id, score).total + (context.input('ann')?.throttle ?? 0) + context.random('luck');
      context.set(id, { score: { total } });
    }
  },
});

/** The definitions of the game that `rules-1.replay` was recorded with. */
export const components = [score];
export const systems = [counting];
