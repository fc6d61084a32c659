import { RepriseError } from '../../engine/error.ts';
import type { Fields } from '../../engine/fields/field.ts';
import { parseData, parseFields } from '../../engine/fields/parse.ts';
import { sessionLimits } from '../limits.ts';

/** An input, checked, as JSON in which equal inputs have equal text. */
export function inputText(value: unknown, fields?: Fields): string {
  const checked = fields ? parseFields(fields, value ?? {}, ['input']) : (value ?? null);
  const text = JSON.stringify(parseData(checked, ['input']));
  const { length } = new TextEncoder().encode(text);
  if (length > sessionLimits.inputBytes)
    throw new RepriseError(`an input has ${length} bytes as JSON; the limit is ${sessionLimits.inputBytes}`);
  return text;
}
