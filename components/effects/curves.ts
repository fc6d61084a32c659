import type { Quantity } from './expressions.ts';
import type { Key } from './values.ts';

/** The straight pieces that each span of a smooth curve is drawn with. */
const piecesPerSpan = 4;

/** The slope at each key that keeps a cubic from overshooting (Fritsch and Butland 1984). */
function slopesOf(places: readonly number[], values: readonly number[]): number[] {
  const rises = places
    .slice(1)
    .map((place, span) => (values[span + 1] - values[span]) / (place - places[span] || Infinity));
  return places.map((_, index) => {
    const [before, after] = [rises[index - 1] ?? rises[index], rises[index] ?? rises[index - 1]];
    return before * after > 0 ? (2 * before * after) / (before + after) : 0;
  });
}

/** More keys, which lie on a smooth curve through the given ones. */
export function smoothed(keys: readonly Key<Quantity>[]): Key<Quantity>[] {
  if (keys.length < 3) return [...keys];
  const places = keys.map(([at]) => at);
  const parts = [keys[0][1]].flat().map((_, axis) => {
    const values = keys.map(([, value]) => [value].flat()[axis]);
    return { values, slopes: slopesOf(places, values) };
  });
  const finer = [keys[0]];
  for (let span = 0; span + 1 < keys.length; span++) {
    const width = places[span + 1] - places[span];
    for (let piece = 1; piece < piecesPerSpan; piece++) {
      const [after, before] = [piece / piecesPerSpan, 1 - piece / piecesPerSpan];
      const value = parts.map(
        ({ values, slopes }) =>
          before * before * ((1 + 2 * after) * values[span] + after * width * slopes[span]) +
          after * after * ((1 + 2 * before) * values[span + 1] - before * width * slopes[span + 1]),
      );
      finer.push([places[span] + after * width, value.length === 1 ? value[0] : value]);
    }
    finer.push(keys[span + 1]);
  }
  return finer;
}
