// A game's own component, drawn by its own pass. The pass works in every kind of renderer, and since it reads only the
// snapshot, what it draws is rewound with the rest.
import { createDriver, createWorld, defineComponent, field, math, type World, worldPose } from 'reprise';
import { compileShader, computePipeline, createRenderer, definePass, type Pass } from 'reprise/gpu';

export const shield = defineComponent({
  name: 'shield',
  fields: { radius: field.number({ default: 2, min: 0, unit: 'm' }), color: field.color({ default: [0.1, 0.5, 1] }) },
});

/** `code` is the text of shield.wgsl. */
export async function createShieldPass(code: string): Promise<Pass> {
  const glow = computePipeline(await compileShader('shields', code));
  return definePass({
    name: 'shields',
    pipelines: [glow],
    when: ({ reader }) => reader.query(shield).length > 0,
    run(frame) {
      const { reader, view } = frame;
      const shields = reader.query(shield).map((id) => ({
        ...reader.get(id, shield),
        center: math.vec3.subtract(worldPose(reader, id).position, view.position),
        age: reader.time,
      }));
      const result = frame.texture('picture with shields', 'rgba16float');
      frame.dispatch(glow, view.size, { shields, result });
      frame.radiance = result;
    },
  });
}

export const camera = { position: [0, 3.5, 11], target: [0, 1.2, 0] };

export async function createYard(): Promise<World<typeof shield>> {
  const world = await createWorld({ components: [shield], physics: false });
  world.spawn({ sun: { direction: [-2, 0.5, 1] } });
  world.spawn({ shape: { kind: 'plane' }, material: { surface: 'concrete', color: [0.15, 0.15, 0.15] } });
  for (const x of [-0.5, 2.6])
    world.spawn({ transform: { position: [x, 0.5, 1] }, shape: { kind: 'box' }, material: { surface: 'planks' } });
  world.spawn({ transform: { position: [0, 0.5, 0] }, shield: { radius: 2.8 } });
  world.spawn({ transform: { position: [-4.5, 0, 0] }, fire: {} });
  return world;
}

if (typeof document !== 'undefined') {
  const canvas = document.querySelector('canvas') as HTMLCanvasElement;
  const code = await (await fetch('shield.wgsl')).text();
  const [world, pass] = await Promise.all([createYard(), createShieldPass(code)]);
  const renderer = await createRenderer({ canvas, passes: [pass], prepare: [world.snapshot()] }).catch((error) => {
    document.body.textContent = error.message;
    throw error;
  });
  const driver = createDriver(world);
  let last: number | undefined;
  requestAnimationFrame(function loop(now) {
    const { alpha } = driver.update((now - (last ?? now)) / 1000);
    last = now;
    renderer.resize(canvas.clientWidth, canvas.clientHeight);
    renderer.render(world.snapshot(alpha), camera);
    requestAnimationFrame(loop);
  });
}
