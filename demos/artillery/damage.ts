import { defineSystem, math, sampleWater, type ValuesOf, worldPose } from 'reprise';
import { battleOf, components, type GameContext, health, target, updateBattle } from './components.ts';

const { vec3 } = math;

/** Health taken at the charge itself; it falls evenly to nothing at `reach` m/kg^⅓. */
const [mostHarm, reach] = [135, 2.5];

function stain(context: GameContext, id: number, shade: number): void {
  const color = context.get(id, 'material')?.color;
  if (color) context.set(id, { material: { color: vec3.scale(color, shade), emissive: null } });
  for (const child of context.childrenOf(id)) stain(context, child, shade);
}

function destroy(context: GameContext, id: number, cause: 'shelled' | 'flooded'): void {
  const { label, worth, fuel } = context.get(id, target) as ValuesOf<typeof target>;
  const { position } = worldPose(context, id);
  context.set(id, { target: null, health: null, patrol: null });
  stain(context, id, 0.2);
  if (context.has(id, 'body')) context.set(id, { body: { dryInside: false, buoyancy: 0.5 } });
  for (const store of context.childrenOf(id))
    if (context.has(store, 'body')) context.set(store, { body: { type: 'dynamic' } });
  if (cause === 'shelled') {
    const explosion = { chargeMass: fuel, burst: 'air', startTime: context.time + 0.2, smokeLifetime: 4 } as const;
    context.spawn({ transform: { position: vec3.add(position, [0, 0.5, 0]) }, explosion });
    context.spawn({ parent: id, transform: { position: [0, 0.2, 0] }, fire: { size: 1.1, duration: 30 } });
  }
  updateBattle(context, { score: battleOf(context).score + worth });
  context.emit({ type: 'kill', position, target: id, label, worth, cause });
}

/** The game's own measure of harm to its targets, which takes no account of cover. The engine breaks the dam. */
export const damage = defineSystem({
  name: 'damage',
  after: 'blast',
  components,
  run(context) {
    for (const { position, chargeMass } of context.events.filter((event) => event.type === 'explosion')) {
      const radius = reach * math.cbrt(chargeMass);
      for (const id of context.query(health)) {
        const left = context.get(id, health);
        const harm = mostHarm * (1 - vec3.distance(position, worldPose(context, id).position) / radius);
        if (!left || harm <= 0) continue;
        if (harm < left.points) {
          context.set(id, { health: { points: left.points - harm } });
          stain(context, id, 1 - harm / 250);
        } else if (battleOf(context).outcome === 'open') destroy(context, id, 'shelled');
      }
    }
  },
});

export const drowning = defineSystem({
  name: 'drowning',
  components,
  run(context) {
    if (battleOf(context).outcome !== 'open') return;
    for (const id of context.query(target)) {
      const wades = context.get(id, target)?.wades;
      const [x, , z] = worldPose(context, id).position;
      if (wades !== undefined && sampleWater(context, [x, z]).depth > wades) destroy(context, id, 'flooded');
    }
  },
});
