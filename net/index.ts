export { sessionLimits } from './limits.ts';
export type { SessionOptions } from './protocol/options.ts';
export type { PeerStats, SessionNotice, SessionStats, SessionStatus } from './protocol/reports.ts';
export { createSession, type Session, type SessionUpdate } from './session.ts';
export { createTransportPair } from './transports/pair.ts';
export { dataChannelTransport, webSocketTransport } from './transports/sockets.ts';
export type { Transport } from './transports/transport.ts';
