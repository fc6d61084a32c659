// A Colyseus room that hosts one duel on a headless world, and records it.
import { join } from 'node:path';
import { type Client, Room } from '@colyseus/core';
import type { World } from 'reprise';
import { createSession, type Session, type Transport } from 'reprise/net';
import { recordReplayFile } from 'reprise/node';
import { createArena, inputFields } from '../duel.ts';
import { messageType } from './client.ts';

export interface DuelOptions {
  /** Where the replays go, each under its room's id. */
  readonly folder: string;
  /** Of a match, and of the silence that drops a guest. */
  readonly seconds: number;
  readonly timeout: number;
}

/** Milliseconds. At half a tick, an input is passed on soon after it comes. */
const updateInterval = 8;
/** Seconds that a room with nobody in it waits, which is as long as a guest tries to return. */
const longestEmpty = 60;

export class DuelRoom extends Room {
  /** Past the session's own limits, so that a player can return before the old connection is missed. */
  override maxClients = 64;
  override autoDispose = false;
  #emptyFor = 0;
  #match: { readonly world: World; readonly session: Session } | undefined;
  readonly #listeners = new Map<Client, Parameters<Transport['listen']>>();

  /** Colyseus lays the options of `server.define` over those that a client gives. */
  override async onCreate({ folder, seconds, timeout }: DuelOptions): Promise<void> {
    const world = await createArena();
    const session = createSession(world, { inputFields, timeout, minPlayers: 2, maxPlayers: 4 });
    this.#match = { world, session };
    // A host with no player runs only confirmed ticks, so nothing is recorded twice.
    recordReplayFile(world, join(folder, `${this.roomId}.replay`));
    this.onMessage(messageType, (client, bytes) => {
      if (bytes instanceof Uint8Array) this.#listeners.get(client)?.[0](bytes);
    });
    this.setSimulationInterval((milliseconds) => {
      // Colyseus reads the time of day, which can be set back.
      const elapsed = Math.max(milliseconds, 0) / 1000;
      const { notices } = session.update(elapsed);
      for (const notice of notices) if (notice.type === 'desync') console.warn(this.roomId, notice.peer, notice.text);
      this.#emptyFor = this.clients.length ? 0 : this.#emptyFor + elapsed;
      if (world.time >= seconds || this.#emptyFor > longestEmpty) session.close();
      if (session.status === 'ended') this.#end();
    }, updateInterval);
  }

  /** A game with accounts would check one in `onAuth`, and give its name to `accept` as `players`. */
  override onJoin(client: Client): void {
    this.#match?.session.accept({
      isReliable: true,
      send: (bytes) => client.sendBytes(messageType, bytes),
      listen: (...listeners) => this.#listeners.set(client, listeners),
      close: () => client.leave(),
    });
  }

  override onLeave(client: Client): void {
    this.#listeners.get(client)?.[1]();
    this.#listeners.delete(client);
  }

  /** Without this, Colyseus answers an exception by shutting down the process, with every other match in it. */
  override onUncaughtException(error: Error): void {
    console.error(this.roomId, error);
    this.#end();
  }

  /** Disposing of the world finishes its replay. */
  override onDispose(): void {
    this.#match?.session.dispose();
    this.#match?.world.dispose();
  }

  #end(): void {
    this.setSimulationInterval();
    this.#match?.session.dispose();
    void this.disconnect();
  }
}
