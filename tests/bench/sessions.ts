import { badNetwork, createCounting, Match } from '../net/match.ts';
import { type Row, summary } from './rows.ts';

/** A stick that moves in every tick, which is the most that a game sends. */
const stick = (player, tick) => ({ push: 1, aim: Math.round(1000 * Math.sin(tick / 9 + player.length)) / 1000 });

const cpuMilliseconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

/** A headless host of a nearly empty world, 150 ms from its players with 10% loss. Each sample is a second of play. */
async function hosting(players: number): Promise<Row[]> {
  const match = new Match(badNetwork);
  const { session } = await match.host({ minPlayers: players }, await createCounting({ record: false }));
  for (let seat = 0; seat < players; seat++)
    await match.guest({ players: ['p'.repeat(seat + 1)], input: stick }, await createCounting({ record: false }));
  await match.run(3);
  const update = session.update.bind(session);
  let spent = 0;
  session.update = (elapsed) => {
    const start = cpuMilliseconds();
    const result = update(elapsed);
    spent += cpuMilliseconds() - start;
    return result;
  };
  const [costs, down, up]: number[][] = [[], [], []];
  for (let second = 0; second < 5; second++) {
    spent = 0;
    await match.run(1);
    const [peer] = session.stats.peers;
    costs.push(spent / 60);
    down.push(peer.bytesSentPerSecond / 1000);
    up.push(match.peers[1].session.stats.peers[0].bytesSentPerSecond / 1000);
  }
  return [
    summary(`A host of ${players} players, an update`, costs, 'ms of CPU'),
    summary('The same, to each player', down, 'KB/s'),
    summary('The same, from each player', up, 'KB/s'),
  ];
}

export async function benchSessions(): Promise<Row[]> {
  return [...(await hosting(2)), ...(await hosting(8))];
}
