import type { Body } from '../../../components/body.ts';
import { spreadAxes } from '../../../engine/geometry/polyhedron.ts';
import { principalAxes } from '../../../engine/geometry/principal-axes.ts';
import { quat, vec3 } from '../../../engine/math/index.ts';
import { PiecesForm } from '../../../queries/breakable/pieces-form.ts';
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

function lumpOfPieces({ bulk, pieces }: PiecesForm, scale: vec3.ReadonlyVec3): Lump {
  const stretch = vec3.divide(scale, pieces.scale);
  const swell = Math.abs(stretch[0] * stretch[1] * stretch[2]);
  const spread = spreadAxes.map(([i, j], at) => bulk.spread[at] * stretch[i] * stretch[j] * swell);
  const {
    values: [x, y, z],
    frame,
  } = principalAxes(spread);
  const center = vec3.multiply(vec3.subtract(bulk.center, pieces.origin), stretch);
  return { mass: bulk.volume * swell, center, moments: [y + z, z + x, x + y], frame };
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

  #ownLump({ formKey, form, shape, fit }: Solid): Lump {
    if (form instanceof PiecesForm) return lumpOfPieces(form, fit.scale);
    const key = `${formKey} ${fit.scale}`;
    const lump = this.#measured.get(key) ?? measure(convexShape(shape, fit.scale));
    if (this.#measured.size >= mostKept) this.#measured.clear();
    this.#measured.set(key, lump);
    return lump;
  }
}
