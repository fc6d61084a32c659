export { momentOf } from 'reprise';
