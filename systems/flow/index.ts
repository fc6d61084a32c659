export { type FlowState, flowStateOf, readFlow } from '../../queries/flow/state.ts';
export { type FlowDiagnostics, flowDiagnostics, resetFlow, waterVolume } from './calls.ts';
