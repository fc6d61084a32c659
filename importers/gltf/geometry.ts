import { Accessor, type GLTF } from '@gltf-transform/core';
import type { MorphTarget, Skinning } from '../../components/rig/rig.ts';
import type { Geometry } from '../../components/shape/model.ts';
import { cos, sin } from '../../engine/math/scalar.ts';
import { type Accessors, type Elements, floatsOf } from './accessors.ts';
import type { DracoMesh } from './draco.ts';
import type { Inspector } from './inspector.ts';
import type { Layout } from './textures.ts';

const modes = { points: 0, lines: 1, lineLoop: 2, lineStrip: 3, triangles: 4, strip: 5, fan: 6 } as const;

export const isStroke = ({ mode = modes.triangles }: GLTF.IMeshPrimitive): boolean => mode < modes.triangles;

function triangleList(order: Uint32Array, mode: number): Uint32Array {
  if (mode === modes.triangles) return order.subarray(0, order.length - (order.length % 3));
  const list = new Uint32Array(Math.max(order.length - 2, 0) * 3);
  for (let first = 0; first + 2 < order.length; first++) {
    const flip = first % 2;
    const corners = mode === modes.fan ? [first + 1, first + 2, 0] : [first, first + 1 + flip, first + 2 - flip];
    for (const [at, corner] of corners.entries()) list[first * 3 + at] = order[corner];
  }
  return list;
}

function lineList(order: Uint32Array, mode: number): Uint32Array {
  if (mode === modes.lines) return order.subarray(0, order.length - (order.length % 2));
  const count = mode === modes.lineStrip ? Math.max(order.length - 1, 0) : order.length;
  const step = mode === modes.points ? 0 : 1;
  return new Uint32Array(count * 2).map((_, at) => order[((at >> 1) + (at & 1) * step) % order.length]);
}

function transformed(uvs: Float32Array, { offset, rotation, scale }: NonNullable<Layout['transform']>): Float32Array {
  const [cosine, sine] = [cos(rotation), sin(rotation)];
  const moved = new Float32Array(uvs.length);
  for (let at = 0; at < uvs.length; at += 2) {
    const [u, v] = [uvs[at] * scale[0], uvs[at + 1] * scale[1]];
    moved[at] = offset[0] + cosine * u + sine * v;
    moved[at + 1] = offset[1] - sine * u + cosine * v;
  }
  return moved;
}

/** Reads the vertices of one primitive, as they are stored. */
export class PrimitiveReader {
  readonly count: number;

  constructor(
    private readonly primitive: GLTF.IMeshPrimitive,
    private readonly place: string,
    private readonly accessors: Accessors,
    private readonly inspector: Inspector,
    private readonly unpacked?: DracoMesh,
  ) {
    this.count = this.#attribute('POSITION')?.accessor.count ?? 0;
  }

