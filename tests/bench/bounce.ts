import { bakeObjectSdf, type Camera, createSnapshot, type Entity } from 'reprise';
import { createHeadlessRenderer, writePng } from 'reprise/node';
import seedrandom from 'seedrandom';
import { room } from '../../demos/sources/room.ts';
import { meshOf, torusTriangles } from '../components/distance-field/meshes.ts';
import { createBallast } from './ballast.ts';
import type { FrameOptions } from './frames.ts';
import { percentile, type Row, summary } from './rows.ts';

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
function yard(): Entity[] {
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

function changingScenes(): Changing[] {
  const places = [
    ['the room', room.entities, { position: [1.75, 0.05, 2.25], target: [-0.75, -0.1, -1.5] }, 1.5, 0.8, 0.3],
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

/** GPU time of an exact refresh, from timestamp queries. */
export async function benchBounce({ size: [width, height], frames, out }: FrameOptions): Promise<Row[]> {
  const renderer = await createHeadlessRenderer({ width, height });
  const ballast = renderer.diagnostics.software ? undefined : createBallast(renderer.device);
  const rows: Row[] = [];
  for (const { name, camera, entities, note } of changingScenes()) {
    const timed = [];
    const warmUp = Math.ceil(frames / 4);
    for (let frame = 0; frame < warmUp + frames; frame++) {
      const snapshot = createSnapshot({ time: frame / 60, entities: entities(frame) });
      ballast?.();
      const begun = performance.now();
      renderer.render(snapshot, camera);
      const cpu = performance.now() - begun;
      await renderer.finish();
      const { passes, gpuTime } = renderer.diagnostics;
      if (frame >= warmUp) timed.push({ ...passes, frame: gpuTime, CPU: cpu });
    }
    const times = (part: string): number[] => timed.map((parts) => parts[part]);
    const rest = ['lighting', 'reflections', 'frame', 'CPU'].map(
      (part) => `${part} ${percentile(times(part), 0.5).toFixed(2)}`,
    );
    rows.push(summary(name, times('indirect light'), 'ms', [note ?? [], rest.join(', ')].flat().join('; ')));
    const picture = await renderer.capture(createSnapshot({ time: 0, entities: entities(0) }), camera);
    await writePng(`${out}/${name.replaceAll(/\W+/g, '-')}.png`, picture);
  }
  renderer.dispose();
  return rows;
}

/** The first bake is among the samples, since a command line has no other. */
export async function benchBake(): Promise<Row[]> {
  const mesh = meshOf(torusTriangles(159));
  const samples = Array.from({ length: 5 }, () => {
    const begun = performance.now();
    bakeObjectSdf(mesh, 64);
    return performance.now() - begun;
  });
  return [
    summary(
      'baking 50,562 triangles at resolution 64',
      samples,
      'ms',
      `target 1000 ms; the first ${samples[0].toFixed(0)} ms`,
    ),
  ];
}
