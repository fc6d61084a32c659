// Writes the scheme's formulas as WGSL. ../../components/flow/program.ts is their one description.
import { sides } from '../../components/flow/edge-scheme.ts';
import { blockSide, type Plane, type Uniform, uniforms } from '../../components/flow/planes.ts';
import type { Formula, Operation, Stage } from '../../engine/formulas/formula.ts';
import type { Shader } from '../../gpu/device/shader.ts';
import { placeOf } from './banks.ts';

/** The members of the uniform `grid`, each an i32. `zero` is 0, which no driver can know. */
export const gridFields = ['pitch', 'origin', 'planeWords', 'columns', 'rows', 'blocksAcross', 'zero'] as const;

const edgeWorkgroup = 64;

type Inner = Exclude<Operation, 'constant' | 'uniform' | 'read'>;

const expressions: Record<Inner, (inputs: string[], details: Formula['details']) => string> = {
  add: ([a, b]) => `fence(${a} + ${b})`,
  subtract: ([a, b]) => `fence(${a} - ${b})`,
  multiply: ([a, b]) => `fence(${a} * ${b})`,
  min: ([a, b]) => `min(${a}, ${b})`,
  max: ([a, b]) => `max(${a}, ${b})`,
  abs: ([a]) => `abs(${a})`,
  greater: ([a, b]) => `${a} > ${b}`,
  select: ([condition, yes, no]) => `select(${no}, ${yes}, ${condition})`,
  keep: ([condition, value]) => `select(0f, ${value}, ${condition})`,
  guess: ([a], [shift, factor, bias]) =>
    `bitcast<f32>(${bias}u + ${Number(factor) >>> 0}u * (bitcast<u32>(${a}) >> ${shift}u))`,
};

function addressOf({ details: [plane, columns, rows] }: Formula): string {
  const { bank, slot } = placeOf(plane as Plane);
  return `bank${bank}[at + ${slot} * grid.planeWords + ${rows} * grid.pitch + ${columns}]`;
}

/** A stage at the cell `at`, with each distinct formula once. `values` has the uniforms, and then each side's `edgeKind`. */
function statementsOf({ writes, largest }: Stage, side = 0): string {
  const names = new Map<string, string>();
  const known = new Map<Formula, string>();
  const expressionOf = (lane: Formula): string => {
    const { operation, inputs, details } = lane;
    if (operation === 'constant') return `${Number(details[0]).toExponential()}f`;
    if (operation === 'read') return addressOf(lane);
    if (operation !== 'uniform') return expressions[operation](inputs.map(nameOf), details);
    return `values[${details[0] === 'edgeKind' ? uniforms.length + side : uniforms.indexOf(details[0] as Uniform)}]`;
  };
  const nameOf = (lane: Formula): string => {
    const expression = known.get(lane) ?? expressionOf(lane);
    known.set(lane, expression);
    if (!names.has(expression)) names.set(expression, `term${names.size}`);
    return names.get(expression) as string;
  };
  const stores = writes.map(({ target, value }) => `${addressOf(target)} = ${nameOf(value)};`);
  // As integers, floats of 0 or more keep their order, and a NaN is larger than any of them.
  const bits = largest && `bitcast<u32>(${nameOf(largest)})`;
  if (bits) stores.push(`if ${bits} > atomicLoad(&largest) { atomicMax(&largest, ${bits}); }`);
  return [...Array.from(names, ([expression, name]) => `let ${name} = ${expression};`), ...stores].join('\n');
}

/** Drivers fuse and reorder float arithmetic, but not across an integer operation. */
const fence = 'fn fence(value: f32) -> f32 { return bitcast<f32>(bitcast<i32>(value) | grid.zero); }';

function declarationOf(name: string): string {
  if (name === 'grid') return 'var<uniform> grid: Grid';
  if (name === 'values') return 'var<storage> values: array<f32>';
  if (name === 'blocks') return 'var<storage> blocks: array<u32>';
  return `var<storage, read_write> ${name}: ${name === 'largest' ? 'atomic<u32>' : 'array<f32>'}`;
}

/** `cell` is an expression of `id`. The statements run there if it is a cell or a far face, and its block has a bit of `mask`. */
function shaderOf(label: string, workgroup: number[], cell: string, mask: number, statements: string): Shader {
  const main = `@compute @workgroup_size(${workgroup})
fn main(@builtin(global_invocation_id) invocation: vec3u) {
let id = vec2i(invocation.xy);
let size = vec2i(grid.columns, grid.rows);
let cell = ${cell};
if any(cell > size) { return; }
if (blocks[cell.y / ${blockSide} * grid.blocksAcross + cell.x / ${blockSide}] & ${mask}u) == 0u { return; }
let at = grid.origin + cell.y * grid.pitch + cell.x;
${statements}
}`;
  const used = [...new Set(main.match(/\b(grid|values|blocks|largest|bank\d)\b/g))];
  const code = [
    `struct Grid { ${gridFields.map((name) => `${name}: i32`).join(', ')} }`,
    ...used.map((name, index) => `@group(0) @binding(${index}) ${declarationOf(name)};`),
    fence,
    main,
  ].join('\n');
  const bindings = Object.fromEntries(used.map((name, index) => [name, index]));
  return { label: `flow ${label}`, code, entries: { main: { bindings, workgroup } }, structs: {} };
}

/** A workgroup for each block. */
export function gridShader(label: string, stage: Stage, mask: number): Shader {
  return shaderOf(label, [blockSide, blockSide], 'id', mask, statementsOf(stage));
}

/** A row of invocations for each of `sides`, whose stages these are. A closed side's kind is under 0. */
export function edgeShader(label: string, stages: readonly Stage[], mask: number): Shader {
  const cell = `select(vec2i((id.y & 1) * (size.x - 1), id.x), vec2i(id.x, (id.y & 1) * (size.y - 1)), id.y >= ${sides.indexOf('minZ')})`;
  const statements = [
    `if any(cell == size) || values[${uniforms.length} + id.y] < 0f { return; }`,
    ...stages.map((stage, side) => `if id.y == ${side} {\n${statementsOf(stage, side)}\n}`),
  ];
  return shaderOf(label, [edgeWorkgroup, 1], cell, mask, statements.join('\n'));
}
