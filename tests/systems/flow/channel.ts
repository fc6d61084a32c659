import { loadScene, sampleWater } from 'reprise';
import { turned } from '../../queries/water/seas.ts';
import { block, terrain, water } from './scenes.ts';

/** The depth of a channel 2 m wide that crosses the grid at an angle, over the depth that Manning's formula gives. */
export async function slantedChannel(degrees) {
  const [slope, roughness, flowRate, half] = [0.01, 0.03, 1, 20];
  const angle = (degrees * Math.PI) / 180;
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  const at = (along, aside = 0) => [along * cosine + aside * sine, aside * cosine - along * sine];
  const wall = ([x, z], halfExtents) => block([x, 0, z], halfExtents, undefined, { rotation: turned(angle) });
  const flow = {
    edges: 'open',
    manningRoughness: roughness,
    sources: [{ position: at(3 - half), radius: 0.7, flowRate }],
  };
  const entities = [
    { shape: terrain([80, 80], 80, (x, z) => -slope * (x * cosine - z * sine)) },
    ...[-1.5, 1.5].map((aside) => wall(at(0, aside), [60, 5, 0.5])),
    wall(at(1 - half), [0.5, 5, 2]),
    water([Math.ceil(half * cosine), Math.ceil(half * sine) + 2], flow, 0.5, { position: [0, -1, 0] }),
  ];
  const world = await loadScene({ entities }, { physics: false, record: false });
  world.step(70 * 60);
  const depths = [-6, -4, -2, 0, 2, 4, 6].map((along) => sampleWater(world, at(along)).depth);
  world.dispose();
  return depths.reduce((a, b) => a + b) / depths.length / ((roughness * (flowRate / 2)) / Math.sqrt(slope)) ** 0.6;
}
