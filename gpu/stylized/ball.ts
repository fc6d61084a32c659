import { worldPose } from '../../components/transform.ts';
import { lerp, smoothstep, vec3 } from '../../engine/math/index.ts';
import { isWithin, slide } from '../../queries/barriers/barriers.ts';
import { groundsUnder, landHeight } from '../../queries/barriers/land.ts';
import { seededRandom } from '../../queries/clouds/burst.ts';
import { ballReach, type MainBall, mainBallOf, swelling } from '../../queries/clouds/stylized.ts';
import { type Obstacles, obstaclesOf, treeReach } from '../../queries/effects/obstacles.ts';
import type { FrameInput } from '../core/graph/input.ts';
import { directionAt } from '../core/maths.wesl';
import { pixelSize, relative } from '../core/view.ts';
import type { ActiveExplosion } from '../effects/active.ts';
import { groundLevel } from '../effects/bursts.ts';
import { flameOf, type Gradient, gradientAt } from '../effects/glow.ts';

/** A stylised explosion at one moment: a ball of fire, which goes on as a ball of smoke that dissolves. */
export interface Ball {
  readonly id: number;
  /** Relative to the camera. */
  readonly center: vec3.Vec3;
  /** The radius of the plain sphere, and one that holds it when distorted. */
  readonly size: number;
  readonly radius: number;
  readonly burning: boolean;
  /** The share of the smoke's life that has passed. */
  readonly elapsed: number;
  readonly swirl: number;
  readonly puffiness: number;
  readonly puffs: number;
  /** Radiance in general, in creases, deep in them, and on crests and at the rim. */
  readonly glow: vec3.Vec3;
  readonly creaseGlow: vec3.Vec3;
  readonly coreGlow: vec3.Vec3;
  readonly rimGlow: vec3.Vec3;
  readonly albedo: vec3.Vec3;
  /** The unit axes of the three vortices that swirl its smoke. */
  readonly axes: readonly number[];
  /** The barriers round it, and the entity of one that it is inside. */
  readonly obstacles?: Obstacles;
  readonly ownSolid?: number;
  /** The height of the land, from its centre. */
  readonly landLevel?: number;
}

/** The most that ball.wesl pushes a vertex out by the end, in radii. */
const mostDistortion = 2;
const [arms, armPuffs, crownPuffs, ringPuffs] = [6, 4, 12, 14];

const sprayColor: vec3.Vec3 = [0.85, 0.88, 0.9];
/** Each vortex turns its smoke by this many radians at first, and by this many more at the end. */
const swirls = { puffy: [0.35, 1.1], sphere: [2.3, 0.8] };
/** The heat of flame at each stop of the default gradient, for fire of another hue. */
const stopHeats = [1.5, 1.05, 0.72, 0.45, 0.25];

const defaultGradient: Gradient = [
  { at: 0, color: [14, 12, 8] },
  { at: 0.2, color: [6, 2.6, 0.25] },
  { at: 0.5, color: [3, 0.55, 0.03] },
  { at: 0.8, color: [0.9, 0.07, 0.012] },
  { at: 1, color: [0.12, 0.015, 0.008] },
];

function gradientOfHue(hue: vec3.ReadonlyVec3): Gradient {
  return defaultGradient.map(({ at, color }, stop) => {
    const flame = flameOf(stopHeats[stop], hue);
    return { at, color: vec3.scale(flame, color[0] / (Math.max(...flame) || 1)) };
  });
}

/** The last colour of the fire lingers a moment in the smoke, so that the change does not show. */
function glowAt(gradient: Gradient, share: number): vec3.Vec3 {
  return vec3.scale(gradientAt(gradient, share), smoothstep(1.25, 1, share));
}

/** A unit vector from two numbers in [0, 1), as high as `top` and as low as `bottom`. */
function directionBetween(turns: number, share: number, bottom = -1, top = 1): vec3.Vec3 {
  return directionAt(turns, lerp(bottom, top, share));
}

/** `burnt` is time in units of the fire's length. */
function ballAt(
  { id, fields }: ActiveExplosion,
  part: number,
  center: vec3.Vec3,
  size: number,
  burnt: number,
  elapsed: number,
): Ball {
  const { flameColor, gradient = flameColor ? gradientOfHue(flameColor) : defaultGradient } = fields;
  const isSphere = fields.style === 'sphere';
  const [firstSwirl, laterSwirl] = isSphere ? swirls.sphere : swirls.puffy;
  const axes: number[] = [];
  for (let axis = 0; axis < 3; axis++)
    axes.push(
      ...directionBetween(seededRandom(fields.seed + part, 2 * axis), seededRandom(fields.seed + part, 2 * axis + 1)),
    );
  return {
    id,
    center,
    size,
    radius: size * (1.25 + mostDistortion * elapsed),
    burning: part === 0 && burnt < 1,
    elapsed,
    swirl: firstSwirl + laterSwirl * elapsed,
    puffiness: isSphere ? 0 : 0.28 + 0.3 * smoothstep(0, 0.9, burnt),
    puffs: part === 0 ? 1.8 : 1.25,
    glow: glowAt(gradient, burnt),
    creaseGlow: glowAt(gradient, 0.6 * burnt),
    coreGlow: glowAt(gradient, Math.max(0.3 * burnt, 1.3 * burnt - 1.4)),
    rimGlow: glowAt(gradient, burnt * 1.25 + 0.12),
    albedo: vec3.scale(fields.smokeColor, smoothstep(0.5, 0.9, burnt)),
    axes,
  };
}

