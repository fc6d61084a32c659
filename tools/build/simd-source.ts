/** A formula as components/flow/lanes.ts makes it. */
interface Formula {
  readonly operation: string;
  readonly inputs: readonly Formula[];
  readonly details: readonly (string | number)[];
}

interface Stage {
  readonly writes: readonly { readonly target: Formula; readonly value: Formula }[];
  readonly largest?: Formula;
  readonly narrow?: boolean;
}

export interface Program {
  readonly planes: readonly string[];
  readonly uniforms: readonly string[];
  readonly blockSide: number;
  readonly tileSide: number;
  readonly stages: Readonly<Record<string, Stage>>;
}

// `pmin` and `pmax` are one instruction on x86, where `min` and `max` are eight. They differ only on NaN and −0.
const expressions: Record<string, (inputs: string[], details: Formula['details']) => string> = {
  add: ([a, b]) => `f32x4.add(${a}, ${b})`,
  subtract: ([a, b]) => `f32x4.sub(${a}, ${b})`,
  multiply: ([a, b]) => `f32x4.mul(${a}, ${b})`,
  min: ([a, b]) => `f32x4.pmin(${a}, ${b})`,
  max: ([a, b]) => `f32x4.pmax(${a}, ${b})`,
  abs: ([a, magnitude]) => `v128.and(${a}, ${magnitude})`,
  greater: ([a, b]) => `f32x4.gt(${a}, ${b})`,
  select: ([condition, yes, no]) => `v128.bitselect(${yes}, ${no}, ${condition})`,
  keep: ([condition, value]) => `v128.and(${value}, ${condition})`,
  guess([a, factors, bias], [shift, factor]) {
    const bits = shift ? `i32x4.shr_u(${a}, ${shift})` : a;
    if (factor === -1) return `i32x4.sub(${bias}, ${bits})`;
    return `i32x4.add(${bias}, ${factor === 1 ? bits : `i32x4.mul(${factors}, ${bits})`})`;
  },
};

/** The statements of one stage: each distinct formula once, and before the loop if it is the same at every cell. */
class Body {
  readonly before: string[] = [];
  readonly inside: string[] = [];
  readonly #names = new Map<string, string>();
  readonly #known = new Map<Formula, string>();
  readonly #varying = new Set<string>();

  constructor(
    private readonly program: Program,
    private readonly stage: Stage,
  ) {}

  /** The arguments of a load or a store that say where. Rows begin 8 bytes early, since offsets cannot be negative. */
  address({ details: [plane, columns, rows] }: Formula): [string, number] {
    const row = this.#name(`${this.program.planes.indexOf(plane as string)} * planeBytes + ${rows} * pitch`, false);
    return [`at + ${row}`, 8 + 4 * Number(columns)];
  }

  value(formula: Formula): string {
    const name = this.#known.get(formula) ?? this.#emit(formula);
    this.#known.set(formula, name);
    return name;
  }

  #emit(formula: Formula): string {
    const { operation, details } = formula;
    if (operation === 'constant') return this.#name(`f32x4.splat(<f32>${Number(details[0]).toExponential()})`, false);
    if (operation === 'uniform')
      return this.#name(`v128.load32_splat(${4 * this.program.uniforms.indexOf(details[0] as string)})`, false);
    if (operation === 'read') {
      const written = this.stage.writes.find(({ target }) => target.details[0] === details[0]);
      if (written && `${written.target.details}` !== `${details}`)
        throw new Error(`a stage reads ${details[0]} at another cell than the one that it writes`);
      return this.#name(
        `v128.${this.stage.narrow ? 'load32_splat' : 'load'}(${this.address(formula).join(', ')})`,
        true,
      );
    }
    const inputs = formula.inputs.map((input) => this.value(input));
    const integers = { abs: [0x7fffffff], guess: details.slice(1) }[operation] ?? [];
    inputs.push(...integers.map((integer) => this.#name(`i32x4.splat(${integer})`, false)));
    const varies = inputs.some((input) => this.#varying.has(input));
    return this.#name(expressions[operation](inputs, details), varies);
  }

  #name(expression: string, varies: boolean): string {
    const known = this.#names.get(expression);
    if (known) return known;
    const name = `term${this.#names.size}`;
    this.#names.set(expression, name);
    if (varies) this.#varying.add(name);
    (varies ? this.inside : this.before).push(`const ${name} = ${expression};`);
    return name;
  }
}

/**
 * A stage as a function over a list of rectangles, each four words: the address of its first cell in the first plane,
 * its width in bytes, its rows, and where to put the `largest` of its first block.
 */
function stageSource(program: Program, name: string, stage: Stage): string {
  const body = new Body(program, stage);
  const stores = stage.writes.map(({ target, value }) => {
    const [[pointer, offset], stored] = [body.address(target), body.value(value)];
    return stage.narrow
      ? `v128.store32_lane(${pointer}, ${stored}, 0, ${offset});`
      : `v128.store(${pointer}, ${stored}, ${offset});`;
  });
  // As integers, floats of 0 or more keep their order, and a NaN is larger than any of them.
  if (stage.largest) stores.push(`largest = i32x4.max_u(largest, ${body.value(stage.largest)});`);
  const cells = (first: string, width: string): string => `
    for (let row = ${first}, left = rows; left > 0; left--, row += pitch)
      for (let at = row, end = row + ${width}; at < end; at += ${stage.narrow ? 4 : 16}) {
        ${[...body.inside, ...stores].join('\n')}
      }`;
  const blocks = `
    for (let block = first, result = load<i32>(list, 12); block < first + width; block += ${4 * program.blockSide}, result += 4) {
      let largest = i32x4.splat(0);
      ${cells('block', `${4 * program.blockSide}`)}
      largest = i32x4.max_u(largest, i32x4.shuffle(largest, largest, 2, 3, 0, 1));
      v128.store32_lane(result, i32x4.max_u(largest, i32x4.shuffle(largest, largest, 1, 0, 3, 2)), 0);
    }`;
  return `
export function ${name}(list: i32, count: i32, pitch: i32, planeBytes: i32): void {
  ${body.before.join('\n')}
  for (; count > 0; count--, list += 16) {
    const first = load<i32>(list) - 8, width = load<i32>(list, 4), rows = load<i32>(list, 8);
    ${stage.largest ? blocks : cells('first', 'width')}
  }
}`;
}

/** Copies a tile between two pitches. The result has bit 0 set if that changed anything, and bit 1 if not all is 0. */
const copySource = ({ tileSide }: Program): string => `
export function copyTile(from: i32, fromPitch: i32, to: i32, toPitch: i32): i32 {
  let changed = i32x4.splat(0), held = i32x4.splat(0);
  for (let row = 0; row < ${tileSide}; row++, from += fromPitch, to += toPitch)
    for (let offset = 0; offset < ${4 * tileSide}; offset += 16) {
      const values = v128.load(from + offset);
      changed = v128.or(changed, v128.xor(values, v128.load(to + offset)));
      held = v128.or(held, values);
      v128.store(to + offset, values);
    }
  return i32(v128.any_true(changed)) | (i32(v128.any_true(held)) << 1);
}`;

/** AssemblyScript for a program. Its uniforms are the first words of memory. */
export function simdSource(program: Program): string {
  const stages = Object.entries(program.stages).map(([name, stage]) => stageSource(program, name, stage));
  return [...stages, copySource(program)].join('\n');
}
