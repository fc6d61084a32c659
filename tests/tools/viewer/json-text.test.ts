import fc from 'fast-check';
import { parseSceneText } from 'reprise';
import { expect, test } from 'vitest';
import { formatJson, rewriteJson } from '../../../tools/viewer/json-text.ts';
import { valueAt, withValue } from '../../../tools/viewer/json-values.ts';

const parse = (text) => parseSceneText({ file: 'scene.json', text });

function rewritten(text, change) {
  const before = parse(text);
  return rewriteJson(text, before, change(before));
}

const text = `// The yard.
{
\t"entities": [
\t\t// The floor.
\t\t{ "name": "a", "at": [1.50, /* up */ 2, 3e0] }, // First.
\t\t{"name":"b"} // Last.
\t]
}`;

test.each([
  ['a number', ['entities', 0, 'at', 1], 7, text.replace('*/ 2', '*/ 7')],
  ['a new field', ['entities', 0, 'on'], { x: [1, 2] }, text.replace('3e0] }', '3e0], "on": { "x": [1, 2] } }')],
  ['a new field with no spaces', ['entities', 1, 'on'], { x: [1, 2] }, text.replace('"b"}', '"b","on":{"x":[1,2]}}')],
  ['a new item', ['entities', 2], { x: 1 }, text.replace('} // Last.', '}, // Last.\n\t\t{ "x": 1 }')],
  ['a new list', ['timeline'], [{ x: 1 }], text.replace('\t]', '\t],\n\t"timeline": [\n\t\t{ "x": 1 }\n\t]')],
  ['a first field removed', ['entities', 0, 'name'], undefined, text.replace('"name": "a", ', '')],
  ['a first item removed', ['entities', 0], undefined, text.replace(/\{ "name.*\}, /, '')],
  ['a last item removed', ['entities', 1], undefined, text.replace('},', '}').replace('{"name":"b"} ', '')],
])('%s changes only its own part of the text', (_, path, value, expected) => {
  const change = (scene) => withValue(scene, path, value);
  expect(rewritten(text, change)).toBe(expected);
  const asOnWindows = (plain) => `\uFEFF${plain.replaceAll('\n', '\r\n')}`;
  expect(rewritten(asOnWindows(text), change)).toBe(asOnWindows(expected));
});

test('whatever the layout, the text parses to the new value and keeps each comment outside what was removed', () => {
  const key = fc.constantFrom('a', 'b', 'c', '"//');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, fc.nat(2), key, fc.array(tie('value'), { maxLength: 4 }), tie('object')),
    object: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  }));
  const gaps = fc.infiniteStream(fc.constantFrom('', ' ', '\n  ', ' // #,\n', '/* #\n */', '\n// #\n\n'));
  const property = fc.property(
    fc.array(value),
    gaps,
    fc.boolean(),
    fc.array(fc.tuple(fc.nat(), fc.nat(3), value)),
    (list, gap, hasLastComma, edits) => {
      let count = 0;
      const space = () => gap.next().value.replace('#', () => `#${count++}#`);
      const write = (part) => {
        if (typeof part !== 'object') return JSON.stringify(part);
        const members = Object.entries(part).map(
          ([name, inner]) => (Array.isArray(part) ? '' : `${JSON.stringify(name)}: `) + write(inner),
        );
        const inside = members.map((member) => ` ${member} `).join();
        return Array.isArray(part) ? `[${inside}]` : `{${inside}}`;
      };
      const members = list.map((item) => space() + write(item) + space());
      const source = `[${members.join()}${hasLastComma && list.length ? ',' : ''}${space()}]`;
      const before = parse(source);
      let after = before;
      for (const [place, kind, given] of edits) {
        const at = place % (after.length + 1);
        const isObject = valueAt(after, [at])?.constructor === Object;
        if (kind === 3 && isObject) after = withValue(after, [at, 'b'], place % 2 ? given : undefined);
        else after = after.toSpliced(at, kind % 2, ...(kind > 1 ? [given] : []));
      }
      const result = rewriteJson(source, before, after);
      expect([parse(result), result.match(/#\d+#/g)]).toEqual([after, source.match(/#\d+#/g)]);
      expect(parse(formatJson(after))).toEqual(after);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
