import { type Path, RepriseError, showValue, suggestion } from '../../engine/error.ts';
import type { Model } from '../shape/model.ts';

/** The first node of that name, or −1. */
export function nodeIndex({ nodes }: Model, name: string): number {
  const wanted = name.normalize();
  return nodes.findIndex((node) => node.name === wanted);
}

export function requireNode(model: Model, name: string, path: Path): number {
  const index = typeof name === 'string' ? nodeIndex(model, name) : -1;
  if (index >= 0) return index;
  const hint = suggestion(
    String(name),
    model.nodes.flatMap((node) => node.name ?? []),
  );
  throw new RepriseError(
    `the model has no node named ${showValue(name)}${hint || '; `reprise info` lists its nodes'}`,
    { path },
  );
}
