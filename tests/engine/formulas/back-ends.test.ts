import seedrandom from 'seedrandom';
import { afterAll, expect, test, vi } from 'vitest';
import { roughReciprocal, roughRoot } from '../../../engine/formulas/approximations.ts';
import {
  abs,
  constant,
  flush,
  keep,
  max,
  min,
  rarely,
  read,
  select,
  uniform,
} from '../../../engine/formulas/formula.ts';
import { createEvaluator } from '../../../engine/formulas/javascript.ts';
import { stage } from '../../../engine/formulas/stage.ts';
import { flatten } from '../../../engine/formulas/terms.ts';
import { stageToWasm } from '../../../engine/formulas/wasm.ts';
import { encodeModule } from '../../../engine/formulas/wasm-encoding.ts';
import { fenceDeclaration, formulasToWgsl, stageToWgsl } from '../../../engine/formulas/wgsl.ts';
import { keepWith, openDawn } from '../../../tools/node/dawn.ts';

const gpu = await openDawn();
const device = await (await gpu.requestAdapter()).requestDevice();
keepWith(device, gpu);
afterAll(() => device.destroy());

const random = seedrandom.alea('formulas');
const pick = (items) => items[Math.floor(random() * items.length)];

// Each plane is 8 × 8 cells with one more all round. The memory starts with the uniforms, and then has some room.
const [side, rowWords, planeWords, firstPlane] = [8, 10, 100, 16];
const outputs = Array.from({ length: 24 }, (_, index) => `out${index}`);
const layout = {
  uniforms: ['u', 'v'],
  planes: ['a', 'b', ...outputs],
  rowWords,
  planeWords,
  reach: 1,
  blockSide: side,
};
const origin = firstPlane + rowWords + 1;
const offsetOf = ({ plane, columns, rows }) => layout.planes.indexOf(plane) * planeWords + rows * rowWords + columns;
const cells = Array.from(
  { length: side * side },
  (_, cell) => origin + Math.floor(cell / side) * rowWords + (cell % side),
);
const start = Float32Array.from({ length: firstPlane + layout.planes.length * planeWords }, () => 4 * random() - 2);

/** The float whose bits are a function of another's, in exact integers. */
function onBits(value, change) {
  const view = new DataView(new ArrayBuffer(4));
  view.setFloat32(0, value);
  view.setUint32(0, Number(change(BigInt(view.getUint32(0)))));
  return view.getFloat32(0);
}

/** A random formula, beside the same arithmetic as a plain function of a cell and of how each result is rounded. */
function randomPair(depth) {
  if (depth === 0) {
    const [value, name] = [Math.fround(4 * random() - 2), pick(layout.uniforms)];
    const address = { plane: pick(['a', 'b']), columns: pick([-1, 0, 1]), rows: pick([-1, 0, 1]) };
    const cell = [read(address.plane, address.columns, address.rows), (at) => start[at + offsetOf(address)]];
    return pick([
      cell,
      cell,
      [constant(value), () => value],
      [uniform(name), () => start[layout.uniforms.indexOf(name)]],
    ]);
  }
  const [[a, x], [b, y], [c, z]] = [randomPair(depth - 1), randomPair(depth - 1), randomPair(0)];
  const positive = (...at) => at[1](Math.abs(x(...at)) + 0.5);
  return pick([
    [a.plus(b), (at, round) => round(x(at, round) + y(at, round))],
    [a.minus(b), (at, round) => round(x(at, round) - y(at, round))],
    [a.times(b), (at, round) => round(x(at, round) * y(at, round))],
    [a.times(b).plus(c), (at, round) => round(round(x(at, round) * y(at, round)) + z(at))],
    [min(a, b), (...at) => Math.min(x(...at), y(...at))],
    [max(a, b), (...at) => Math.max(x(...at), y(...at))],
    [select(a.exceeds(c), b, a), (...at) => (x(...at) > z(...at) ? y(...at) : x(...at))],
    [rarely(a.exceeds(1.5), b, c), (...at) => (x(...at) > 1.5 ? y(...at) : z(...at))],
    [keep(a.exceeds(c), b), (...at) => (x(...at) > z(...at) ? y(...at) : 0)],
    [roughRoot(abs(a).plus(0.5)), (...at) => onBits(positive(...at), (bits) => bits / 2n + 0x1fc00000n)],
    [roughReciprocal(abs(a).plus(0.5)), (...at) => onBits(positive(...at), (bits) => 0x7ef311c7n - bits)],
  ]);
}

const pairs = outputs.map(() => randomPair(4));
const formulas = pairs.map(([formula]) => flush(formula));
const trial = { ...stage(...outputs.map((plane, index) => [read(plane), formulas[index]])), largest: abs(formulas[0]) };

/** Every output at every cell. */
const oracle = (round) =>
  cells.map((at) => pairs.map(([, plain]) => plain(at, round)).map((value) => (Math.abs(value) > 1e-12 ? value : 0)));
const expected = oracle(Math.fround);
const largest = Math.max(...expected.map(([first]) => Math.abs(first)));
const outputsIn = (memory) =>
  cells.map((at) => outputs.map((plane) => memory[at + offsetOf({ plane, columns: 0, rows: 0 })]));

