import { answerRequests } from './simulation/answer.ts';

// A game's modules import `reprise` from here, and so share this copy of it.
export * from 'reprise';

const answer = answerRequests((message) => postMessage(message));
addEventListener('message', ({ data }) => answer(data));
