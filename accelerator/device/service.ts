import type { FlowService } from '../../systems/flow/grid/remote.ts';
import { CellCache } from '../cache/cell-cache.ts';
import { DeviceGrid, type SharedDevice } from './device-grid.ts';
import { buildKernels } from './kernels.ts';
import { findFault } from './self-test.ts';

/** Builds the solver for a device and tests it. It throws if the device cannot be trusted. */
export async function openFlowService(
  given: Omit<SharedDevice, 'kernels'>,
  smallestGrid: number,
): Promise<FlowService> {
  const shared = { ...given, kernels: await buildKernels(given.device) };
  // The test's own traffic is not counted.
  const fault = await findFault({ ...shared, traffic: { ...shared.traffic } });
  if (fault) throw new Error(`it failed the self-test: ${fault}`);
  return {
    createRemote(solver) {
      const { columns, rows } = solver.layout.size;
      if (columns * rows < smallestGrid) return undefined;
      return new CellCache(new DeviceGrid(shared, solver), solver, shared.traffic);
    },
  };
}
