import type { FlowSolver } from '../../systems/flow/solver/solver.ts';
import type { Store } from '../cache/journal.ts';
import { Mirror } from '../cache/mirror.ts';
import type { Traffic } from './accelerator.ts';
import { DeviceGrid } from './device-grid.ts';
import { buildKernels } from './kernels.ts';
import { findFault } from './self-test.ts';

export type MakeMirror = (solver: FlowSolver, store: Store) => Mirror;

/** Builds the solver for a device and tests it. It throws if the device cannot be trusted. */
export async function openWorkshop(
  device: GPUDevice,
  traffic: Traffic,
  fail: (cause: Error) => void,
): Promise<MakeMirror> {
  const workshop = { device, kernels: await buildKernels(device), traffic, fail };
  const fault = await findFault({ ...workshop, traffic: { ...traffic } });
  if (fault) throw new Error(`it failed the self-test: ${fault}`);
  return (solver, store) => new Mirror(new DeviceGrid(workshop, solver), solver, store, traffic);
}
