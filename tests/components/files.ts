import { crc32, deflateSync } from 'node:zlib';

// Writers that follow each format's specification and share no code with the readers under test.

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  const framed = Buffer.alloc(body.length + 8);
  framed.writeUInt32BE(body.length - 4);
  body.copy(framed, 4);
  framed.writeUInt32BE(crc32(body), body.length + 4);
  return framed;
}

function packed(samples, depth) {
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, '0')).join('');
  return bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
}

/** Each Adam7 pass: first column, first row, and the steps between them. */
const adam7 = ['0088', '4088', '0448', '2044', '0224', '1022', '0112'].map((pass) => [...pass].map(Number));
const colorTypes = { grey: 0, rgb: 2, palette: 3, greyAlpha: 4, rgba: 6 };

/** What each filter predicts from the bytes to the left, above, and above that to the left. */
const predictors = [
  () => 0,
  (left) => left,
  (_, up) => up,
  (left, up) => (left + up) >> 1,
  (...near) =>
    near.toSorted((a, b) => Math.abs(near[0] + near[1] - near[2] - a) - Math.abs(near[0] + near[1] - near[2] - b))[0],
];

function filtered(lines, filter, step) {
  const at = (row, column) => lines[row]?.[column] ?? 0;
  return lines.flatMap((line, y) => [
    filter,
    ...line.map((byte, x) => byte - predictors[filter](at(y, x - step), at(y - 1, x), at(y - 1, x - step))),
  ]);
}

/** `rows` holds pixels, each a sample or a list of them. A `filter` needs whole bytes, and no interlacing. */
export function png(rows, { depth = 8, type = 'grey', interlaced = false, filter = 0, chunks = {} } = {}) {
  const header = Buffer.alloc(13);
  header.writeUInt32BE(rows[0].length);
  header.writeUInt32BE(rows.length, 4);
  header.set([depth, colorTypes[type], 0, 0, Number(interlaced)], 8);
  const lines = (interlaced ? adam7 : [[0, 0, 1, 1]]).flatMap(([left, top, across, down]) =>
    rows.filter((_, y) => y % down === top).map((row) => row.filter((_, x) => x % across === left).flat()),
  );
  const bytes = lines.filter(({ length }) => length).map((line) => packed(line, depth));
  const data = filter
    ? filtered(bytes, filter, bytes[0].length / rows[0].length)
    : bytes.flatMap((line) => [0, ...line]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    ...Object.entries(chunks).map(([name, bytes]) => chunk(name, bytes)),
    chunk('IDAT', deflateSync(Buffer.from(data))),
    chunk('IEND', []),
  ]);
}

export const corners = [0, 0, 0, 1, 0, 0, 0, 1, 0];

/** A glTF document whose buffer holds `arrays`, each in its own view. By default it shows the first as triangles. */
export function gltf(json = {}, arrays = [new Float32Array(corners)]) {
  const blocks = arrays.map((array) => Buffer.concat([Buffer.from(array.buffer)], Math.ceil(array.byteLength / 4) * 4));
  const binary = Buffer.concat(blocks);
  return {
    asset: { version: '2.0' },
    buffers: [{ byteLength: binary.length, uri: `data:application/octet-stream;base64,${binary.toString('base64')}` }],
    bufferViews: arrays.map(({ byteLength }, index) => {
      return { buffer: 0, byteOffset: Buffer.concat(blocks.slice(0, index)).length, byteLength };
    }),
    accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: arrays[0].length / 3 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
    ...json,
  };
}

export function bufferOf(document) {
  return Buffer.from(document.buffers[0].uri.split(',')[1], 'base64');
}

export function glb(document) {
  const binary = bufferOf(document);
  const text = JSON.stringify({ ...document, buffers: [{ byteLength: binary.length }] });
  const json = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  return Buffer.concat([
    ...[Buffer.from('glTF'), words(2, 28 + json.length + binary.length)],
    ...[words(json.length), Buffer.from('JSON'), json],
    ...[words(binary.length), Buffer.from('BIN\0'), binary],
  ]);
}

/** Options that read from `files`, by path, in place of the file system. Anything but bytes is written as JSON. */
export function folder(files) {
  return {
    base: 'file:///files/',
    async read(url) {
      const file = files[decodeURIComponent(url.pathname).replace('/files/', '')];
      if (!file) throw new Error(`no file at ${url}`);
      return ArrayBuffer.isView(file) ? file : Buffer.from(JSON.stringify(file));
    },
  };
}
