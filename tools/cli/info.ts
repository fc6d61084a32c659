import { fileURLToPath } from 'node:url';
import type { Vec3, World } from 'reprise';
import { measureMesh } from '../scene/bounds.ts';
import { isModelFile, openScene } from './open-scene.ts';
import { simulateTo } from './progress.ts';
import { counted, type Report, rounded } from './report.ts';

/** The text lists this many of each thing; the JSON has them all. */
const longestList = 50;

function listEntities(world: World): { id: number; name?: string; parent?: number; components: string[] }[] {
  const names = world.components.map(({ name }) => name);
  return world.query().map((id) => ({
    id,
    name: world.nameOf(id),
    parent: world.parentOf(id),
    components: names.filter((name) => world.has(id, name)),
  }));
}

function section(title: string, rows: readonly string[]): string[] {
  const rest = rows.length > longestList ? [`… and ${rows.length - longestList} more; --json lists them all`] : [];
  const shown = [...rows.slice(0, longestList), ...rest].map((row) => `  ${row}`);
  return rows.length ? ['', `${title} (${rows.length})`, ...shown] : [];
}

const label = ({ id, name }: { id: number; name?: string }): string =>
  name ? `${id} ${JSON.stringify(name)}` : `${id}`;
const point = (coordinates: Vec3): string => `[${coordinates.map(rounded).join(', ')}]`;

export async function info(file: string, options: { time?: number }): Promise<Report> {
  const { world, scene, assets: files } = await openScene(file);
  await simulateTo(world, Math.round((options.time ?? 0) * world.tickRate));
  const assets = Array.from(files, ([url, { length }]) => ({
    path: url.startsWith('file:') ? fileURLToPath(url) : url,
    bytes: length,
  }));
  const meshes = world.query('shape').flatMap((id) => {
    const measured = measureMesh(world, id);
    return measured ? { id, name: world.nameOf(id), src: world.get(id, 'shape')?.src, ...measured } : [];
  });
  const contents = [
    ...section(
      'Assets',
      assets.map(({ path, bytes }) => `${path}: ${counted(bytes, 'byte')}`),
    ),
    ...section(
      'Meshes',
      meshes.map(
        ({ triangles, bounds, ...mesh }) =>
          `${label(mesh)}: ${counted(triangles, 'triangle')}, from ${point(bounds.min)} to ${point(bounds.max)} m`,
      ),
    ),
  ];
  if (isModelFile(file)) return { data: { file, assets, meshes }, text: [`${file}: a model`, ...contents].join('\n') };

  const { tick, time, tickRate, duration } = world;
  const timeline = scene.timeline?.length ?? 0;
  const entities = listEntities(world);
  const text = [
    `${file}: ${duration} s at ${tickRate} ticks a second, ${counted(timeline, 'timeline entry', 'timeline entries')}`,
    ...section(
      `Entities at ${rounded(time)} s`,
      entities.map((entity) => `${label(entity)}: ${entity.components.join(', ')}`),
    ),
    ...contents,
  ].join('\n');
  return { data: { file, tick, time, tickRate, duration, timeline, entities, assets, meshes }, text };
}
