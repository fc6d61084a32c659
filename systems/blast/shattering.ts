import { obliquely } from '../../components/explosion/shock.ts';
import { halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { endless, Ray } from '../../engine/geometry/ray.ts';
import { vec3 } from '../../engine/math/index.ts';
import { shattered } from '../../queries/breakable/bonds.ts';
import type { Subject } from '../breaking/subject.ts';
import { leastDamage, type Wreck } from '../breaking/wreck.ts';
import type { Wave } from './wave.ts';

/** A charge that is held in by earth or water breaches this many times as deep. */
const tamping = 1.5;

/** A breach goes right through a solid that is less than this many times its depth thick. */
const pierce = 1.5;

/** m/s, at which a piece on the rim of a breach is thrown out of it. */
const ejectionSpeed = 4;

/** A block that is farther than this many pieces from the charge is loaded as a whole. */
const farAway = 8;

/** What a wall gets at one place. Its velocity is in the cutting's frame. */
interface Loading {
  readonly damage: number;
  readonly velocity: vec3.Vec3;
}

/** Where a line along an axis through a point of a solid's cutting comes out of it, on the low side and the high. */
function chordOf({ form }: Subject, point: vec3.ReadonlyVec3, axis: number): number[] {
  const { carver } = form.cutting;
  return [-1, 1].map((sign) => {
    const end = form.bounds[sign < 0 ? axis : axis + 3];
    if (!carver) return end;
    const way = vec3.divide([0, 0, 0].with(axis, sign) as vec3.Vec3, carver.scale);
    const ray = new Ray().aim(vec3.divide(point, carver.scale), way, endless);
    return carver.form.cast(ray) && ray.reach < Math.abs(end - point[axis]) ? point[axis] + sign * ray.reach : end;
  });
}

/** A wall cracks when both the speed that it is given and the pressure are enough, as on a pressure–impulse diagram. */
function damageBy({ substance }: Subject, impulse: number, pressure: number, thickness: number): number {
  const { density, crackingSpeed, crackingPressure } = substance;
  return Math.min(
    impulse / (density * thickness * crackingSpeed),
    pressure / (crackingPressure * thickness * Math.sqrt(thickness)),
  );
}

/** Takes the solid round a point as a slab across each of its axes in turn. */
function loadingAt(wave: Wave, subject: Subject, point: vec3.ReadonlyVec3): Loading {
  const { form, substance, id } = subject;
  const source = subject.fromWorld(wave.origin);
  const half = halfExtentsOf(form.bounds);
  const velocity: vec3.Vec3 = [0, 0, 0];
  let damage = 0;
  for (let axis = 0; axis < 3; axis++) {
    const [low, high] = chordOf(subject, point, axis);
    if (source[axis] > low && source[axis] < high) continue;
    const isAbove = source[axis] >= high;
    const face = point.with(axis, isAbove ? high : low) as vec3.Vec3;
    const distance = vec3.distance(face, source);
    // One that touches a face is taken to stand off from it, or it would see it edge on.
    const height = Math.max(Math.abs(source[axis] - face[axis]), wave.core);
    const cosine = Math.min(height / distance, 1);
    const arealMass = substance.density * (high - low);
    const place = subject.toWorld(face);
    const shock = wave.shockAt(place, distance, Math.min(half[(axis + 1) % 3], half[(axis + 2) % 3]), arealMass);
    if (!shock) continue;
    const impulse = obliquely(shock.impulse, shock.sideImpulse, cosine);
    const unshielded = damageBy(subject, impulse, obliquely(shock.pressure, shock.sidePressure, cosine), high - low);
    if (unshielded < leastDamage * subject.settings.strength) continue;
    // Only a mesh can stand in its own way.
    const share = wave.shareAt(place, form.cutting.carver ? 0 : id);
    damage = Math.max(damage, share * unshielded);
    velocity[axis] = ((isAbove ? -share : share) * impulse) / arealMass;
  }
  return { damage, velocity };
}

/** Whether a solid is near enough, and thin enough, for a blast to harm it. It is quick. */
function mayCrack(wave: Wave, subject: Subject, nearest: vec3.ReadonlyVec3): boolean {
  const { form, settings } = subject;
  if (form.cutting.carver) return true;
  const thickness = 2 * Math.min(...halfExtentsOf(form.bounds));
  const shock = wave.shockAt(nearest, vec3.distance(nearest, wave.origin), Infinity, Infinity);
  return (
    wave.isTamped ||
    (!!shock && damageBy(subject, shock.impulse, shock.pressure, thickness) >= leastDamage * settings.strength)
  );
}

/** Damages a solid by a charge at a point in the world: by the blast on its faces, and by the breach round the charge. */
export function shatter(wave: Wave, charge: vec3.ReadonlyVec3, wreck: Wreck): void {
  const { subject, kicks } = wreck;
  const { form, substance, settings, id } = subject;
  const { pieces, blocks } = form.cutting;
  const source = subject.fromWorld(charge);
  const [low, high] = [form.bounds.slice(0, 3), form.bounds.slice(3)] as vec3.Vec3[];
  const nearest = subject.toWorld(vec3.min(vec3.max(source, low), high));
  const breach = substance.breach * wave.chargeScale * (wave.isTamped ? tamping : 1);
  const breaching = (distance: number): number => {
    const nearness = (breach * breach) / (distance * distance);
    return shattered * nearness * nearness;
  };
  const mayBreach = breaching(vec3.distance(nearest, charge)) >= leastDamage * settings.strength;
  const breachShare = mayBreach && !wave.cover.size ? wave.shareAt(nearest, id) : Number(mayBreach);
  const isLoaded = !wave.cover.has(id) && mayCrack(wave, subject, nearest);
  if (!isLoaded && !breachShare) return;
  const outward = vec3.normalize(
    vec3
      .subtract(subject.fromWorld(wave.origin), vec3.lerp(low, high, 0.5))
      .map((part, axis) => (Math.abs(part) >= (high[axis] - low[axis]) / 2 ? Math.sign(part) : 0)) as vec3.Vec3,
  );
  const thickness = vec3.dot(outward.map(Math.abs) as vec3.Vec3, vec3.subtract(high, low));
  const isPierced = thickness > 0 && thickness < pierce * breach;
  const ofBlocks = new Map<number, Loading>();
  for (const piece of form.kept) {
    const { center, block } = pieces[piece];
    const distance = vec3.distance(center, source);
    const isFar = distance > farAway * form.pieces.size && blocks[block].pieces.length > 1;
    let loading = isFar ? ofBlocks.get(block) : undefined;
    loading ??= isLoaded ? loadingAt(wave, subject, center) : { damage: 0, velocity: [0, 0, 0] };
    ofBlocks.set(block, loading);
    const breached = breachShare * breaching(Math.max(distance, 1e-6));
    wreck.harm(piece, Math.max(loading.damage, breached));
    let { velocity } = loading;
    // A breach goes on through a thin solid. In a thick one it is thrown back out of its crater.
    if (breached > Math.max(4 * loading.damage, 1)) {
      const aside = vec3.normalize(vec3.subtract(center, source));
      const way = isPierced
        ? vec3.scale(outward, -1)
        : vec3.addScaled(aside, outward, 2 + Math.max(-vec3.dot(aside, outward), 0));
      velocity = vec3.scale(vec3.normalize(way), ejectionSpeed * Math.sqrt(Math.min(breached, 25)));
    }
    if (vec3.length(velocity) > 0) kicks.set(piece, subject.directionToWorld(velocity));
  }
}
