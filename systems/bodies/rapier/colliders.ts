import { everyLayer } from '../../../components/layers.ts';
import { quat, vec3 } from '../../../engine/math/index.ts';
import type { Solid } from '../../../queries/solids/solid.ts';
import type { Lump } from '../mass.ts';
import * as rapier from './rapier.ts';

/** One collider that a solid needs. */
export interface ColliderSpec {
  readonly solid: Solid;
  /** With the solid's form and scale, this decides what `makeShape` gives. */
  readonly variant: string;
  /** In place of the solid's own, so that a collider outlasts changes to the rest of a broken solid. */
  readonly formKey?: string;
  /**
   * Against a half-space Rapier tries only four corners of a hull's face, so a barrel would sink into a plane. Hulls
   * therefore meet a slab in its place, and all else the half-space, which is exact and cheaper.
   */
  readonly role: 'plain' | 'hull' | 'halfSpace' | 'slab' | 'terrainWindow';
  /** In the frame of its body, or of its region. */
  readonly position: vec3.Vec3;
  readonly rotation: quat.Quat;
  /** Without one, the friction or restitution of what touches it holds. With one, the two are averaged. */
  readonly friction: number | undefined;
  readonly restitution: number | undefined;
  /** Its own friction holds if that is the less. */
  readonly isSlippery?: boolean;
  /** In the frame of its body. */
  readonly lump?: Lump;
  makeShape(): rapier.Shape;
}

export type Geometry = Pick<ColliderSpec, 'variant' | 'formKey' | 'role' | 'position' | 'rotation' | 'makeShape'>;

/** A collider in Rapier's world, and what it was last made to be. */
export interface ColliderRecord {
  readonly handle: number;
  /** The id of a dynamic body, or the negated id of a fixed solid or a kinematic body. */
  readonly owner: number;
  /** The solid, and its body or 0. */
  readonly entity: number;
  readonly body: number;
  /** All that cannot change without a new collider. */
  readonly key: string;
  /** The `variant` of a window onto a terrain. */
  readonly window?: string;
  place: string;
  matter: string;
}

/** More than any body's, so that the least of the two is the body's. */
const yieldingFriction = 1000;

/** The high half is the groups that a collider is in, and the low half those that push it. */
const solverGroups: Record<ColliderSpec['role'], number> = {
  plain: 0x1_0003,
  terrainWindow: 0x1_0003,
  hull: 0x2_0003,
  halfSpace: 0x1_0001,
  slab: 0x1_0002,
};

const groupsOf = ({ shape }: Solid): number =>
  shape.collides ? shape.layer * 0x1_0000 + (shape.mask & everyLayer) : 0;

const keyOf = ({ solid, role, variant, formKey = solid.formKey }: ColliderSpec): string =>
  `${solid.id} ${solid.body} ${formKey} ${solid.fit.scale} ${groupsOf(solid)} ${role} ${variant}`;

const placeOf = ({ position, rotation }: ColliderSpec): string => `${position} ${rotation}`;

const matterOf = ({ friction, restitution, lump }: ColliderSpec): string =>
  `${friction} ${restitution} ${lump && [lump.mass, lump.center, lump.moments, lump.frame]}`;

function giveMatter(collider: rapier.Collider, spec: ColliderSpec): void {
  const { friction, restitution, lump, position, rotation } = spec;
  const { Average, Min, Max } = rapier.CoefficientCombineRule;
  collider.setFriction(friction ?? yieldingFriction);
  collider.setFrictionCombineRule(friction === undefined || spec.isSlippery ? Min : Average);
  collider.setRestitution(restitution ?? 0);
  collider.setRestitutionCombineRule(restitution === undefined ? Max : Average);
  if (!lump) {
    collider.setDensity(0);
    return;
  }
  const back = quat.conjugate(rotation);
  collider.setMassProperties(
    lump.mass,
    rapier.vectorAt(quat.rotate(back, vec3.subtract(lump.center, position))),
    rapier.vectorAt(lump.moments),
    rapier.rotationAt(quat.multiply(back, lump.frame)),
  );
}

/** What `Colliders` needs of its region. */
export interface ColliderHost {
  /** Asking for it counts as a change. */
  readonly world: rapier.World;
  /** Told before a collider is moved, changed or removed. */
  disturb(record: ColliderRecord, isRemoved: boolean): void;
}

