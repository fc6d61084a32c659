// A small game for any number of players, who walk and throw grenades at some crates. It knows nothing of networks.
import { defineSystem, field, loadScene, type World } from 'reprise';

export interface Input {
  /** Metres a second along X. */
  readonly walk: number;
  /** While it is held, a grenade is thrown every half second. */
  readonly throws: boolean;
}

/** The host checks each input by these, so no guest can walk faster than the game allows. */
export const inputFields = { walk: field.number({ min: -1, max: 1 }), throws: field.boolean() };

const seats = [-8, 8, -11, 11];

/** Systems act on inputs, so a late one changes everything that follows from it. */
const duel = defineSystem({
  name: 'duel',
  before: 'bodies',
  run(context) {
    const { players } = context;
    for (const id of context.query('body')) {
      const name = context.nameOf(id);
      if (name !== undefined && !players.includes(name)) context.remove(id);
    }
    for (const [seat, name] of players.entries()) {
      const id =
        context.find(name) ??
        context.spawn({
          name,
          transform: { position: [seats[seat % seats.length], 0.5, 0] },
          shape: { kind: 'box' },
          body: { type: 'kinematic' },
        });
      const { walk, throws } = context.input<Input>(name) as Input;
      context.set(id, { body: { velocity: [walk, 0, 0] } });
      if (!throws || context.tick % 30 !== 0) continue;
      const [x, y, z] = context.get(id, 'transform')?.position ?? [0, 0, 0];
      context.spawn({
        transform: { position: [x, y + 1, z] },
        projectile: { velocity: [x > 0 ? -12 : 12, -3, 0], explosion: { chargeMass: 0.2 }, owner: id },
      });
    }
  },
});

/** What opens a replay of it. */
export const definitions = { systems: [duel], gameVersion: 1 };

export function createArena(): Promise<World> {
  const crate = (x: number) => ({
    transform: { position: [x, 0.5, 0] },
    shape: { kind: 'box' as const },
    body: { density: 50 },
  });
  const entities = [{ shape: { kind: 'plane' as const } }, ...[-2, 0, 2].map(crate)];
  return loadScene({ seed: 'duel', entities }, { ...definitions, record: false });
}

/** What a bot presses. It changes every few ticks, so the prediction is often wrong. */
export function botInput(player: string, tick: number): Input {
  const pace = player.length;
  return { walk: (Math.floor(tick / (11 + pace * 2)) % 3) - 1, throws: Math.floor(tick / (7 + pace)) % 2 === 0 };
}
