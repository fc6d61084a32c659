// One server of a cluster. Those that share a Redis share their rooms, and each new match goes to the least busy.
import { mkdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { createArena } from '../duel.ts';
import { roomName } from './client.ts';
import { type DuelOptions, DuelRoom } from './room.ts';

const { values } = parseArgs({
  options: {
    host: { type: 'string', default: '127.0.0.1' },
    port: { type: 'string', default: '2567' },
    redis: { type: 'string' },
    replays: { type: 'string', default: 'replays' },
    seconds: { type: 'string', default: '300' },
    timeout: { type: 'string', default: '5' },
  },
});
const { host, port, redis, replays, seconds, timeout } = values;

// Colyseus gives another server 2 s to make a room, so the physics is loaded before any is asked for.
(await createArena()).dispose();

const server = new Server({
  // The session notices silence itself.
  transport: new WebSocketTransport({ pingInterval: 0 }),
  // A client may ask any server for a match, and is then sent to this address of the one that has the room.
  publicAddress: `${host}:${port}`,
  greet: false,
  ...(redis && { presence: new RedisPresence(redis), driver: new RedisDriver(redis) }),
});
mkdirSync(replays, { recursive: true });
const options: DuelOptions = { folder: replays, seconds: Number(seconds), timeout: Number(timeout) };
server.define(roomName, DuelRoom, options).filterBy(['match']);
await server.listen(Number(port), host);
console.log(`Listening at ws://${host}:${port}`);
