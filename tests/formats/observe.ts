import { flowDiagnostics, massProperties, raycast, sampleWater } from 'reprise';

const steps = (from, to, count) => Array.from({ length: count }, (_, at) => from + ((to - from) * at) / (count - 1));
const grid = (xs, zs) => xs.flatMap((x) => zs.map((z) => [x, z]));

/** What the public API tells of the world that `rules-1.replay` holds: `rules-1.json.gz` has it as that release told it. */
export function observe(world) {
  const place = (name) => world.get(world.find(name), 'transform').position;
  const drop = ([x, z]) => {
    const hit = raycast(world, [x, 30, z], [0, -1, 0]);
    return [hit.entity, hit.distance];
  };
  const [wedgeX, , wedgeZ] = place('wedge');
  const [boatX, boatY, boatZ] = place('boat');
  const stream = world.find('stream');
  return {
    tick: world.tick,
    entities: world.query().map((id) => ({
      id,
      name: world.nameOf(id) ?? null,
      parent: world.parentOf(id) ?? 0,
      components: Object.fromEntries(world.componentsOf(id).map((name) => [name, world.get(id, name)])),
    })),
    events: world.events,
    craters: [...grid(steps(-2, 3, 11), steps(-2, 3, 11)), ...grid(steps(68, 72, 9), steps(-2, 2, 9))].map(drop),
    meshHull: {
      surface: grid(steps(wedgeX - 1, wedgeX + 1, 7), steps(wedgeZ - 1, wedgeZ + 1, 7)).map(drop),
      mass: massProperties(world, world.find('wedge')).mass,
    },
    dryHull: [0, 3].map((away) => sampleWater(world, [boatX + away, boatY - 0.3, boatZ]).wet),
    flow: {
      volume: flowDiagnostics(world, stream).volume,
      depths: grid(steps(-45, -35, 11), steps(-3, 3, 7)).map((point) => sampleWater(world, point).depth),
    },
  };
}
