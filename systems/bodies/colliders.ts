import type { Body } from '../../components/body.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import type { Lump } from './mass.ts';
import type { Piece } from './pieces.ts';
import * as rapier from './rapier.ts';

/** A collider in Rapier's world, and what it was last made to be. */
export interface Fitting extends Pick<Piece, 'key' | 'geometry' | 'place'> {
  readonly handle: number;
  /** The solid, and its body or 0. */
  readonly entity: number;
  readonly body: number;
}

/** More than any body's, so that against a fixed solid a body's own friction holds. */
const fixedFriction = 1000;

/** The high half is the groups that a collider is in, and the low half those that it meets; hulls have their own. */
const groups: Record<Piece['role'], number> = { plain: 0x1_0003, hull: 0x2_0003, halfSpace: 0x1_0001, slab: 0x1_0002 };

/** Keeps Rapier's colliders equal to a list of pieces, changing only what differs so that contacts last. */
export class Colliders {
  readonly #byKey = new Map<string, Fitting>();
  readonly #byHandle = new Map<number, Fitting>();

  constructor(
    private readonly world: rapier.World,
    fittings: readonly Fitting[],
  ) {
    for (const fitting of fittings) this.#note(fitting);
  }

  get fittings(): Fitting[] {
    return [...this.#byKey.values()];
  }

  fittingOf(handle: number): Fitting | undefined {
    return this.#byHandle.get(handle);
  }

  /** Removes the colliders that no piece needs, and adds their bodies to `changed`. */
  prune(pieces: readonly Piece[], changed: Set<number>): void {
    const needed = new Set(pieces.map(({ key }) => key));
    for (const { key, handle, body } of this.#byKey.values()) {
      if (needed.has(key)) continue;
      this.world.removeCollider(this.world.getCollider(handle), true);
      this.#byKey.delete(key);
      this.#byHandle.delete(handle);
      changed.add(body);
    }
  }

  /** Makes or changes the collider of a piece, and says whether it had to. */
  fit(piece: Piece, parent: (body: number) => rapier.RigidBody): boolean {
    const { key, solid, geometry, place } = piece;
    const known = this.#byKey.get(key);
    if (known?.geometry === geometry && known.place === place) return false;
    const collider = known ? this.world.getCollider(known.handle) : this.#create(piece, parent(solid.body));
    if (known && known.geometry !== geometry) collider.setShape(piece.makeShape());
    if (known && known.place !== place) {
      collider.setTranslationWrtParent(rapier.vectorAt(piece.position));
      collider.setRotationWrtParent(rapier.rotationAt(piece.rotation));
    }
    // Rapier's wrapper would otherwise hold a second copy of every mesh and heightfield.
    collider.clearShapeCache();
    this.#note({ key, geometry, place, handle: collider.handle, entity: solid.id, body: solid.body });
    return true;
  }

  /** Gives a piece its body's surface, and its share of the mass. */
  finish({ key, position, rotation }: Piece, { friction, restitution }: Body, lump: Lump | undefined): void {
    const fitting = this.#byKey.get(key);
    if (!fitting) return;
    const collider = this.world.getCollider(fitting.handle);
    collider.setFriction(friction);
    collider.setRestitution(restitution);
    if (!lump) return;
    const back = quat.conjugate(rotation);
    collider.setMassProperties(
      lump.mass,
      rapier.vectorAt(quat.rotate(back, vec3.subtract(lump.center, position))),
      rapier.vectorAt(lump.moments),
      rapier.rotationAt(quat.multiply(back, lump.frame)),
    );
  }

  #create({ solid, role, position, rotation, makeShape }: Piece, parent: rapier.RigidBody): rapier.Collider {
    const description = new rapier.ColliderDesc(makeShape())
      .setTranslation(...position)
      .setRotation(rapier.rotationAt(rotation))
      .setDensity(0)
      .setCollisionGroups(solid.shape.collides ? groups[role] : 0)
      .setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS);
    if (!solid.body) {
      description.setFriction(fixedFriction).setFrictionCombineRule(rapier.CoefficientCombineRule.Min);
      description.setRestitutionCombineRule(rapier.CoefficientCombineRule.Max);
    }
    return this.world.createCollider(description, parent);
  }

  #note(fitting: Fitting): void {
    this.#byKey.set(fitting.key, fitting);
    this.#byHandle.set(fitting.handle, fitting);
  }
}
