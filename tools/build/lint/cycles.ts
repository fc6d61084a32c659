import type { Import } from './imports.ts';

/** For each file or folder, the siblings that it imports, with one import that shows each. A folder ends in a slash. */
type Graph = Map<string, Map<string, Import>>;

/** An import is an edge between the two entries of the deepest folder that holds both of its ends. */
function siblingGraph(imports: readonly Import[]): Graph {
  const graph: Graph = new Map();
  for (const one of imports.filter(({ isPackage }) => !isPackage)) {
    const ends = [one.from, one.to].map((path) => path.split(/(?<=\/)/));
    const depth = ends[0].findIndex((part, index) => part !== ends[1][index]);
    // Between top-level folders, the layers decide.
    if (depth < 1) continue;
    const [from, to] = ends.map((parts) => parts.slice(0, depth + 1).join(''));
    graph.set(from, (graph.get(from) ?? new Map<string, Import>()).set(to, one));
  }
  return graph;
}

/** The imports along a shortest way from `start` back to itself. */
function cycleThrough(graph: Graph, start: string): Import[] | undefined {
  const ways = new Map<string, Import[]>([[start, []]]);
  for (const [node, way] of ways) {
    for (const [next, step] of graph.get(node) ?? []) {
      if (next === start) return [...way, step];
      if (!ways.has(next)) ways.set(next, [...way, step]);
    }
  }
  return undefined;
}

/** Names each folder that depends on itself through others, counting imports of types and of shaders. */
export function cycleFaults(imports: readonly Import[]): string[] {
  const graph = siblingGraph(imports);
  return [...graph.keys()].flatMap((node) => {
    const cycle = node.endsWith('/') && cycleThrough(graph, node);
    return cycle ? [`${node} is in a cycle: ${cycle.map(({ from, to }) => `${from} imports ${to}`).join('; ')}`] : [];
  });
}