/** A small ball round the main one, from whose centre `offset` runs. Lengths are in the main one's radii. */
interface Puff {
  readonly offset: vec3.Vec3;
  readonly radius: number;
  /** It has shrunk away when this share of the smoke's life has passed. */
  readonly lasting: number;
  /** How fast it burns, beside the main ball; 0 for dust. */
  readonly haste: number;
}

/** First arms that are frame out, then a crown that swells over the smoke as that dissolves, then a ring of dust. */
function puffOf(seed: number, number: number, onGround: boolean, burnt: number, elapsed: number): Puff {
  const own = seededRandom(seed + number, 9);
  if (number < arms * armPuffs) {
    const arm = number % arms;
    const out = (Math.floor(number / arms) + 1) / armPuffs;
    const [turn, lift, reach] = [6, 7, 8].map((draw) => seededRandom(seed + 31 * arm, draw));
    const offset = vec3.scale(
      directionBetween((arm + 0.7 * turn) / arms, lift, onGround ? 0.25 : -0.7, 0.92),
      0.8 + lerp(0.6, 1.05, reach) * out + 0.35 * elapsed,
    );
    offset[1] += (0.9 - out) * elapsed;
    return {
      offset,
      radius: lerp(0.36, 0.09, out) * (0.75 + 0.4 * own),
      lasting: lerp(0.85, 0.3, out),
      haste: 1.5 - 0.7 * out,
    };
  }
  const crown = number - arms * armPuffs;
  if (crown < crownPuffs) {
    const direction = directionBetween(0.618 * crown + seededRandom(seed, 6), (crown + own) / crownPuffs, -0.6);
    const offset = vec3.scale(direction, 0.72 + 0.35 * elapsed);
    offset[1] += (0.7 + 0.5 * direction[1]) * elapsed;
    return {
      offset,
      radius: (0.3 + 0.22 * own) * smoothstep(0.2, 1.7, burnt),
      lasting: lerp(0.65, 0.95, own),
      haste: 1.1,
    };
  }
  const offset = vec3.scale(directionBetween((crown + 0.6 * own) / ringPuffs, 0.5), 1.15 + 0.4 * elapsed);
  return { offset, radius: 0.23 + 0.11 * own, lasting: lerp(0.4, 0.7, own), haste: 0 };
}

function openBallsOf(frame: FrameInput, effect: ActiveExplosion, main: MainBall): Ball[] {
  const { fields } = effect;
  const { elapsed, burnt, full, size } = main;
  const center = relative(frame.view, main.center);
  // Puffs shrink away with distance, before they would be specks. Where they show, the main ball draws back among them.
  const seen = fields.style === 'sphere' ? 0 : smoothstep(14, 30, full / pixelSize(frame.view, vec3.length(center)));
  const balls = [ballAt(effect, 0, center, size * (1 - 0.75 * seen * smoothstep(0.1, 0.95, elapsed)), burnt, elapsed)];
  if (seen === 0) return balls;

  const onGround = fields.burst !== 'air';
  const ground = Math.max(groundLevel(frame, effect), center[1] - full);
  const dust = fields.burst === 'water' ? sprayColor : fields.dustColor;
  for (let number = 0; number < arms * armPuffs + crownPuffs + (onGround ? ringPuffs : 0); number++) {
    const { offset, radius, lasting, haste } = puffOf(fields.seed, number, onGround, burnt, elapsed);
    if (elapsed >= lasting || radius === 0) continue;
    const own = seen * size * radius * (1 - (elapsed / lasting) ** 3);
    const place = vec3.addScaled(center, offset, full * swelling(1.3 * burnt));
    if (haste > 0) balls.push(ballAt(effect, number + 1, place, own, burnt * haste, 0));
    else
      balls.push({
        ...ballAt(effect, number + 1, [place[0], ground + 0.3 * own, place[2]], own, Infinity, 0),
        albedo: dust,
      });
  }
  return balls;
}

/** The main ball first, and then its puffs, which stop at barriers. None once it has dissolved. */
export function ballsOf(frame: FrameInput, effect: ActiveExplosion): Ball[] {
  const { reader, view } = frame;
  const { id, fields, age, drift } = effect;
  const main = mainBallOf(reader, fields, age, worldPose(reader, id).position, drift);
  if (!main) return [];
  const balls = openBallsOf(frame, effect, main);
  if (main.barriers.length === 0) return balls;
  const obstacles = obstaclesOf(reader).around(main.center, treeReach(ballReach * main.full));
  const ownSolid = obstacles?.barriers.find((barrier) => isWithin(barrier, main.center))?.solid.id;
  const land =
    landHeight(groundsUnder(reader, main.center, 0.25), main.center) ?? main.center[1] - ballReach * main.full;
  return balls.map((ball) => {
    const [x, y, z] = vec3.subtract(ball.center, balls[0].center);
    const place = slide(main.barriers, main.center, [x, Math.max(y, land + 0.01 - main.center[1]), z]);
    return { ...ball, center: relative(view, place), obstacles, ownSolid, landLevel: land - place[1] };
  });
}
