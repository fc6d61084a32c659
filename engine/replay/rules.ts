import type { Component } from '../component.ts';
import { parseFields } from '../fields/parse.ts';
import { rulesVersion } from '../version.ts';
import { World, type WorldParts } from '../world.ts';
import { type RulesDescription, rulesFields } from './records.ts';

export function describeRules({ simulation: { rules }, origin }: WorldParts): RulesDescription {
  return {
    rulesVersion,
    gameVersion: rules.gameVersion,
    tickRate: rules.tickRate,
    components: rules.fingerprint.components.split(' ').filter(Boolean),
    resources: rules.resources.map(({ name }) => name),
    needs: [...origin.needs],
  };
}

/** What decides whether two worlds can agree, as JSON. A replay's header has the same. */
export function rulesOf<C extends Component>(world: World<C>): RulesDescription {
  return describeRules(World.partsOf(world));
}

/** Checks what another program says that its `rulesOf` gave. */
export function parseRules(data: unknown): RulesDescription {
  return parseFields(rulesFields, data, ['rules']);
}

const versionNames = { rulesVersion: 'rules version', gameVersion: 'game version', tickRate: 'tick rate' } as const;

/** Such as "game version 1, and this is 2"; `undefined` if the versions and tick rates are equal. */
export function versionDifference(theirs: RulesDescription, ours: RulesDescription): string | undefined {
  for (const [key, name] of Object.entries(versionNames) as [keyof typeof versionNames, string][])
    if (theirs[key] !== ours[key]) return `${name} ${theirs[key]}, and this is ${ours[key]}`;
  return undefined;
}

/** Why the hashes of two worlds or replays cannot be compared; `undefined` if they can. */
export function rulesDifference(theirs: RulesDescription, ours: RulesDescription): string | undefined {
  const version = versionDifference(theirs, ours);
  if (version) return `the other has ${version}`;
  const [there, here] = [theirs, ours].map(({ components, resources, needs }) => [
    ...components.map((name) => `component ${name}`),
    ...resources.map((name) => `resource ${name}`),
    ...needs,
  ]);
  const unshared = [...there, ...here].filter((name) => !there.includes(name) || !here.includes(name));
  const names = new Set(unshared.map((name) => name.split('#')[0]));
  return names.size ? `the two differ in ${[...names].join(', ')}` : undefined;
}
