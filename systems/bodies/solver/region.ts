import type { HashFunction } from '../../../engine/hash.ts';
import type { vec3 } from '../../../engine/math/index.ts';
import { type ColliderHost, type ColliderRecord, Colliders } from '../rapier/colliders.ts';
import * as rapier from '../rapier/rapier.ts';
import { edit, slots } from './mirror.ts';
import { BodyProxy, byId } from './proxy.ts';
import { loosen } from './rubble.ts';

/** A joint in Rapier's world, and what it was last made to be. */
export interface JointRecord {
  readonly id: number;
  readonly handle: number;
  /** The ids of its two bodies; 0 is the world. */
  readonly bodies: readonly number[];
  /** All that cannot change without a new joint. */
  readonly structure: readonly number[];
  /** The seconds of a substep that its spring was last tuned for. */
  substep: number;
  /** The newtons that it has been bearing of late. */
  strain: number;
  /** The speed that its motor was last given, how far it has fallen behind, and whether it was at its limit. */
  command: number;
  lag: number;
  isSaturated: boolean;
}

interface RegionHeader {
  readonly id: number;
  /** Rapier works in single precision, and so in metres from here. */
  readonly origin: vec3.ReadonlyVec3;
  /** It is for bodies that need more steps than most, so that the others do not pay for them. */
  readonly isStrenuous: boolean;
}

/** A region as its last step left it. Edits made since then are in the entities alone. */
export interface SavedRegion extends RegionHeader {
  readonly reach: number;
  readonly substep: number;
  /** Rapier's own snapshot. */
  readonly bytes: Uint8Array;
  readonly colliders: Uint8Array;
  readonly joints: readonly Readonly<JointRecord>[];
  /** Of its dynamic bodies and its copies of kinematic ones, in rising order of id. */
  readonly mirrors: Float64Array;
  /** The handles of each two colliders that touch. */
  readonly touches: Float64Array;
}

/** Told before two colliders begin or cease to touch. */
export type TouchListener = (first: ColliderRecord, second: ColliderRecord) => void;

/** Metres from its origin that a new region's scenery covers. */
const firstReach = 128;

const nothing: ReadonlySet<ColliderRecord> = new Set();

/**
 * One world of Rapier's. It holds some dynamic bodies that can meet none outside it, and a copy of the scenery that
 * they are near. A saved one is unpacked only when it must change, and is saved again only after it has.
 */
export class Region implements RegionHeader, ColliderHost {
  readonly id: number;
  readonly origin: vec3.ReadonlyVec3;
  readonly isStrenuous: boolean;
  /** Metres from its origin, along each axis, that hold the fat bounds of all its bodies. */
  reach: number;
  /** The seconds of its last substep; 0 before its first. */
  substep: number;
  readonly members = new Map<number, BodyProxy>();
  /** Its copies of kinematic bodies. */
  readonly replicas = new Map<number, BodyProxy>();
  readonly joints = new Map<number, JointRecord>();
  readonly colliders: Colliders;
  /** For each fixed solid or kinematic body, the members that are near it. */
  readonly visitors = new Map<number, Set<BodyProxy>>();
  /** The scenery whose colliders may be out of date. */
  readonly stale = new Set<number>();
  /** It has been changed since its last step. */
  needsStep = false;
  /** `undefined` once it has changed. */
  saved: SavedRegion | undefined;
  readonly #byHandle = new Map<number, BodyProxy>();
  readonly #touches = new Map<ColliderRecord, Set<ColliderRecord>>();
  #world: rapier.World | undefined;
  #hash: string | undefined;

  /** The handle of the fixed body that stands for the world in joints. */
  static readonly ground = 0;

  constructor(
    header: RegionHeader | SavedRegion,
    readonly gravity: vec3.ReadonlyVec3,
    private readonly beforeTouch: TouchListener,
  ) {
    const saved = 'bytes' in header ? header : undefined;
    this.id = header.id;
    this.origin = header.origin;
    this.isStrenuous = header.isStrenuous;
    this.reach = saved?.reach ?? firstReach;
    this.substep = saved?.substep ?? 0;
    this.saved = saved;
    this.colliders = new Colliders(this, saved?.colliders);
    if (saved) this.#load(saved);
  }

  get world(): rapier.World {
    if (!this.#world) {
      this.#world = this.saved
        ? rapier.restoreWorld(this.saved.bytes)
        : new rapier.World(rapier.vectorAt(this.gravity));
      if (!this.saved) this.#world.createRigidBody(rapier.RigidBodyDesc.fixed());
    }
    this.saved = this.#hash = undefined;
    this.needsStep = true;
    return this.#world;
  }

  nativeOf(proxy: BodyProxy): rapier.RigidBody {
    return this.world.getRigidBody(proxy.handle);
  }

  /** Whether a collider is scenery that never moves, or is that of a fragment that has been set firm. */
  isFirm({ owner, body }: ColliderRecord): boolean {
    const member = this.members.get(owner);
    return member ? member.isFirm : body === 0;
  }

