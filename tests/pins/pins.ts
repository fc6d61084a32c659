import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export const pinFile = (name) => new URL(`${name}.json`, import.meta.url);
export const readPins = (name) => JSON.parse(readFileSync(pinFile(name), 'utf8'));

/** Names all that a run is made from, so that an edited scene is not taken for a change of rules. */
export function inputDigest(contents) {
  const hash = createHash('sha256');
  for (const content of contents) hash.update(content);
  return hash.digest('hex').slice(0, 16);
}

/** The runs whose results differ from the release's although their input and the rules version are the same. */
export function unannouncedChanges(released, current) {
  if (current.rulesVersion > released.rulesVersion) return [];
  return Object.keys(current.runs).filter((name) => {
    const [before, now] = [released.runs[name], current.runs[name]];
    return before?.input === now.input && JSON.stringify(before.hashes) !== JSON.stringify(now.hashes);
  });
}
