import { createPlayer, createWorld, defineSystem, type Scene, type Snapshot, type WorldEvent } from 'reprise';
import type { Camera, Renderer } from 'reprise/gpu';
import type { Session } from 'reprise/net';

export const scene: Scene = {
  entities: [{ shape: { kind: 'plane' } }, { name: 'main', transform: { position: [0, 3, 9] }, camera: {} }],
};

/** What an example may use without declaring it: the things that its reader is taken to have. */
export async function makeGiven(renderer?: Renderer) {
  const world = await createWorld();
  world.spawn({ transform: {}, probeGrid: { counts: [2, 2, 2] } });
  world.step(30);
  const system = defineSystem({ name: 'own', run() {} });
  return {
    world,
    other: await createWorld(),
    player: createPlayer(world),
    scene,
    text: JSON.stringify(scene),
    game: system,
    damage: system,
    tick: 10,
    paused: 1,
    time: 4.1,
    muzzle: [0, 2, 0],
    direction: [1, 0, 0],
    position: [80, 2, 0],
    velocity: [800, 0, 0],
    crater: [5, 0, 5],
    heights: [
      [0, -1],
      [0, -1],
    ],
    camera: { position: [0, 4, 12], target: [0, 0, 0] } as Camera,
    renderer: renderer as Renderer,
    canvas: undefined as unknown as HTMLCanvasElement,
    show(_snapshot: Snapshot) {},
    report(_progress: number) {},
    /** A game's loop. A guest reads its state in the background, and no time passes meanwhile. */
    async play(seconds: number, sessions: Session[], eachFrame = (_elapsed: number) => {}) {
      for (let frame = 0; frame < seconds * 60; frame++) {
        for (const session of sessions) session.update(1 / 60);
        eachFrame(1 / 60);
        await new Promise(setImmediate);
      }
    },
    me: 'left',
    pressed: { fire: true },
    send(_message: unknown) {},
    received: [] as { player: string; value: unknown; tick: number }[],
    firstTickStillMissing: 0,
    sounds: { play(_event: WorldEvent) {}, stop(_key: string) {} },
    score: { count(_event: WorldEvent) {} },
  };
}