  wake(member: BodyProxy): void {
    loosen(member, this);
    this.nativeOf(member).wakeUp();
  }

  withHandle(handle: number): BodyProxy | undefined {
    return this.#byHandle.get(handle);
  }

  /** Makes a member, or a replica, with no colliders yet. */
  add(proxy: BodyProxy): void {
    const { RigidBodyDesc } = rapier;
    const description = proxy.isKinematic ? RigidBodyDesc.kinematicVelocityBased() : RigidBodyDesc.dynamic();
    proxy.mirror[slots.handle] = this.world.createRigidBody(description).handle;
    proxy.mirror[slots.firm] = 0;
    proxy.edits = edit.all;
    this.#enlist(proxy);
  }

  /** Removes a member or a replica, with its colliders and its joints. */
  remove(proxy: BodyProxy): void {
    const { id, handle } = proxy;
    const isMember = this.members.get(id) === proxy;
    for (const joint of [...this.joints.values()].filter(({ bodies }) => bodies.includes(id)).sort(byId))
      this.removeJoint(joint);
    this.colliders.fit(isMember ? id : -id, [], handle);
    this.world.removeRigidBody(this.nativeOf(proxy));
    (isMember ? this.members : this.replicas).delete(id);
    this.#byHandle.delete(handle);
  }

  removeJoint({ id, handle }: JointRecord): void {
    this.world.removeImpulseJoint(this.world.getImpulseJoint(handle), true);
    this.joints.delete(id);
  }

  /** Makes its scenery cover a box. */
  cover(box: Float64Array): void {
    const before = this.reach;
    for (let side = 0; side < 6; side++)
      while (Math.abs(box[side] - this.origin[side % 3]) > this.reach) this.reach *= 2;
    if (this.reach > before) for (const id of this.visitors.keys()) this.stale.add(id);
  }

  touching(record: ColliderRecord): ReadonlySet<ColliderRecord> {
    return this.#touches.get(record) ?? nothing;
  }

  setTouching(first: ColliderRecord, second: ColliderRecord, isTouching: boolean): void {
    this.beforeTouch(first, second);
    this.#link(first, second, isTouching);
    this.#link(second, first, isTouching);
  }

  /** Wakes what touches a collider, since that may be about to lose its support. */
  disturb(record: ColliderRecord, isRemoved: boolean): void {
    for (const other of [...this.touching(record)].sort((a, b) => a.handle - b.handle)) {
      const member = this.members.get(other.owner);
      if (member) this.wake(member);
      if (isRemoved) this.setTouching(record, other, false);
    }
  }

  save(): SavedRegion {
    if (this.saved) return this.saved;
    const { id, origin, isStrenuous, reach, substep } = this;
    const touches: number[] = [];
    for (const [{ handle }, others] of this.#touches)
      for (const other of others) if (handle < other.handle) touches.push(handle, other.handle);
    this.saved = {
      id,
      origin,
      isStrenuous,
      reach,
      substep,
      bytes: (this.#world as rapier.World).takeSnapshot(),
      colliders: this.colliders.save(),
      joints: Array.from(this.joints.values(), (joint) => ({ ...joint })),
      mirrors: this.#mirrors(),
      touches: Float64Array.from(touches),
    };
    return this.saved;
  }

  /** Of the mirrors, since equal worlds need not have equal bytes. */
  hash(digest: HashFunction): string {
    this.#hash ??= digest(this.saved?.mirrors ?? this.#mirrors());
    return this.#hash;
  }

  free(): void {
    this.#world?.free();
  }

  #mirrors(): Float64Array {
    const proxies = [...this.#byHandle.values()].sort(byId);
    const mirrors = new Float64Array(proxies.length * slots.length);
    for (const [index, { mirror }] of proxies.entries()) mirrors.set(mirror, index * slots.length);
    return mirrors;
  }

  #enlist(proxy: BodyProxy): void {
    (proxy.isKinematic ? this.replicas : this.members).set(proxy.id, proxy);
    this.#byHandle.set(proxy.handle, proxy);
  }

  #link(from: ColliderRecord, to: ColliderRecord, isTouching: boolean): void {
    const others = this.#touches.get(from);
    if (isTouching) this.#touches.set(from, (others ?? new Set<ColliderRecord>()).add(to));
    else if (others?.delete(to) && others.size === 0) this.#touches.delete(from);
  }

  #load({ mirrors, joints, touches }: SavedRegion): void {
    for (let at = 0; at < mirrors.length; at += slots.length)
      this.#enlist(new BodyProxy(mirrors[at + slots.id], mirrors.slice(at, at + slots.length)));
    for (const joint of joints) this.joints.set(joint.id, { ...joint });
    const recordAt = (at: number): ColliderRecord => this.colliders.withHandle(touches[at]) as ColliderRecord;
    for (let at = 0; at < touches.length; at++) this.#link(recordAt(at), recordAt(at ^ 1), true);
    for (const owner of this.colliders.owners()) if (owner < 0) this.stale.add(-owner);
    for (const id of this.replicas.keys()) this.stale.add(id);
  }
}
