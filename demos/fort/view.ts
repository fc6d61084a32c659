import { type Camera, math, raycast, type Vec3, worldPose } from 'reprise';
import { cameraRay } from 'reprise/gpu';
import { framed } from '../page/framing.ts';
import { enemyOf, type GameReader, matchOf, type Side } from './components.ts';
import { beaconPlace, homeSign, solidMask } from './level.ts';
import { along } from './turret.ts';

const { vec3 } = math;

/** Metres from the camera. */
const farthest = 90;
/** The share of the way to where it should be that the camera has left after a second. */
const lag = 0.02;

/** Behind a side's tank and facing the enemy's end; round the fort that has just fallen; or, with no side, over the field. */
function wantedView(reader: GameReader, side: Side | undefined): { position: Vec3; target: Vec3 } {
  const { winner, nextRound } = matchOf(reader);
  if (winner) {
    const target = vec3.add(beaconPlace(enemyOf(winner)), [0, 3, 0]);
    const bearing = (winner === 'red' ? Math.PI : 0) + 0.12 * (nextRound - reader.time);
    return { position: vec3.add(target, vec3.add(along(bearing, 27), [0, 9, 0])), target };
  }
  if (!side) return { position: [0, 34, 52], target: [0, 0, 0] };
  const [x, , z] = worldPose(reader, `${side} tank`).position;
  return { position: [x + 19 * homeSign(side), 12, 0.85 * z], target: [x - 10 * homeSign(side), 2, 0.7 * z] };
}

/** A camera that glides after the action. It is no part of the game's state. */
export class FollowingCamera {
  #view: ReturnType<typeof wantedView> | undefined;

  constructor(private readonly side: Side | undefined) {}

  update(reader: GameReader, elapsed: number, size: readonly number[]): Camera {
    const wanted = wantedView(reader, this.side);
    const { position, target } = this.#view ?? wanted;
    const left = math.pow(lag, elapsed);
    this.#view = {
      position: vec3.lerp(wanted.position, position, left),
      target: vec3.lerp(wanted.target, target, left),
    };
    return framed({ ...this.#view, fov: 52 }, size);
  }
}

/** What lies under the pointer, to the nearest 10 cm, so that a still hand gives a still input and no rollback. */
export function aimedPoint(
  reader: GameReader,
  side: Side,
  camera: Camera,
  [width, height]: readonly number[],
  [across, down]: readonly number[],
): number[] {
  const { origin, direction } = cameraRay(camera, width, height, across * width, down * height);
  const hit = raycast(reader, origin, direction, farthest, { mask: solidMask, ignore: `${side} tank` });
  return vec3.addScaled(origin, direction, hit?.distance ?? farthest).map((metres) => Math.round(10 * metres) / 10);
}
