// Joins a match on any server of a Colyseus cluster, from a page or from Node.
import type { Client, Room } from 'colyseus.js';
import type { Transport } from 'reprise/net';

export const roomName = 'duel';
/** The type of the Colyseus messages that carry the session's bytes. */
export const messageType = 0;

function transportOf(room: Room): Transport {
  let receive: (bytes: Uint8Array) => void = () => undefined;
  room.onMessage(messageType, (bytes: Uint8Array) => receive(bytes));
  return {
    isReliable: true,
    send: (bytes) => room.sendBytes(messageType, bytes),
    listen(onBytes, closed) {
      receive = onBytes;
      room.onLeave(closed);
    },
    close: () => room.connection.close(),
  };
}

/** Gives a session's `transport`. All who name one `match` meet in one room, on whichever server has it. */
export function dialMatch(client: Client, match: string): () => Promise<Transport> {
  let roomId: string | undefined;
  return async () => {
    // After a drop it is that room or none: a new room would be a new match.
    const room = await (roomId ? client.joinById(roomId) : client.joinOrCreate(roomName, { match }));
    roomId = room.roomId;
    return transportOf(room);
  };
}
