import { type Component, defineComponent, type ViewOf } from '../../engine/component.ts';
import { RepriseError, refuseValue } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { transform, worldExtent } from '../transform.ts';
import { completeWater, water } from '../water/water.ts';
import { type Side, sides } from './edge-scheme.ts';

export const mostCells = 2048;

const height = { min: -worldExtent, max: worldExtent, unit: 'm' };
const speed = { min: -100, max: 100, unit: 'm/s' };
const mostFlow = 1e6;

const named = field.choice(['open', 'closed']);
const held = {
  inflow: field.optional(field.number({ min: 0, max: mostFlow, unit: 'm³/s' })),
  level: field.optional(field.number({ ...height, description: 'World y' })),
};
const sideRule = field.optional(field.either([named, field.object(held)]));

const spread = (range: typeof height, description: string) =>
  field.optional(
    field.either([field.number(range), field.grid({ ...range, minSide: 1, maxSide: mostCells })], { description }),
  );

const fields = {
  cellSize: field.number({
    default: 0.25,
    min: 0.01,
    max: 100,
    unit: 'm',
    description: `Rounded so that whole cells fill the rectangle; at most ${mostCells} to a side`,
  }),
  manningRoughness: field.number({
    default: 0.03,
    min: 0,
    max: 0.5,
    unit: 's/m^⅓',
    description: 'About 0.012 for concrete, 0.03 for a stream bed and 0.1 for weeds',
  }),
  bedCeiling: field.optional(
    field.number({
      min: 1e-6,
      max: 1e4,
      unit: 'm',
      description:
        'Over the entity. All under it is solid down to the bed, and what rises through it is a wall. With none, solids have their true heights',
    }),
  ),
  movingBodies: field.boolean({
    default: true,
    description: 'Bodies push the water aside, and block it where they rest',
  }),
  foamStrength: field.number({
    default: 0.6,
    min: 0,
    max: 1,
    description: 'Foam where it breaks, falls or meets an obstacle',
  }),
  edges: field.either(
    [named, field.object({ ...held, minX: sideRule, maxX: sideRule, minZ: sideRule, maxZ: sideRule })],
    {
      default: 'open',
      description: "One rule, or one for each side in the entity's own frame; a side that is left out is open",
    },
  ),
  sources: field.list(
    field.object({
      position: field.optional(field.vec2({ ...height, description: "In the world; by default the water's centre" })),
      radius: field.number({ default: 0.5, min: 1e-6, max: 1e4, unit: 'm' }),
      flowRate: field.number({
        default: 0.05,
        min: -mostFlow,
        max: mostFlow,
        unit: 'm³/s',
        description: 'Under 0, it drains',
      }),
      velocity: field.vec2({ ...speed, default: [0, 0], description: 'Of the water that enters, in the world' }),
    }),
    { default: [], maxLength: 16, description: 'Discs that add or drain water' },
  ),
  initial: field.object(
    {
      level: spread(height, "World y; by default the entity's"),
      velocityX: spread(speed, 'In the world'),
      velocityZ: spread(speed, 'In the world'),
    },
    {
      default: {},
      description: 'The water at the start: each one number, or rows of equal cells that tile the rectangle',
    },
  ),
};

/** Cells along a side that is `halfExtent` from the middle. */
export const cellsAlong = (halfExtent: number, cellSize: number): number =>
  Math.max(Math.round((2 * halfExtent) / cellSize), 1);

export const flow: Component<'flow', typeof fields> = defineComponent({
  name: 'flow',
  description: 'Makes a rectangle of water flow over the terrain and the solids under it',
  fields,
  check({ edges }) {
    for (const side of sides) {
      const rule = edgeRule(edges, side);
      if (typeof rule === 'string' || (rule.inflow === undefined) !== (rule.level === undefined)) continue;
      const path = rule === edges ? ['flow', 'edges'] : ['flow', 'edges', side];
      throw refuseValue(path, rule, '"open", "closed", or an object with one of inflow and level');
    }
  },
  checkEntity(view) {
    const given = view(water);
    if (!given) throw new RepriseError('flow needs a water component on the same entity', { path: ['flow'] });
    const { shape, halfExtents } = completeWater(given);
    if (shape !== 'rectangle') throw refuseValue(['water', 'shape'], shape, '"rectangle" for water that flows');
    const { cellSize } = view(flow) as Flow;
    const [x, , z] = view(transform)?.scale ?? [1, 1, 1];
    const halves = [halfExtents[0] * Math.abs(x), halfExtents[1] * Math.abs(z)];
    const cells = halves.map((half) => cellsAlong(half, cellSize));
    if (Math.max(...cells) <= mostCells) return;
    const least = Math.ceil((2000 * Math.max(...halves)) / mostCells) / 1000;
    throw refuseValue(
      ['flow', 'cellSize'],
      cellSize,
      `at least ${least} m, since it gives ${cells.join(' × ')} cells and a side may have ${mostCells}`,
    );
  },
});

export type Flow = ViewOf<typeof flow>;
export type EdgeRule = NonNullable<Exclude<Flow['edges'], string>['minX']>;

export function edgeRule(edges: Flow['edges'], side: Side): EdgeRule {
  if (typeof edges === 'string') return edges;
  return edges[side] ?? (edges.inflow === undefined && edges.level === undefined ? 'open' : edges);
}
