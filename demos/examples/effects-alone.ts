// Effects with no world. This host has its own physics and an uneven clock. It keeps a log of what it has fired, and
// any moment of that, past or present, is one call of `createSnapshot`.
import { createSnapshot, type Entity, math, type Snapshot, type Vec3 } from 'reprise';
import { createRenderer, type Renderer } from 'reprise/gpu';

const { vec3 } = math;
const muzzle: Vec3 = [-14, 1.5, 0];
const gravity: Vec3 = [0, -9.81, 0];
const reloadTime = 1.5;
/** Seconds that a round and its scorch mark are shown for. */
const shownFor = 20;
const scenery: Entity[] = [{ sun: {} }, { shape: { kind: 'plane' }, material: { color: [0.3, 0.26, 0.18] } }];
export const camera = { position: [0, 6, 30], target: [0, 4, 0] };

interface Round {
  readonly seed: number;
  readonly firedAt: number;
  readonly velocity: Vec3;
  landedAt?: number;
}

function flight({ firedAt, velocity }: Round, time: number): { position: Vec3; velocity: Vec3 } {
  const age = time - firedAt;
  const position = vec3.addScaled(vec3.addScaled(muzzle, velocity, age), gravity, (age * age) / 2);
  return { position, velocity: vec3.addScaled(velocity, gravity, age) };
}

export class Battle {
  time = 0;
  readonly rounds: Round[] = [];

  /** The host's physics. Each event is logged at the time that it happened, not that of the frame that noticed it. */
  advance(elapsed: number): void {
    this.time += elapsed;
    for (let seed = this.rounds.length; seed * reloadTime <= this.time; seed++)
      this.rounds.push({
        seed,
        firedAt: seed * reloadTime,
        velocity: [22 + 6 * Math.sin(seed), 3, 6 * Math.sin(2 * seed)],
      });
    for (const round of this.rounds) {
      const { position, velocity } = flight(round, this.time);
      const impactSpeed = Math.sqrt(velocity[1] ** 2 - 2 * gravity[1] * position[1]);
      if (position[1] <= 0) round.landedAt ??= this.time - (velocity[1] + impactSpeed) / gravity[1];
    }
  }

  snapshotAt(time: number): Snapshot {
    const shown = this.rounds.filter(({ firedAt }) => firedAt <= time && time < firedAt + shownFor);
    const effects = shown.flatMap((round): Entity[] => {
      const { seed, firedAt, landedAt = Infinity } = round;
      const { position, velocity } = flight(round, Math.min(time, landedAt));
      const flash = { direction: round.velocity, energy: 2e6, startTime: firedAt, seed };
      return [
        { transform: { position: muzzle }, launch: flash },
        time < landedAt
          ? { transform: { position }, projectile: { velocity, diameter: 0.1, origin: muzzle, startTime: firedAt } }
          : { transform: { position }, explosion: { groundHeight: 0, scorchLifetime: 14, startTime: landedAt, seed } },
      ];
    });
    return createSnapshot({ time, entities: [...scenery, ...effects] });
  }

  /** Goes on by `elapsed` seconds; or stands still, and shows the moment that is `scrubbedTo`. */
  frame(renderer: Pick<Renderer, 'render'>, elapsed: number, scrubbedTo?: number): void {
    if (scrubbedTo === undefined) this.advance(elapsed);
    renderer.render(this.snapshotAt(scrubbedTo ?? this.time), camera);
  }
}

if (typeof document !== 'undefined') {
  const canvas = document.querySelector('canvas') as HTMLCanvasElement;
  const slider = document.querySelector('input') as HTMLInputElement;
  const renderer = await createRenderer({ canvas }).catch((error) => {
    document.body.textContent = error.message;
    throw error;
  });
  const battle = new Battle();
  let last: number | undefined;
  requestAnimationFrame(function loop(now) {
    const share = slider.valueAsNumber;
    renderer.resize(canvas.clientWidth, canvas.clientHeight);
    battle.frame(renderer, (now - (last ?? now)) / 1000, share < 1 ? share * battle.time : undefined);
    last = now;
    requestAnimationFrame(loop);
  });
}
