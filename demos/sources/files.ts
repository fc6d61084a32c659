import type { Scene } from 'reprise';
import { arena } from './arena.ts';
import { outpost } from './outpost.ts';
import { range } from './range.ts';
import { valleyFiles } from './valley.ts';

function rounded(_key: string, value: unknown): unknown {
  return typeof value === 'number' ? Number(value.toFixed(4)) : value;
}

/** JSON with a line for each entity and each timeline entry. */
function sceneText(scene: Scene): string {
  const members = Object.entries({ format: 1, ...scene }).map(([key, value]) => {
    const text = Array.isArray(value)
      ? `[\n${value.map((item) => `    ${JSON.stringify(item, rounded)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
    return `  "${key}": ${text}`;
  });
  return `{\n${members.join(',\n')}\n}\n`;
}

/** Every file of demos/scenes, by name. */
export function sceneFiles(): Record<string, string | Uint8Array> {
  return {
    'outpost.json': sceneText(outpost),
    'range.json': sceneText(range),
    'arena.json': sceneText(arena),
    ...valleyFiles(),
  };
}
