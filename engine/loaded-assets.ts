import type { MadeAsset } from './assets/asset.ts';
import type { Component } from './component.ts';
import { World } from './world.ts';

/** The files that a world has loaded, by `src`. Given to another world in place of its path, one is not decoded again. */
export function loadedAssets<C extends Component>(world: World<C>): Map<string, MadeAsset> {
  const { files: loaded } = World.partsOf(world).simulation.assets;
  return new Map(loaded.map(({ asset, files }) => [files.src, Object.freeze({ ...asset, files })]));
}