/** Keeps Rapier's colliders equal to their specs, changing only what differs so that contacts last. */
export class Colliders {
  readonly #byOwner = new Map<number, readonly ColliderRecord[]>();
  readonly #byHandle = new Map<number, ColliderRecord>();
  #saved: Uint8Array | undefined;

  constructor(
    private readonly host: ColliderHost,
    saved?: Uint8Array,
  ) {
    const entries: [number, ColliderRecord[]][] = saved ? JSON.parse(new TextDecoder().decode(saved)) : [];
    for (const [owner, records] of entries) this.#note(owner, records);
    this.#saved = saved;
  }

  /** One block of bytes is cheap for keyframes to share and to count. */
  save(): Uint8Array {
    this.#saved ??= new TextEncoder().encode(JSON.stringify([...this.#byOwner]));
    return this.#saved;
  }

  owners(): Iterable<number> {
    return this.#byOwner.keys();
  }

  ownedBy(owner: number): readonly ColliderRecord[] {
    return this.#byOwner.get(owner) ?? [];
  }

  withHandle(handle: number): ColliderRecord | undefined {
    return this.#byHandle.get(handle);
  }

  /** Gives an owner exactly these colliders, on the body with the handle `parent`, and says whether any changed. Fixed ones
   * have no parent: a new collider on a shared body would wake all that touches any of the others. */
  fit(owner: number, specs: readonly ColliderSpec[], parent?: number): boolean {
    const keys = specs.map(keyOf);
    const wanted = new Set(keys);
    const known = new Map<string, ColliderRecord>();
    let hasChanged = false;
    for (const record of this.ownedBy(owner)) {
      if (wanted.has(record.key)) known.set(record.key, record);
      else {
        this.#remove(record);
        hasChanged = true;
      }
    }
    const records = specs.map((spec, index) => {
      const record = known.get(keys[index]);
      if (!record || this.#update(record, spec)) hasChanged = true;
      return record ?? this.#create(owner, keys[index], spec, parent);
    });
    if (hasChanged) this.#note(owner, records);
    return hasChanged;
  }

  #create(owner: number, key: string, spec: ColliderSpec, parent: number | undefined): ColliderRecord {
    const { world } = this.host;
    const { solid, role, position, rotation } = spec;
    const description = new rapier.ColliderDesc(spec.makeShape())
      .setTranslation(...position)
      .setRotation(rapier.rotationAt(rotation))
      .setDensity(0)
      .setCollisionGroups(groupsOf(solid))
      .setSolverGroups(solverGroups[role])
      .setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS);
    if (role === 'terrainWindow') description.setActiveHooks(rapier.ActiveHooks.FILTER_CONTACT_PAIRS);
    const collider = world.createCollider(description, parent === undefined ? undefined : world.getRigidBody(parent));
    giveMatter(collider, spec);
    // Rapier's wrapper would otherwise hold a second copy of every mesh and heightfield.
    collider.clearShapeCache();
    const window = role === 'terrainWindow' ? spec.variant : undefined;
    const { handle } = collider;
    return {
      handle,
      owner,
      entity: solid.id,
      body: solid.body,
      key,
      window,
      place: placeOf(spec),
      matter: matterOf(spec),
    };
  }

  #update(record: ColliderRecord, spec: ColliderSpec): boolean {
    const [place, matter] = [placeOf(spec), matterOf(spec)];
    if (record.place === place && record.matter === matter) return false;
    this.host.disturb(record, false);
    const collider = this.host.world.getCollider(record.handle);
    if (record.place !== place) {
      collider[record.body ? 'setTranslationWrtParent' : 'setTranslation'](rapier.vectorAt(spec.position));
      collider[record.body ? 'setRotationWrtParent' : 'setRotation'](rapier.rotationAt(spec.rotation));
    }
    giveMatter(collider, spec);
    Object.assign(record, { place, matter });
    return true;
  }

  #remove(record: ColliderRecord): void {
    const { world } = this.host;
    this.host.disturb(record, true);
    world.removeCollider(world.getCollider(record.handle), false);
    this.#byHandle.delete(record.handle);
  }

  #note(owner: number, records: readonly ColliderRecord[]): void {
    this.#saved = undefined;
    if (records.length) this.#byOwner.set(owner, records);
    else this.#byOwner.delete(owner);
    for (const record of records) this.#byHandle.set(record.handle, record);
  }
}