/** Where the stage's `largest` goes, and the rectangle that it runs over. */
const [largestAt, rectangleAt] = [2, 4];

function runWasm(given) {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const module = new WebAssembly.Module(encodeModule({ run: stageToWasm(given, layout) }));
  const floats = new Float32Array(memory.buffer);
  floats.set(start);
  new Int32Array(memory.buffer).set([4 * origin, 4 * side, side, 4 * largestAt], rectangleAt);
  new WebAssembly.Instance(module, { env: { memory } }).exports.run(4 * rectangleAt, 1);
  return floats;
}

const wgslInputs = {
  uniform: (name) => `memory[${layout.uniforms.indexOf(name)}]`,
  read: (address) => `memory[at + ${offsetOf(address)}]`,
};

/** Gives the memory after some statements have run at every cell, with `largest` in its last word. */
async function runWgsl(statements) {
  const code = `@group(0) @binding(0) var<storage, read_write> memory: array<f32>;
    @group(0) @binding(1) var<storage, read_write> largest: atomic<u32>;
    @group(0) @binding(2) var<uniform> zero: i32;
    ${fenceDeclaration('zero')}
    @compute @workgroup_size(${side}, ${side}) fn main(@builtin(local_invocation_id) id: vec3u) {
      _ = &largest;
      let at = ${origin} + i32(id.y) * ${rowWords} + i32(id.x);
      ${statements}
    }`;
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const bytes = start.byteLength;
  const buffers = [bytes, 4, 4].map((size) =>
    device.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST }),
  );
  const staging = device.createBuffer({ size: bytes + 4, usage: MAP_READ | COPY_DST });
  const module = device.createShaderModule({ code });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  device.queue.writeBuffer(buffers[0], 0, start);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffers[0], 0, staging, 0, bytes);
  encoder.copyBufferToBuffer(buffers[1], 0, staging, bytes, 4);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  return new Float32Array(staging.getMappedRange().slice(0));
}

test('control: the random formulas take every operation, and differ when nothing is rounded', () => {
  expect(new Set(flatten(formulas).terms.map(({ operation }) => operation.kind)).size).toBe(13);
  expect(oracle(Number).map((values) => values.map(Math.fround))).not.toEqual(expected);
});

test('JavaScript gives the bits of plain single-precision arithmetic, and compiles no text', () => {
  const compilers = ['Function', 'eval'].map((name) => vi.spyOn(globalThis, name));
  const evaluate = createEvaluator(formulas);
  const inputsAt = (at) => ({
    uniform: (name) => start[layout.uniforms.indexOf(name)],
    read: (address) => start[at + offsetOf(address)],
  });
  const found = cells.map((at) => [...evaluate(inputsAt(at))]);
  const calls = compilers.flatMap(({ mock }) => mock.calls);
  vi.restoreAllMocks();
  expect([found, calls]).toEqual([expected, []]);
});

test.each([false, true])('WebAssembly gives those bits, and the largest value (narrow: %s)', (narrow) => {
  const memory = runWasm({ ...trial, narrow });
  expect([outputsIn(memory), memory[largestAt]]).toEqual([expected, largest]);
});

test('so it does when it is split by a condition that holds in all of four cells, in some, or in none', () => {
  for (const limit of [-3, -1.5, 0, 1.5, 3]) {
    const splitBy = read('a').exceeds(limit);
    const memory = runWasm({ ...stage([read(outputs[0]), select(splitBy, formulas[0], formulas[1])]), splitBy });
    expect(outputsIn(memory).map(([first]) => first)).toEqual(
      cells.map((at, cell) => expected[cell][start[at] > limit ? 0 : 1]),
    );
  }
});

test('WGSL gives them too, as a stage and as plain values', async () => {
  const memory = await runWgsl(stageToWgsl(trial, wgslInputs, 'largest'));
  expect([outputsIn(memory), memory.at(-1)]).toEqual([expected, largest]);
  const { statements, results } = formulasToWgsl(formulas, wgslInputs);
  const stores = outputs.map(
    (plane, index) => `${wgslInputs.read({ plane, columns: 0, rows: 0 })} = ${results[index]};`,
  );
  expect(outputsIn(await runWgsl([statements, ...stores].join('\n')))).toEqual(expected);
});

test('what two formulas share is worked out once, and what reads no cell is known not to vary', () => {
  const scaled = () => read('a').times(uniform('u').plus(1));
  const { terms, results } = flatten([scaled(), scaled()]);
  expect([terms.map(({ varies }) => varies), results]).toEqual([
    [true, false, false, false, true],
    [4, 4],
  ]);
});

test('a stage that depends on the order of its cells, or reads what its memory lacks, is refused', () => {
  const writing = (value) => stage([read('a'), value]);
  expect(() => runWasm(writing(read('a').plus(read('b', 1))))).not.toThrow();
  expect(() => stageToWasm(writing(read('a', 1)), layout)).toThrow('reads a at another cell');
  expect(() => stageToWgsl(writing(read('a', 0, 1)), wgslInputs, 'largest')).toThrow('reads a at another cell');
  expect(() => stageToWasm(writing(read('b', 2)), layout)).toThrow('more than 1 cells away');
  expect(() => stageToWasm(writing(uniform('w')), layout)).toThrow('names w, which is not one of u, v');
});
