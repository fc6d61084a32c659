import { expect, test } from 'vitest';
import { settingFields } from '../../gpu/settings.ts';
import { builtInComponents, describeField, effectDefinitionFields, layerFieldGroups } from '../../index.ts';

function defaultOf(spec) {
  if (spec.default !== undefined) return `\`${JSON.stringify(spec.default).replaceAll(',', ', ')}\``;
  if (spec.derived) return 'worked out';
  return spec.optional ? 'none' : 'required';
}

/** A row for each field, followed by those of the objects inside it. */
function rowsOf(fields, prefix = '') {
  return Object.entries(fields).flatMap(([name, spec]) => {
    const accepts = describeField(spec);
    const unit = spec.unit && !accepts.includes(` ${spec.unit}`) ? ` (${spec.unit})` : '';
    const cells = [`\`${prefix}${name}\``, defaultOf(spec), accepts + unit, spec.description ?? ''];
    const inner = rowsOf(spec.fields ?? spec.item?.fields ?? {}, `${prefix}${name}${spec.item ? '[]' : ''}.`);
    return [cells.map((cell) => cell.replaceAll('|', '\\|')), ...inner];
  });
}

/** With its columns padded as the formatter would. */
function tableOf(heading, rows) {
  const widths = heading.map((_, column) => Math.max(...[heading, ...rows].map((row) => row[column].length)));
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

function sectionOf({ name, description, unique, fields }) {
  const table = tableOf(['Field', 'Default', 'Accepts', 'Notes'], rowsOf(fields));
  return `## ${name}\n\n${description}.${unique ? ' A world has at most one.' : ''}\n\n${table}\n`;
}

const introduction = `# Components

<!-- Made from the definitions in components/. To refresh it: npx vitest run tests/components/reference -u -->

An entity is an object of these, plus an optional \`name\` and \`parent\` (an id or a name). Units are SI, colours are
linear RGB, and axes are right-handed with Y up. A field whose default is "none" is cleared by setting it to \`null\`.
One that is "worked out" is filled in at the spawn unless it is given.
`;

test('docs/components.md matches the definitions', async () => {
  for (const { name, description } of builtInComponents) expect(description, name).toBeTruthy();
  await expect([introduction, ...builtInComponents.map(sectionOf)].join('\n')).toMatchFileSnapshot(
    '../../docs/components.md',
  );
});

const aboutSettings = `# Renderer settings

<!-- Made from gpu/settings.ts. To refresh it: npx vitest run tests/components/reference -u -->

Give these to \`createRenderer\` or \`configure\`. Those that trade quality for time, such as counts of steps and resolutions,
are clamped to their ranges. Any other value out of range is refused.
`;

test('docs/settings.md matches the definitions', async () => {
  const table = tableOf(['Setting', 'Default', 'Accepts', 'Notes'], rowsOf(settingFields));
  await expect(`${aboutSettings}\n${table}\n`).toMatchFileSnapshot('../../docs/settings.md');
});

const aboutEffects = `# Effect files

<!-- Made from components/effects/. To refresh it: npx vitest run tests/components/reference -u -->

[Effects of your own](own-effects.md) explains these. A file has \`layers\`, and each layer may have \`children\`. "Varies" says
whether a [value](own-effects.md#values) may be an expression, also a range, or also a curve.
`;

const forms = { never: 'expression', birth: 'range', life: 'curve', emission: 'curve' };

function effectRowsOf(fields, prefix = '') {
  return Object.entries(fields).flatMap(([name, spec]) => {
    const [[, fallback, accepts]] = rowsOf({ [name]: spec });
    const notes = [spec.kinds && `For ${spec.kinds.join(', ')}`, spec.description].filter(Boolean).join('. ');
    const inner = spec.fields ?? spec.item?.fields;
    const row = [
      `\`${prefix}${name}\``,
      fallback,
      spec.form ? rowsOf({ [name]: spec.form.constant })[0][2] : spec.fields ? 'an object' : accepts,
      forms[spec.form?.varies] ?? '',
      notes,
    ];
    return [row, ...effectRowsOf(inner ?? {}, `${prefix}${name}${spec.item ? '[]' : ''}.`)];
  });
}

test('docs/effect-files.md matches the definitions', async () => {
  const sections = [
    ['The file', effectDefinitionFields],
    ...Object.entries(layerFieldGroups).map(([name, fields]) => [`A layer's ${name}`, fields]),
  ].map(
    ([title, fields]) =>
      `## ${title}\n\n${tableOf(['Field', 'Default', 'Accepts', 'Varies', 'Notes'], effectRowsOf(fields))}\n`,
  );
  await expect([aboutEffects, ...sections].join('\n')).toMatchFileSnapshot('../../docs/effect-files.md');
});
