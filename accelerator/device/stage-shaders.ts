// Wraps the stages of the scheme, as the WGSL back end writes them, in compute shaders over a grid's banks.
import { sides } from '../../components/flow/edge-scheme.ts';
import { blockSide, type Plane, type Uniform, uniforms } from '../../components/flow/planes.ts';
import type { Stage } from '../../engine/formulas/stage.ts';
import { fenceDeclaration, stageToWgsl } from '../../engine/formulas/wgsl.ts';
import type { Shader } from '../../gpu/core/device/shader.ts';
import { placeOf } from './banks.ts';

/** The members of the uniform `grid`, each an i32. `zero` is 0, which no driver can know. */
export const gridFields = ['pitch', 'origin', 'planeWords', 'columns', 'rows', 'blocksAcross', 'zero'] as const;

const edgeWorkgroup = 64;

/** A stage at the cell `at`. The buffer `values` has the uniforms, and then each side's `edgeKind`. */
function statementsOf(stage: Stage, side = 0): string {
  return stageToWgsl(
    stage,
    {
      uniform: (name) => `values[${name === 'edgeKind' ? uniforms.length + side : uniforms.indexOf(name as Uniform)}]`,
      read({ plane, columns, rows }) {
        const { bank, slot } = placeOf(plane as Plane);
        return `bank${bank}[at + ${slot} * grid.planeWords + ${rows} * grid.pitch + ${columns}]`;
      },
    },
    'largest',
  );
}

function declarationOf(name: string): string {
  if (name === 'grid') return 'var<uniform> grid: Grid';
  if (name === 'values') return 'var<storage> values: array<f32>';
  if (name === 'blocks') return 'var<storage> blocks: array<u32>';
  return `var<storage, read_write> ${name}: ${name === 'largest' ? 'atomic<u32>' : 'array<f32>'}`;
}

/**
 * `cell` is an expression of `id`. The statements run there if it is a cell or a far face, and its block has a bit of
 * `mask`.
 */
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
    fenceDeclaration('grid.zero'),
    main,
  ].join('\n');
  const bindings = Object.fromEntries(used.map((name, index) => [name, index]));
  return { label: `flow ${label}`, code, entries: { main: { bindings, overrides: [], workgroup } }, resources: {} };
}

/** A shader with a workgroup for each block. */
export function gridShader(label: string, stage: Stage, mask: number): Shader {
  return shaderOf(label, [blockSide, blockSide], 'id', mask, statementsOf(stage));
}

/** A shader with a row of invocations for each of `sides`, whose stages these are. A closed side's kind is under 0. */
export function edgeShader(label: string, stages: readonly Stage[], mask: number): Shader {
  const onSideX = 'vec2i((id.y & 1) * (size.x - 1), id.x)';
  const onSideZ = 'vec2i(id.x, (id.y & 1) * (size.y - 1))';
  const cell = `select(${onSideX}, ${onSideZ}, id.y >= ${sides.indexOf('minZ')})`;
  const statements = [
    `if any(cell == size) || values[${uniforms.length} + id.y] < 0f { return; }`,
    ...stages.map((stage, side) => `if id.y == ${side} {\n${statementsOf(stage, side)}\n}`),
  ];
  return shaderOf(label, [edgeWorkgroup, 1], cell, mask, statements.join('\n'));
}
