import type { Body } from '../../components/body.ts';
import type { Pose } from '../../components/transform.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import type { Solid } from '../../queries/solids/solid.ts';
import { type Lump, shapelessLump, weighed } from './mass.ts';
import { type Piece, piecesOf } from './pieces.ts';
import * as rapier from './rapier.ts';

const mostRemembered = 1024;

/** A shape's mass properties at density 1. Rapier works them out only for a body, so it gets a world of its own. */
function measure(shape: rapier.Shape): Lump {
  const world = new rapier.World({ x: 0, y: 0, z: 0 });
  try {
    const native = world.createRigidBody(rapier.RigidBodyDesc.dynamic());
    world.createCollider(new rapier.ColliderDesc(shape), native);
    native.recomputeMassPropertiesFromColliders();
    return {
      mass: native.mass(),
      center: rapier.fromVector(native.localCom()),
      moments: rapier.fromVector(native.principalInertia()),
      frame: rapier.fromRotation(native.principalInertiaLocalFrame()),
    };
  } finally {
    world.free();
  }
}

/** Works out the colliders and the mass of solids, and remembers them. It holds no state of the world. */
export class Workshop {
  readonly #pieces = new WeakMap<Pose, { dynamic: boolean; pieces: readonly Piece[] }>();
  readonly #measures = new Map<string, Lump>();

  pieces(solids: readonly Solid[], dynamic: boolean): Piece[] {
    return solids.flatMap((solid) => {
      let known = this.#pieces.get(solid.fit);
      if (known?.dynamic !== dynamic) {
        known = { dynamic, pieces: piecesOf(solid, dynamic) };
        this.#pieces.set(solid.fit, known);
      }
      return known.pieces;
    });
  }

  /** One lump for each piece of a dynamic body, or one alone if it has none. */
  lumps(pieces: readonly Piece[], settings: Body): Lump[] {
    if (pieces.length === 0) return [shapelessLump(settings)];
    return weighed(
      pieces.map((piece) => this.#lumpOf(piece)),
      settings,
    );
  }

  #lumpOf({ geometry, position, rotation, makeShape }: Piece): Lump {
    let own = this.#measures.get(geometry);
    if (!own) {
      if (this.#measures.size >= mostRemembered) this.#measures.clear();
      own = measure(makeShape());
      this.#measures.set(geometry, own);
    }
    const center = vec3.add(position, quat.rotate(rotation, own.center));
    return { ...own, center, frame: quat.multiply(rotation, own.frame) };
  }
}
