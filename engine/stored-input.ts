// A limit that is newer than a release refuses new input only. A scene or a replay from before it still opens, with
// the nearest value that the limit allows, and the world's `adjustments` say so.
import { showValue } from './error.ts';
import { isPlain, type Plain } from './fields/parse.ts';
import { clamp } from './math/scalar.ts';
import type { Components } from './patch.ts';

export type NoteAdjustment = (message: string) => void;

/** An entity or a change to one, with each value that is beyond its range but within its `storedLimit` clamped. */
export function adjustStored<Patch>(components: Components, patch: Patch, note: NoteAdjustment): Patch {
  if (!isPlain(patch)) return patch;
  let adjusted: Plain = patch;
  for (const [name, given] of Object.entries(patch)) {
    const fields = components.get(name)?.fields;
    for (const [key, value] of fields && isPlain(given) ? Object.entries(given) : []) {
      const spec = fields?.[key];
      if (spec?.kind !== 'vector' || !spec.storedLimit || !Array.isArray(value)) continue;
      const { min = -Infinity, max = Infinity, storedLimit } = spec;
      const clamped = value.map((part) =>
        Number.isFinite(part) && Math.abs(part) <= storedLimit ? clamp(part, min, max) : part,
      );
      if (clamped.every((part, index) => part === value[index])) continue;
      const owner = patch.name ? ` of ${showValue(patch.name)}` : '';
      note(
        `${name}.${key}${owner} was ${showValue(value)}, and is now ${showValue(clamped)}, the most that can be simulated`,
      );
      adjusted = { ...adjusted, [name]: { ...(adjusted[name] as Plain), [key]: clamped } };
    }
  }
  return adjusted as Patch;
}
