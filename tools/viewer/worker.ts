import { createRequestHandler } from './simulation/requests.ts';

// A game's modules import `reprise` from here, and so share this copy of it.
export * from 'reprise';

const handle = createRequestHandler((message) => postMessage(message));
addEventListener('message', ({ data }) => handle(data));