  /** `undefined` if it has nothing to draw. The indices of a stroke are the ends of its lines. */
  geometry(layouts: readonly Layout[]): Geometry | undefined {
    const indices = this.count > 0 ? this.#indices() : [];
    if (!(indices instanceof Uint32Array) || indices.length === 0) return undefined;
    const [uvs, ...moreUvs] = (layouts.length ? layouts : [undefined]).map((layout, at) =>
      at === 0
        ? this.#coordinates(layout)
        : this.inspector.attempt('they are read as 0', () => this.#coordinates(layout)),
    );
    const normals = this.#floats('NORMAL', 3);
    return {
      indices,
      positions: this.#floats('POSITION', 3) as Float32Array,
      normals,
      tangents: normals && this.#floats('TANGENT', 4),
      colors: this.#floats('COLOR_0', 4),
      uvs,
      moreUvs: moreUvs.length ? moreUvs.map((more) => more ?? new Float32Array(this.count * 2)) : undefined,
    };
  }

  targets(): MorphTarget[] {
    return (this.primitive.targets ?? []).map((target) => {
      for (const name of Object.keys(target))
        if (/^(TEXCOORD|COLOR)_/.test(name)) this.inspector.warnings.add(`morph targets of ${name} are not read`);
      const offsets = (name: string): Float32Array | undefined => {
        const values =
          target[name] === undefined
            ? undefined
            : this.accessors.floats(target[name], 'VEC3', `a morph target of ${this.place}`);
        if (values) this.#checkCount(values.length / 3, `a morph target's ${name}`);
        return values;
      };
      return { positions: offsets('POSITION'), normals: offsets('NORMAL'), tangents: offsets('TANGENT') };
    });
  }

  /** `undefined` if its vertices have no joints. */
  skinning(skin: number, jointCount: number): Skinning | undefined {
    let sets = 0;
    while (this.#attribute(`JOINTS_${sets}`)) sets++;
    if (sets === 0) return undefined;
    const influences = 4 * sets;
    const [joints, weights] = [new Uint16Array(this.count * influences), new Float32Array(this.count * influences)];
    for (let set = 0; set < sets; set++) {
      const [named, given] = [this.#floats(`JOINTS_${set}`, 4) as Float32Array, this.#floats(`WEIGHTS_${set}`, 4)];
      if (!given) throw new Error(`${this.place} has JOINTS_${set} but no WEIGHTS_${set}`);
      for (let from = 0; from < given.length; from++) {
        if (given[from] === 0) continue;
        if (given[from] < 0) throw new Error(`${this.place} has a negative weight`);
        if (!(named[from] >= 0 && named[from] < jointCount))
          throw new Error(`${this.place} uses joint ${named[from]}, and its skin has ${jointCount}`);
        const to = (from >> 2) * influences + set * 4 + (from & 3);
        joints[to] = named[from];
        weights[to] = given[from];
      }
    }
    for (let first = 0; first < weights.length; first += influences) {
      let total = 0;
      for (let at = first; at < first + influences; at++) total += weights[at];
      if (total === 0) weights[first] = 1;
      else for (let at = first; at < first + influences; at++) weights[at] /= total;
    }
    return { skin, influences, joints, weights };
  }

  #attribute(name: string): Elements | undefined {
    const index = this.primitive.attributes?.[name];
    return this.unpacked?.get(name) ?? (index === undefined ? undefined : this.accessors.elements(index));
  }

  #checkCount(count: number, what: string): void {
    if (count !== this.count) throw new Error(`${this.place} has ${this.count} positions but ${count} of ${what}`);
  }

  #floats(name: string, size: number): Float32Array | undefined {
    const elements = this.#attribute(name);
    if (!elements) return undefined;
    const { count, type } = elements.accessor;
    this.#checkCount(count, name);
    if (Accessor.getElementSize(type) !== size && !(name === 'COLOR_0' && type === 'VEC3'))
      this.inspector.refuse(
        `the ${name} of ${this.place} is of type ${type}, and must be VEC${size}`,
        'it is cut or padded',
      );
    return floatsOf(elements, size);
  }

  /** With no layout, those of the first set: an entity's own texture may need them. */
  #coordinates(layout: Layout | undefined): Float32Array | undefined {
    const name = `TEXCOORD_${layout?.set ?? 0}`;
    const uvs = this.#floats(name, 2);
    if (layout && !uvs)
      this.inspector.warnings.add(
        `${this.place} lacks the ${name} that its material uses, so a texture shows one texel`,
      );
    return uvs && layout?.transform ? transformed(uvs, layout.transform) : uvs;
  }

  #indices(): Uint32Array {
    const { primitive, place, inspector, count } = this;
    const { indices, mode = modes.triangles } = primitive;
    const given =
      this.unpacked?.get('indices') ?? (indices === undefined ? undefined : this.accessors.elements(indices));
    if (given && (given.accessor.type !== 'SCALAR' || ![5121, 5123, 5125].includes(given.accessor.componentType)))
      inspector.refuse(`the indices of ${place} are not unsigned integers`, 'they are rounded');
    const order = given ? new Uint32Array(given.array) : new Uint32Array(count).map((_, index) => index);
    for (let at = 0; at < order.length; at++)
      if (order[at] >= count) throw new Error(`${place} has ${count} vertices but uses number ${order[at]}`);
    if (!Object.values(modes).includes(mode))
      inspector.refuse(`${place} has the mode ${mode}, which glTF does not have`, 'it is read as a strip');
    if (mode === modes.triangles && order.length % 3 !== 0)
      inspector.refuse(`${place} has ${order.length} corners, which are not whole triangles`, 'the last are left out');
    // Draco turns a strip into a list.
    return isStroke(primitive) ? lineList(order, mode) : triangleList(order, this.unpacked ? modes.triangles : mode);
  }
}
