import { fileURLToPath } from 'node:url';
import type { Model, Vec3, World } from 'reprise';
import { measureMesh } from '../scene/bounds.ts';
import { Stepper } from '../scene/stepper.ts';
import { kindOfFile } from '../viewer/file-kinds.ts';
import { openOwn } from './accelerator.ts';
import { type GameOptions, type OpenRun, openRun, replayFacts, tickAt } from './open-run.ts';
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

function listAssets({ assets, replay }: OpenRun): { path: string; bytes: number }[] {
  const read = Array.from(
    assets ?? [],
    ([url, bytes]) => [url.startsWith('file:') ? fileURLToPath(url) : url, bytes] as const,
  );
  const held = (replay?.files() ?? []).flatMap(({ src, bytes, beside }) => [
    [src, bytes] as const,
    ...Object.entries(beside),
  ]);
  return [...read, ...held].map(([path, { length }]) => ({ path, bytes: length }));
}

/** What a scene can name in each of its models. */
function listModels(world: World) {
  const models = new Map<string | undefined, Model>();
  for (const id of world.query('shape')) {
    const src = world.view(id, 'shape')?.src;
    if (src?.type === 'model') models.set(world.get(id, 'shape')?.src, src);
  }
  return Array.from(models, ([src, { nodes, clips, lights }]) => ({
    src,
    nodes: nodes.flatMap(({ name }) => name ?? []),
    clips: clips.map(({ name, duration }) => ({ name, duration })),
    lights: lights.length,
  }));
}

function describeModel({ src, nodes, clips }: ReturnType<typeof listModels>[number]): string[] {
  return [
    ...section(
      `Clips of ${src}`,
      clips.map(({ name, duration }, id) => `${label({ id, name })}: ${rounded(duration)} s`),
    ),
    ...section(
      `Named nodes of ${src}`,
      nodes.map((name) => JSON.stringify(name)),
    ),
  ];
}

function describeReplay(opened: OpenRun): { data?: object; text: string[] } {
  if (!opened.replay) return { text: [] };
  const { header, firstTick, lastTick, bytes } = opened.replay;
  const { rulesVersion, gameVersion, modules } = header;
  const [calls, keyframes] = [opened.replay.calls.length, opened.replay.keyframes.length];
  const segments = opened.replay.segments.map((one) => ({ firstTick: one.firstTick, lastTick: one.lastTick }));
  return {
    data: {
      firstTick,
      lastTick,
      bytes,
      calls,
      keyframes,
      segments,
      rulesVersion,
      gameVersion,
      modules,
      ...replayFacts(opened),
    },
    text: [
      `A replay of ticks ${firstTick} to ${lastTick}, under rules version ${rulesVersion}${gameVersion ? ` and game version ${gameVersion}` : ''}: ${counted(calls, 'call')}, ${counted(keyframes, 'keyframe')}, ${counted(bytes, 'byte')}`,
      ...section(
        'Segments',
        segments.length > 1
          ? segments.map((one, index) => `${index + 1}: ticks ${one.firstTick} to ${one.lastTick}`)
          : [],
      ),
      ...section(
        'Modules',
        modules.map((name) => JSON.stringify(name)),
      ),
    ],
  };
}

export async function info(file: string, options: GameOptions & { time?: number }): Promise<Report> {
  const opened = await openRun(file, options);
  const { world, scene, warnings } = opened;
  const goal = tickAt(opened, options.time ?? world.time);
  world.seekNear(goal);
  await simulateTo(new Stepper(world, openOwn), goal);
  const assets = listAssets(opened);
  const meshes = world.query('shape').flatMap((id) => {
    const measured = measureMesh(world, id);
    return measured ? { id, name: world.nameOf(id), src: world.get(id, 'shape')?.src, ...measured } : [];
  });
  const models = listModels(world);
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
    ...models.flatMap(describeModel),
    ...section('Warnings', warnings),
  ];
  if (kindOfFile(file) === 'model')
    return { data: { file, assets, meshes, models, warnings }, text: [`${file}: a model`, ...contents].join('\n') };

  const { tick, time, tickRate, duration } = world;
  const timeline = scene.timeline?.length ?? 0;
  const entities = listEntities(world);
  const replay = describeReplay(opened);
  const text = [
    `${file}: ${duration} s at ${tickRate} ticks a second, ${counted(timeline, 'timeline entry', 'timeline entries')}`,
    ...replay.text,
    ...section(
      `Entities at ${rounded(time)} s`,
      entities.map((entity) => `${label(entity)}: ${entity.components.join(', ')}`),
    ),
    ...contents,
  ].join('\n');
  return {
    data: {
      file,
      tick,
      time,
      tickRate,
      duration,
      timeline,
      entities,
      assets,
      meshes,
      models,
      warnings,
      replay: replay.data,
    },
    text,
  };
}
