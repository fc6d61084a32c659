import { loadScene } from 'reprise';
import { eventful } from '../systems/flow/rewind.ts';
import { block } from '../systems/flow/scenes.ts';

const shell = { velocity: [-60, -25, 0], explosion: { chargeMass: 0.5 } };

/** `eventful` at 20 Hz, so that a few ticks of several substeps hold it all; with a shell, a fire and a drain too. */
export const coupled = {
  tickRate: 20,
  entities: [...eventful.entities, { name: 'fire', transform: { position: [-6.5, 0.4, 0] }, fire: { size: 0.3 } }],
  timeline: [
    ...eventful.timeline,
    { time: 0.15, spawn: { transform: { position: [-1, 5, 1] }, projectile: shell } },
    { time: 0.55, spawn: block([-11, 2, -1], [0.6, 0.6, 0.6], { density: 2500, velocity: [0, -6, 0] }) },
    { time: 1.25, set: { name: 'water', flow: { sources: [{ position: [-10, 0], flowRate: -2 }], edges: 'closed' } } },
  ],
};
export const coupledTicks = 32;

/** The hash at each tick, from the CPU alone. */
export async function hashesOf(scene, ticks, options = {}) {
  const world = await loadScene(scene, options);
  const hashes = [world.hash()];
  for (let tick = 0; tick < ticks; tick++) {
    world.step();
    hashes.push(world.hash());
  }
  world.dispose();
  return hashes;
}

/** A device with some of its methods replaced. */
export const spied = (device, methods) =>
  new Proxy(device, { get: (_, name) => methods[name] ?? device[name]?.bind?.(device) ?? device[name] });

/** A device whose shaders are edited on their way in, as a careless driver might. */
export const tampered = (device, edit) =>
  spied(device, { createShaderModule: ({ label, code }) => device.createShaderModule({ label, code: edit(code) }) });

export const withoutFences = (code) => code.replace(/(fn fence\(.*?\{).*?\}/, '$1 return value; }');
