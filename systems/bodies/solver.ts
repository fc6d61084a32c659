import { type Body, body, bodyOf } from '../../components/body.ts';
import { transform, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { everywhere } from '../../engine/geometry/dynamic-tree.ts';
import { parentIn } from '../../engine/storage/identity.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { type Solids, solidsOf } from '../../queries/solids/solids.ts';
import { pairKey } from '../keys.ts';
import { Colliders, type Fitting } from './colliders.ts';
import { contactEvents } from './contacts.ts';
import { Link, mirrorLayout } from './link.ts';
import * as rapier from './rapier.ts';
import type { Workshop } from './workshop.ts';

/** The state of the bodies as their last step left it. Edits made since then are in the entities alone. */
export interface SavedSolver {
  /** Rapier's own snapshot. */
  readonly bytes: Uint8Array;
  /** A `Ledger` as JSON: one block of bytes is cheap for keyframes to share and to count. */
  readonly ledger: Uint8Array;
  /** The bodies in rising order, and each one's mirror. */
  readonly ids: Uint32Array;
  readonly mirrors: Float64Array;
}

function groupedByBody(solids: readonly Solid[]): Map<number, Solid[]> {
  const groups = new Map<number, Solid[]>();
  for (const solid of solids) if (!groups.get(solid.body)?.push(solid)) groups.set(solid.body, [solid]);
  return groups;
}

/** What ties entities to Rapier's handles. */
interface Ledger {
  readonly ground: number;
  readonly handles: readonly number[];
  readonly fittings: readonly Fitting[];
}

/** A live world of Rapier's, kept equal to the entities. */
export class Solver {
  readonly #world: rapier.World;
  readonly #queue = new rapier.EventQueue(true);
  /** Holds every fixed solid: a collider with no body does not come back whole from a snapshot. */
  readonly #ground: rapier.RigidBody;
  readonly #colliders: Colliders;
  /** In rising order of id. */
  #links = new Map<number, Link>();
  #ledger: Uint8Array | undefined;
  #layoutRevision = -1;
  readonly #pose = new Float64Array(7);

  constructor(
    private readonly context: Context<Component>,
    private readonly workshop: Workshop,
    saved: SavedSolver | undefined,
  ) {
    const gravity = rapier.vectorAt(context.gravity);
    const world = saved ? rapier.restoreWorld(saved.bytes) : new rapier.World(gravity);
    const ledger: Ledger | undefined = saved && JSON.parse(new TextDecoder().decode(saved.ledger));
    world.timestep = context.dt;
    this.#world = world;
    this.#ledger = saved?.ledger;
    this.#ground = ledger ? world.getRigidBody(ledger.ground) : world.createRigidBody(rapier.RigidBodyDesc.fixed());
    this.#colliders = new Colliders(world, ledger?.fittings ?? []);
    if (!saved || !ledger) return;
    const { length } = mirrorLayout;
    for (const [index, id] of saved.ids.entries()) {
      const mirror = saved.mirrors.slice(index * length, (index + 1) * length);
      this.#links.set(id, new Link(id, world.getRigidBody(ledger.handles[index]), mirror));
    }
  }

  /** Says whether it did anything: while every body sleeps and nothing is edited, there is no step to take. */
  step(): boolean {
    const dropped = this.#enlist();
    const isAwake = this.#push();
    const refitted = this.#refit(solidsOf(this.context), dropped.length > 0);
    for (const { native } of dropped) this.#world.removeRigidBody(native);
    if (!isAwake && !refitted && dropped.length === 0) return false;
    const world = this.#world;
    world.step(this.#queue);
    const { context } = this;
    for (const event of contactEvents(world, this.#queue, this.#colliders, this.#links, (a, b) =>
      pairKey(context, 'contact', a, b),
    ))
      context.emit(event);
    this.#pull();
    return true;
  }

  mirrors(): Pick<SavedSolver, 'ids' | 'mirrors'> {
    const mirrors = new Float64Array(this.#links.size * mirrorLayout.length);
    for (const [index, { mirror }] of [...this.#links.values()].entries()) mirrors.set(mirror, index * mirror.length);
    return { ids: Uint32Array.from(this.#links.keys()), mirrors };
  }

  save(): SavedSolver {
    if (!this.#ledger) {
      const handles = Array.from(this.#links.values(), ({ native }) => native.handle);
      const ledger: Ledger = { ground: this.#ground.handle, handles, fittings: this.#colliders.fittings };
      this.#ledger = new TextEncoder().encode(JSON.stringify(ledger));
    }
    return { bytes: this.#world.takeSnapshot(), ledger: this.#ledger, ...this.mirrors() };
  }

  free(): void {
    this.#queue.free();
    this.#world.free();
  }

  /** Links each body that is not part of another, and gives the links that are no longer needed. */
  #enlist(): Link[] {
    const { context } = this;
    const { ids, rows } = context.peek(body).members();
    const identities = context.peek('identity');
    const roots = ids.filter((id, index) => !parentIn(identities, rows[index]) || bodyOf(context, id) === id);
    const before = this.#links;
    let next = 0;
    for (const id of before.keys()) if (id === roots[next]) next++;
    if (next === roots.length && next === before.size) return [];
    // A mirror of NaN differs from any entity, so the first push sets everything.
    const create = (id: number): Link =>
      new Link(
        id,
        this.#world.createRigidBody(rapier.RigidBodyDesc.dynamic()),
        new Float64Array(mirrorLayout.length).fill(Number.NaN),
      );
    this.#links = new Map(Array.from(roots, (id) => [id, before.get(id) ?? create(id)]));
    this.#ledger = undefined;
    return [...before.values()].filter(({ id }) => !this.#links.has(id));
  }

  /** Passes edits on to Rapier, and says whether any body is awake. */
  #push(): boolean {
    const { context } = this;
    const { numbers, stride, rowOf } = context.peek(body);
    const identities = context.peek('identity');
    let places = context.peek(transform);
    let isAwake = false;
    for (const link of this.#links.values()) {
      const row = rowOf(link.id);
      if (places.rowOf(link.id) < 0) {
        context.set(link.id, { transform: {} });
        places = context.peek(transform);
      }
      if (parentIn(identities, row)) link.push(numbers, row * stride, this.#worldPose(link.id), 0);
      else link.push(numbers, row * stride, places.numbers, row * places.stride);
      isAwake ||= link.isAwake;
    }
    return isAwake;
  }

  /** Brings colliders and masses up to date, and says whether any collider changed. */
  #refit(solids: Solids, dropped: boolean): boolean {
    const changed = new Set<number>();
    for (const link of this.#links.values()) if (link.unfinished) changed.add(link.id);
    if (solids.layoutRevision === this.#layoutRevision && changed.size === 0 && !dropped) return false;
    this.#layoutRevision = solids.layoutRevision;
    const offered = [...groupedByBody(solids.within(everywhere))].flatMap(([id, parts]) =>
      this.workshop.pieces(parts, this.#links.get(id)?.isDynamic ?? false),
    );
    const hasHulls = offered.some(({ role }) => role === 'hull');
    const pieces = offered.filter(({ role }) => hasHulls || role !== 'slab');
    this.#colliders.prune(pieces, changed);
    const parent = (id: number): rapier.RigidBody => this.#links.get(id)?.native ?? this.#ground;
    for (const piece of pieces) if (this.#colliders.fit(piece, parent)) changed.add(piece.solid.body);
    for (const link of this.#links.values()) if (changed.has(link.id)) this.#finish(link, solids);
    if (changed.size > 0) this.#ledger = undefined;
    return changed.size > 0;
  }

  #finish(link: Link, solids: Solids): void {
    const { id, native, isDynamic } = link;
    const settings = this.context.view(id, body) as Body;
    const pieces = this.workshop.pieces(solids.byBody.get(id) ?? [], isDynamic);
    const lumps = isDynamic ? this.workshop.lumps(pieces, settings) : [];
    for (const [index, piece] of pieces.entries()) this.#colliders.finish(piece, settings, lumps[index]);
    const { mass = 0, center = [0, 0, 0], moments = [0, 0, 0] } = lumps[pieces.length] ?? {};
    const upright = rapier.rotationAt([0, 0, 0, 1]);
    native.setAdditionalMassProperties(mass, rapier.vectorAt(center), rapier.vectorAt(moments), upright, false);
    native.recomputeMassPropertiesFromColliders();
    native.setLinearDamping(settings.linearDamping);
    native.setAngularDamping(settings.angularDamping);
    if (!link.unfinished) native.wakeUp();
    link.unfinished = false;
  }

  #pull(): void {
    const { context } = this;
    const { ids, rows, numbers, stride } = context.columns(body);
    const places = context.columns(transform);
    const scratch = { x: 0, y: 0, z: 0, w: 1 };
    const identities = context.peek('identity');
    for (let index = 0; index < ids.length; index++) {
      const link = this.#links.get(ids[index]);
      if (!link?.pull(scratch)) continue;
      const row = rows[index];
      const parent = parentIn(identities, row) ? worldPose(context, parentIn(identities, row) as number) : undefined;
      link.write(numbers, row * stride, places.numbers, row * places.stride, parent);
      // The way through the parent's frame and back rounds, and that must not look like an edit.
      if (parent) link.mirror.set(this.#worldPose(link.id), mirrorLayout.position);
    }
  }

  #worldPose(id: number): Float64Array {
    const { position, rotation } = worldPose(this.context, id);
    this.#pose.set([...position, ...rotation]);
    return this.#pose;
  }
}
