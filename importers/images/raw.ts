import type { Samples } from '../../components/image.ts';
import { largestTerrain } from '../../components/shape/height-map.ts';
import { checkImageSize } from './faults.ts';

/** With fewer vertices a side than this, land cannot be told from noise. */
const leastJudged = 33;
/** Of `roughness`. Noise has about 1.15, and mountains at 33 a side about 0.3. */
const noisy = 0.7;
const rowsJudged = 32;

/** The mean step between neighbours in some rows, over the mean distance from their mean. */
function roughness(side: number, valueAt: (index: number) => number): number {
  const values = new Float64Array(rowsJudged * side).map((_, at) =>
    valueAt(Math.floor((Math.floor(at / side) * side) / rowsJudged) * side + (at % side)),
  );
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const steps = values.reduce((sum, value, at) => sum + (at % side ? Math.abs(value - values[at - 1]) : 0), 0);
  return steps / (values.reduce((sum, value) => sum + Math.abs(value - mean), 0) || 1);
}

/**
 * A square of heights with no header, as terrain tools export it. Its length tells 8 bits from 16, since twice a square
 * is never a square. It is little-endian unless that is noise and the other order is land.
 */
export function readRaw(bytes: Uint8Array, mayHave8Bits: boolean): Samples & { warnings: string[] } {
  const isWide = !mayHave8Bits || !Number.isInteger(Math.sqrt(bytes.length));
  const side = Math.sqrt(bytes.length / (isWide ? 2 : 1));
  if (!Number.isInteger(side))
    throw new Error(
      `its ${bytes.length} bytes are not a square of ${mayHave8Bits ? '8- or ' : ''}16-bit heights; save any other size as a PNG`,
    );
  checkImageSize({ width: side, height: side }, largestTerrain);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isNoise = (valueAt: (index: number) => number): boolean =>
    side >= leastJudged && roughness(side, valueAt) > noisy;
  let values: Uint8Array | Uint16Array = bytes;
  if (isWide) {
    const isBigEndian = isNoise((at) => view.getUint16(2 * at, true)) && !isNoise((at) => view.getUint16(2 * at));
    values = new Uint16Array(side * side);
    for (let at = 0; at < values.length; at++) values[at] = view.getUint16(2 * at, !isBigEndian);
  }
  const reading = `${side} × ${side} heights of ${isWide ? 16 : 8} bits`;
  const warnings = isNoise((at) => values[at])
    ? [`read as ${reading} it looks like noise; if it holds floats or is not square, save it as a 16-bit PNG`]
    : [];
  return { rows: side, columns: side, channels: 1, white: isWide ? 0xffff : 0xff, samples: values, warnings };
}
