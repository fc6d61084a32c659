import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { Client } from 'colyseus.js';
import { createSession } from 'reprise/net';
import { loadReplayFile, readReplayFile } from 'reprise/node';
import { expect, onTestFinished, test } from 'vitest';
import { dialMatch } from '../../../demos/examples/colyseus/client.ts';
import { botInput, createArena, definitions, inputFields } from '../../../demos/examples/duel.ts';
import { ensureRedis } from '../../../tools/build/redis-setup.ts';
import { buildScript } from '../../../tools/build/script.ts';
import { temporaryFolder } from '../../tools/folders.ts';
import { allEqual, noticesOf } from '../match.ts';
import { Children } from './children.ts';
import { loopback } from './udp.ts';

const folder = temporaryFolder();
const seconds = 20;
/** A process on a busy machine can be silent for a long time. */
const timeout = 60;

async function freePort() {
  const server = createServer().listen(0, loopback);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

async function startCluster(children) {
  const redisPort = await freePort();
  const settings = ['--bind', loopback, '--port', redisPort, '--dir', folder.path, '--save', ''];
  const redis = children.add(spawn(ensureRedis(), settings));
  await children.until(() => redis.output.includes('Ready to accept connections'));
  // It lies in the checkout, so that it finds Colyseus there.
  const bundle = resolve('build/colyseus-server.mjs');
  await buildScript('demos/examples/colyseus/server.ts', bundle, { external: ['webgpu', '@colyseus/*'] });
  // On a busy machine, each server would take the other for dead after 2 s.
  const env = { ...process.env, COLYSEUS_PRESENCE_SHORT_TIMEOUT: '60000' };
  const servers = [];
  for (const name of ['first', 'second']) {
    const [port, replays] = [await freePort(), join(folder.path, name)];
    const options = { host: loopback, port, redis: `redis://${loopback}:${redisPort}`, replays, seconds, timeout };
    const parameters = Object.entries(options).map(([key, value]) => `--${key}=${value}`);
    const child = children.add(spawn(process.execPath, [bundle, ...parameters], { env }));
    await children.until(() => child.output.includes('Listening'));
    servers.push({ client: new Client(`ws://${loopback}:${port}`), replays });
  }
  return servers;
}

test('two servers that share a Redis host matches for players who ask either, and record them', async () => {
  const children = new Children();
  const servers = await startCluster(children);
  const guests = [];
  let last = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    for (const { session, notices } of guests) notices.push(...session.update((now - last) / 1000).notices);
    last = now;
  }, 1000 / 60);
  onTestFinished(() => clearInterval(timer));
  const enter = async (match, server, players) => {
    const guest = { match, world: await createArena(), notices: [] };
    const dial = dialMatch(servers[server].client, match);
    const transport = async () => (guest.transport = await dial());
    guest.session = createSession(guest.world, { transport, players, input: botInput, inputFields, timeout });
    guests.push(guest);
    await children.until(() => guest.session.status !== 'connecting');
    return guest;
  };

  // The two players of each match ask different servers, so one of them is sent to the other.
  const matches = ['north', 'south'];
  const dropping = await enter('north', 0, ['ann']);
  await enter('south', 0, ['ann']);
  await enter('south', 0, []);
  await enter('south', 1, ['robert']);
  const staying = await enter('north', 1, ['robert']);
  await children.until(() => dropping.world.confirmedTick > 30);
  dropping.transport.close();
  await children.until(() => guests.every(({ session }) => session.status === 'ended'));

  const files = servers.map(({ replays }) =>
    readdirSync(replays).flatMap((name) => (name.endsWith('.replay') ? join(replays, name) : [])),
  );
  expect(files.map(({ length }) => length)).toEqual([1, 1]);
  await children.until(() => files.flat().every((file) => readReplayFile(file).isComplete));
  const recorded = [];
  for (const file of files.flat()) {
    const world = await loadReplayFile(file, definitions);
    world.step(world.recording.lastTick);
    expect(world.tick).toBeGreaterThanOrEqual(seconds * 60);
    expect(world.hash()).toBe(readReplayFile(file).hashAt(world.tick));
    recorded.push(world.hash());
  }
  const hashes = matches.map((name) => guests.filter(({ match }) => match === name).map(({ world }) => world.hash()));
  expect(hashes).toEqual([allEqual(2, hashes[0][0]), allEqual(3, hashes[1][0])]);
  expect(recorded.toSorted()).toEqual([hashes[0][0], hashes[1][0]].sort());
  expect(guests.flatMap((guest) => noticesOf(guest, 'desync'))).toEqual([]);
  // On a busy machine the guest that came back may not catch up in time to play again, but it has reached the end.
  expect(noticesOf(dropping, 'disconnect')).toHaveLength(1);
  expect(noticesOf(staying, 'leave')).toMatchObject([{ player: 'ann' }]);
});
