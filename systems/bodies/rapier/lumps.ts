import type { Body } from '../../../components/body.ts';
import { quat, vec3 } from '../../../engine/math/index.ts';
import type { Solid } from '../../../queries/solids/solid.ts';
import { type Lump, shapelessLump, weighed } from '../mass.ts';
import * as rapier from './rapier.ts';
import { convexShape } from './shapes.ts';

const mostKept = 1024;

/** Rapier works out a shape's mass only for a body, so it gets a world of its own. */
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

/** Works out the matter of solids. It is a cache, and holds no state of the world. */
export class LumpCache {
  readonly #measured = new Map<string, Lump>();

  /** A solid with a volume, at density 1, in its body's frame. */
  unitLump(solid: Solid): Lump {
    const { position, rotation } = solid.fit;
    const own = this.#ownLump(solid);
    const center = vec3.add(position, quat.rotate(rotation, own.center));
    return { ...own, center, frame: quat.multiply(rotation, own.frame) };
  }

  /** One lump for each of a body's solids that weigh anything, or one alone if it has none. */
  weigh(solids: readonly Solid[], settings: Body): Lump[] {
    if (solids.length === 0) return [shapelessLump(settings)];
    const densities = solids.map(({ shape }) => shape.density ?? settings.density);
    return weighed(
      solids.map((solid) => this.unitLump(solid)),
      densities,
      settings,
    );
  }

  #ownLump({ formKey, shape, fit }: Solid): Lump {
    const key = `${formKey} ${fit.scale}`;
    const lump = this.#measured.get(key) ?? measure(convexShape(shape, fit.scale));
    if (this.#measured.size >= mostKept) this.#measured.clear();
    this.#measured.set(key, lump);
    return lump;
  }
}
