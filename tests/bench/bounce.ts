import { bakeObjectSdf, type Camera, createSnapshot, type Entity, type Snapshot } from 'reprise';
import seedrandom from 'seedrandom';
import { room } from '../../demos/sources/room.ts';
import { meshOf, torusTriangles } from '../components/distance-field/meshes.ts';
import type { Bench } from './bench.ts';
import { changedShare, covers } from './coverage.ts';
import { type Row, summary, timed } from './rows.ts';
import { medianOf, Stopwatch, sample } from './stopwatch.ts';

/** Exact light is solved only when something changes, so each of these differs from frame to frame. */
interface Changing {
  name: string;
  camera: Camera;
  entities: (frame: number) => Entity[];
  note?: string;
}

function circling(frame: number, radius: number, height: number): number[] {
  return [radius * Math.cos(frame / 10), height, radius * Math.sin(frame / 10)];
}

/** 200 boxes, balls, cylinders and capsules among 16 × 8 × 16 probes. */
export function yard(): Entity[] {
  const random = seedrandom.alea('yard');
  const things = Array.from({ length: 200 }, (_, index): Entity => {
    const size = (): number => 0.25 + 0.6 * random();
    const kind = (['box', 'box', 'sphere', 'cylinder', 'capsule'] as const)[index % 5];
    const yaw = Math.PI * random();
    return {
      transform: {
        position: [22 * random() - 11, 0.5 + 8 * random() ** 3, 22 * random() - 11],
        rotation: [0, Math.sin(yaw), 0, Math.cos(yaw)],
      },
      shape: { kind, halfExtents: [size(), size(), size()], radius: size(), halfHeight: size() },
      material: { color: [size(), size(), size()] },
    };
  });
  const probes = {
    transform: { position: [-11.25, 0.5, -11.25] },
    probeGrid: { spacing: [1.5, 1.5, 1.5], counts: [16, 8, 16] },
  };
  return [{ shape: { kind: 'plane' } }, { sun: {} }, probes, ...things];
}

/** Without its potted tree: a snapshot made by hand has no models, and the tree bounces no light. */
const bareRoom = room.entities.filter(({ shape }) => !shape?.src);

function changingScenes(): Changing[] {
  const places = [
    ['the room', bareRoom, { position: [1.75, 0.05, 2.25], target: [-0.75, -0.1, -1.5] }, 1.5, 0.8, 0.3],
    ['2,048 probes, 200 objects', yard(), { position: [0, 9, 20], target: [0, 0, 0] }, 8, 4, 2.5],
  ] as const;
  return places.flatMap(([place, still, camera, radius, height, target]): Changing[] => {
    const moving = (entity: Entity) => (frame: number) => [
      ...still,
      { transform: { position: circling(frame, radius, height) }, ...entity },
    ];
    return [
      {
        name: `${place}, a moving light`,
        camera,
        entities: moving({ light: { intensity: radius } }),
        note: `target ${target} ms`,
      },
      { name: `${place}, a moving solid`, camera, entities: moving({ shape: { kind: 'sphere', radius: 0.2 } }) },
    ];
  });
}

/** GPU time of an exact refresh. What it covers is what differs with bounced light off. */
export async function benchBounce(bench: Bench): Promise<Row[]> {
  const watch = await Stopwatch.open(bench);
  const { renderer } = watch;
  const rows: Row[] = [];
  for (const { name, camera, entities, note } of changingScenes()) {
    const at = (frame: number): Snapshot => createSnapshot({ time: frame / 60, entities: entities(frame) });
    const frames = await sample(bench, (frame) => watch.frame(at(frame), camera));
    const radiance = (indirectLight: 'off' | 'exact') => {
      renderer.configure({ indirectLight });
      return renderer.capture(at(0), camera, { output: 'hdr' });
    };
    const [unlit, lit] = [await radiance('off'), await radiance('exact')];
    const whole = `the whole frame ${medianOf(frames, ({ gpu }) => gpu).toFixed(2)} ms`;
    const notes = [note ?? [], covers(changedShare(lit, unlit)), whole, watch.details(frames)];
    const times = frames.map(({ passes }) => passes['indirect light'] ?? Number.NaN);
    rows.push(summary(name, times, 'ms', notes.flat().join('; ')));
    await watch.save(name, at(0), camera);
  }
  watch.dispose();
  return rows;
}

/** The first bake is among the samples, since a command line has no other. */
export async function benchBake(): Promise<Row[]> {
  const mesh = meshOf(torusTriangles(159));
  const samples = Array.from({ length: 5 }, () => timed(() => bakeObjectSdf(mesh, 64)));
  return [
    summary(
      'baking 50,562 triangles at resolution 64',
      samples,
      'ms',
      `target 1000 ms; the first ${samples[0].toFixed(0)} ms`,
    ),
  ];
}
