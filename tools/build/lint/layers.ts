import type { Import } from './imports.ts';

/** Each top-level folder of source, and the others that it may import. */
export const layers: Readonly<Record<string, readonly string[]>> = {
  engine: [],
  components: ['engine'],
  importers: ['components', 'engine'],
  queries: ['components', 'engine'],
  systems: ['queries', 'components', 'engine'],
  gpu: ['queries', 'components', 'engine'],
  accelerator: ['gpu', 'systems', 'queries', 'components', 'engine'],
  net: ['engine'],
  tools: [],
  demos: [],
};

/** These are written as a user's program is: on the package's entry points, and for Node if they like. */
const outsideLibrary = ['tools', 'demos'];

/** An optional peer, and the one folder of the library that may import it. */
const peers = {
  three: /^gpu\/(hosts\/)?three\//,
  '@babylonjs': /^gpu\/hosts\/babylon\//,
  playcanvas: /^gpu\/hosts\/playcanvas\//,
};

/** An entry point joins layers that do not know each other. */
const entryPoints = ['gpu/index.ts'];

const layerOf = (path: string): string => path.split('/')[0];

function packageFault({ from, to }: Import): string | undefined {
  if (outsideLibrary.includes(layerOf(from))) return undefined;
  if (/^(reprise($|\/)|node:)/.test(to)) return 'the library imports neither its own entry points nor Node';
  const home = peers[layerOf(to) as keyof typeof peers];
  return home && !home.test(from) ? `${layerOf(to)} is an optional peer, which only its adapter imports` : undefined;
}

function pathFault({ from, to }: Import): string | undefined {
  const [layer, target] = [layerOf(from), layerOf(to)];
  if (layer === 'gpu' && /^engine\/(world|simulation)\.ts$/.test(to)) return 'the renderer never reads a live world';
  if (layer === target || layers[layer].includes(target) || to === 'package.json') return undefined;
  // The build links and reflects shaders with the code that does so for a game's own.
  if (from.startsWith('tools/build/shaders/') && layerOf(to) === 'gpu') return undefined;
  // A kernel names what it reads after the GPU's bindings, and is given the same on the CPU. It may use pure formulas.
  if (from.endsWith('.wesl') && ['gpu/particles/sources.wesl', 'gpu/core/maths.wesl'].includes(to)) return undefined;
  if (entryPoints.includes(from) && target === 'accelerator') return undefined;
  const allowed = outsideLibrary.includes(layer) ? "the package's entry points" : layers[layer].join(', ');
  return `${layer}/ may import ${allowed || 'nothing else of the project'}`;
}

export function layerFaults(imports: readonly Import[]): string[] {
  return imports.flatMap((one) => {
    const fault = one.isPackage ? packageFault(one) : pathFault(one);
    return fault ? [`${one.from} imports ${one.to}, but ${fault}`] : [];
  });
}
