import { defineResource } from '../../engine/resource.ts';
import { flowsName } from '../../queries/flow/state.ts';

/** The solver is large, so it is loaded by the first world that has this resource. */
export const flows = defineResource({
  name: flowsName,
  create: async (context) => new (await import('./flows.ts')).Flows(context),
});
