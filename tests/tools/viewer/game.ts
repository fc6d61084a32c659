import { writeForwardingPackage } from '../folders.ts';

/** Writes a game of two modules, in a project that has the package, and gives the path of the first. */
export function writeGame(folder) {
  writeForwardingPackage(folder, 'reprise', 'dist/index.js');
  folder.write(
    'game/parts/bell.mjs',
    `import { defineComponent, field } from 'reprise';
     export const bell = defineComponent({ name: 'bell', fields: { at: field.integer({ default: 2 }) } });`,
  );
  return folder.write(
    'game/main.mjs',
    `// Taken from './nowhere.mjs'.
     import { defineSystem } from 'reprise';
     import { bell } from './parts/bell.mjs';
     const run = (context) => {
       for (const id of context.query(bell)) if (context.get(id, bell).at === context.tick) context.emit({ type: '<b>ring</b>' });
     };
     export const [components, systems] = [[bell], [defineSystem({ name: 'ringing', run })]];`,
  );
}
