// Drives the tank of the crossing demo. Keys become one player's input, and a system turns that into the tank's
// controls, so a drive can be rewound and replayed.
import {
  type Camera,
  createDriver,
  defineSystem,
  loadScene,
  math,
  readSnapshot,
  type Scene,
  type Snapshot,
  worldPose,
} from 'reprise';
import { createRenderer } from 'reprise/gpu';

const { quat, vec3 } = math;

export interface Controls {
  throttle: number;
  steer: number;
  traverse: number;
  fire: boolean;
}

/** Where the gun ends, in the turret's frame. */
const muzzle = [0, 0.5, -5.7] as const;
const reloadSeconds = 1;

export const crew = defineSystem({
  name: 'crew',
  before: 'bodies',
  run(context) {
    const { throttle = 0, steer = 0, traverse = 0, fire = false } = context.input<Controls>('driver') ?? {};
    context.set('tank', { vehicle: { throttle, steer } });
    context.set('turret ring', { joint: { motor: { speed: 0.9 * traverse, maxForce: 60_000 } } });
    const isLoaded = context
      .query('launch')
      .every((id) => context.time - (context.get(id, 'launch')?.startTime ?? 0) > reloadSeconds);
    if (!fire || !isLoaded) return;
    const { position, rotation } = worldPose(context, 'turret');
    context.spawn({
      transform: { position: vec3.add(position, quat.rotate(rotation, muzzle)) },
      projectile: {
        velocity: quat.rotate(rotation, [0, -8, -250]),
        mass: 15,
        diameter: 0.105,
        explosion: { chargeMass: 2, crater: true },
        owner: 'turret',
      },
    });
  },
});

/** The scene's own timeline would drive the tank too, so those entries are left out. */
export function withoutScript(scene: Scene): Scene {
  return { ...scene, timeline: scene.timeline?.filter((entry) => !('set' in entry) || entry.set.name === 'walker') };
}

function chaseCamera(snapshot: Snapshot<never>): Camera {
  const { position, rotation } = worldPose(readSnapshot(snapshot), 'turret');
  const [x, , z] = quat.rotate(rotation, [0, 0, 1]);
  return { position: vec3.add(position, [11 * x, 4, 11 * z]), target: vec3.add(position, [-6 * x, 0.5, -6 * z]) };
}

if (typeof document !== 'undefined') {
  const canvas = document.querySelector('canvas') as HTMLCanvasElement;
  const base = new URL('../scenes/', location.href);
  const scene = await (await fetch(new URL('crossing.json', base))).json();
  const world = await loadScene(withoutScript(scene), { base, systems: [crew], record: { window: 30 } });
  const renderer = await createRenderer({ canvas }).catch((error) => {
    document.body.textContent = error.message;
    throw error;
  });
  const held = new Set<string>();
  const axis = (less: string, more: string): number => Number(held.has(more)) - Number(held.has(less));
  addEventListener('keydown', ({ code, repeat }) => {
    held.add(code);
    if (code === 'KeyB' && !repeat) renderer.configure({ debugBodies: !renderer.settings.debugBodies });
  });
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  const driver = createDriver(world);
  let last: number | undefined;
  requestAnimationFrame(function loop(now) {
    const elapsed = (now - (last ?? now)) / 1000;
    last = now;
    let alpha = 1;
    if (held.has('KeyR')) world.seek(Math.max(world.tick - 2, world.recording.firstTick));
    else {
      world.input('driver', {
        throttle: axis('KeyS', 'KeyW'),
        steer: axis('KeyA', 'KeyD'),
        traverse: axis('KeyE', 'KeyQ'),
        fire: held.has('Space'),
      });
      alpha = driver.update(elapsed).alpha;
    }
    const snapshot = world.snapshot(alpha);
    renderer.resize(canvas.clientWidth, canvas.clientHeight);
    renderer.render(snapshot, chaseCamera(snapshot));
    requestAnimationFrame(loop);
  });
}
