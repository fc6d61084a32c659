import { defineSystem, math, sampleWater, type ValuesOf, worldPose } from 'reprise';
import type { Point } from '../sources/parts.ts';
import { battleOf, components, type GameContext, health, target, updateBattle } from './components.ts';

const { vec3 } = math;

/** Health taken at the charge itself; it falls evenly to nothing at `reach` m/kg^⅓. */
const [mostHarm, reach] = [135, 2.5];

function stain(context: GameContext, id: number, shade: number): void {
  const color = context.get(id, 'material')?.color;
  if (color) context.set(id, { material: { color: vec3.scale(color, shade), emissive: null } });
  for (const child of context.childrenOf(id)) stain(context, child, shade);
}

/** A loose block loses its corners, or the blocks would jam as an arch. Those that it bore come down too. */
function loosen(context: GameContext, id: number, burst: Point): void {
  const { position } = worldPose(context, id);
  const between = (low: number, high: number): number => math.lerp(low, high, context.random('rubble'));
  const [x, y] = vec3.subtract(position, burst);
  const speed = between(12, 22) / (1.5 + vec3.distance(position, burst));
  context.set(id, {
    masonry: null,
    health: null,
    transform: { scale: [between(0.5, 0.8), between(0.55, 0.85), between(0.45, 0.7)] },
    body: {
      density: 1900,
      velocity: vec3.scale(vec3.normalize([0.5 * x, 0.5 * y + 1, 2]), speed),
      angularVelocity: [between(-3, 3), between(-3, 3), between(-3, 3)],
    },
  });
  for (const other of context.query('masonry')) {
    const [across, up] = vec3.subtract(worldPose(context, other).position, position);
    if (context.has(other, 'masonry') && Math.abs(across) < 0.7 && up > 0.1 && up < 1) loosen(context, other, burst);
  }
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

/** Blast hardly moves masonry, so the game has its own measure of harm, which takes no account of cover. */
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
        } else if (context.has(id, 'masonry')) loosen(context, id, position);
        else if (battleOf(context).outcome === 'open') destroy(context, id, 'shelled');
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
