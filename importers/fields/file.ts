// A distance field as a file, which docs/bounced-light.md describes.
import { type DistanceFieldAsset, distanceFieldEnding } from '../../components/distance-field.ts';
import type { MadeAsset } from '../../engine/assets/asset.ts';
import { makeAsset } from '../../engine/assets/read.ts';
import { RepriseError, refuseValue } from '../../engine/error.ts';
import { field } from '../../engine/fields/field.ts';
import { isPlain, parseFields } from '../../engine/fields/parse.ts';
import type { DistanceField, Lattice } from '../../engine/geometry/distance-field/field.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';

/** "RSDF", as a little-endian word. */
const signature = 0x46445352;
const version = 1;
/** Two words, then the lattice as seven 64-bit floats. */
const [latticeStart, headerBytes] = [8, 64];

const latticeFields = {
  origin: field.vec3({ min: -1e12, max: 1e12 }),
  voxelSize: field.number({ min: 1e-12, max: 1e12 }),
  counts: field.vec3({ min: 2, max: 320 }),
};

function parseLattice({ origin, voxelSize, counts }: Readonly<Record<keyof Lattice, unknown>>): [Lattice, number] {
  const lattice = parseFields(latticeFields, { origin, voxelSize, counts }, ['field']);
  if (!lattice.counts.every(Number.isInteger)) throw refuseValue(['field', 'counts'], counts, 'whole numbers');
  return [lattice, lattice.counts[0] * lattice.counts[1] * lattice.counts[2]];
}

export function readDistanceField(bytes: Uint8Array): DistanceField {
  // The copy is aligned, and is the asset's own.
  const { buffer } = new Uint8Array(bytes);
  const [mark, found] = bytes.length < headerBytes ? [] : new Uint32Array(buffer, 0, 2);
  if (mark !== signature) throw new RepriseError('it is not a distance field');
  if (found !== version) throw new RepriseError(`it is of version ${found}, and this release reads version ${version}`);
  const [x, y, z, voxelSize, ...counts] = new Float64Array(buffer, latticeStart, 7);
  const [lattice, count] = parseLattice({ origin: [x, y, z], voxelSize, counts });
  const colorBytes = bytes.length - headerBytes - 4 * count;
  if (colorBytes !== 0 && colorBytes !== 3 * count)
    throw new RepriseError(`its length does not fit its ${count} samples, so it is cut short or damaged`);
  const distances = new Float32Array(buffer, headerBytes, count);
  const bad = distances.findIndex((distance) => !Number.isFinite(distance));
  if (bad >= 0) throw refuseValue(['field', 'distances', bad], distances[bad], 'a finite number');
  return { ...lattice, distances, ...(colorBytes > 0 && { colors: new Uint8Array(buffer, headerBytes + 4 * count) }) };
}

/** Checks a field from `bakeObjectSdf`, and gives it in a form that `distanceField.src` takes. Its file is `files.bytes`. */
export function defineDistanceField(given: DistanceField): MadeAsset<DistanceFieldAsset> {
  refuseExtraArguments('defineDistanceField', 1, arguments);
  if (!isPlain(given)) throw refuseValue(['field'], given, 'what bakeObjectSdf() returned');
  const [{ origin, voxelSize, counts }, count] = parseLattice(given);
  const { distances, colors } = given;
  if (distances?.length !== count)
    throw refuseValue(['field', 'distances', 'length'], distances?.length, `${count}, one for each sample`);
  if (colors && colors.length !== 3 * count)
    throw refuseValue(['field', 'colors', 'length'], colors.length, `${3 * count}, three for each sample`);
  const bytes = new Uint8Array(headerBytes + 4 * count + (colors?.length ?? 0));
  new Uint32Array(bytes.buffer, 0, 2).set([signature, version]);
  new Float64Array(bytes.buffer, latticeStart, 7).set([...origin, voxelSize, ...counts]);
  new Float32Array(bytes.buffer, headerBytes, count).set(distances);
  bytes.set(colors ?? [], headerBytes + 4 * count);
  const decoded = { ...readDistanceField(bytes), type: 'distance field' as const };
  return makeAsset<DistanceFieldAsset>(decoded, distanceFieldEnding, bytes, {});
}
