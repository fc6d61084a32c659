import { bakeObjectSdf, createWorld, defineDistanceField, loadReplay, loadScene, saveReplay } from 'reprise';
import { expect, test } from 'vitest';
import { folder } from '../files.ts';
import { boxTriangles, meshOf } from './meshes.ts';

const baked = bakeObjectSdf(meshOf(boxTriangles([1, 0.5, 0.25])), 8);
const defined = defineDistanceField(baked);
const loaded = (bytes) =>
  loadScene(
    { entities: [{ name: 'rock', distanceField: { src: 'rock.rsdf' } }] },
    { ...folder({ 'rock.rsdf': bytes }), physics: false },
  );

test('a field comes back whole from its file, and from a replay', async () => {
  const fromFile = await loaded(defined.files.bytes);
  expect(fromFile.view('rock', 'distanceField').src).toMatchObject({ ...baked, hash: defined.hash });

  const world = await createWorld({ physics: false, record: true });
  world.step();
  world.spawn({ name: 'rock', distanceField: { src: defined, albedo: [1, 0, 0] } });
  world.step();
  const replayed = await loadReplay(saveReplay(world));
  replayed.seek(2);
  expect(replayed.view('rock', 'distanceField')).toMatchObject({ src: baked, albedo: [1, 0, 0] });
  for (const each of [fromFile, world, replayed]) each.dispose();
});

test('a field that is not whole is refused, with the cause', async () => {
  const { bytes } = defined.files;
  expect(() => defineDistanceField(undefined)).toThrow(/bakeObjectSdf/);
  expect(() => defineDistanceField({ ...baked, distances: baked.distances.subarray(1) })).toThrow(
    /one for each sample/,
  );
  expect(() => defineDistanceField({ ...baked, distances: baked.distances.with(3, Number.NaN) })).toThrow(
    /distances\[3\]/,
  );
  await expect(loaded(bytes.subarray(0, 200))).rejects.toThrow(/cut short/);
  await expect(loaded(bytes.with(4, 2))).rejects.toThrow(/version 2/);
  await expect(loaded(bytes.with(0, 0))).rejects.toThrow(/not a distance field/);
});
