import { createSnapshot, readSnapshot } from 'reprise';
import { defineFeature, step } from '../../../gpu/core/graph/feature.ts';
import { FrameGraph } from '../../../gpu/core/graph/graph.ts';
import { everythingShown } from '../../../gpu/core/graph/input.ts';
import { makeView } from '../../../gpu/core/view.ts';

/** Runs one frame of a graph that has only these passes, and gives that frame. */
export async function runPasses(device, ...passes) {
  const feature = defineFeature({ name: 'test', load: async () => passes });
  const steps = passes.map((_, index) => step(feature, index));
  const graph = new FrameGraph({ kind: 'stage', device }, steps, []);
  await graph.load(graph.features);
  const snapshot = createSnapshot({ time: 0, entities: [] });
  const view = makeView({ position: [0, 0, 0] }, 8, 8);
  try {
    const input = { snapshot, reader: readSnapshot(snapshot), view, shown: everythingShown, settings: () => ({}) };
    return graph.run(input, { after: (frame) => frame });
  } finally {
    graph.resources.dispose();
  }
}
