export { type FlowState, flowStateOf, readFlow } from '../../components/flow/state.ts';
export { type FlowDiagnostics, flowDiagnostics, resetFlow, waterVolume } from './calls.ts';
