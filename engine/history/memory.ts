import { isNode, isPlainContainer, RetainedGraph } from '../retained-graph.ts';

// Sizes in V8 on a 64-bit machine, roughly.
const bytesPerValue = 8;
const bytesPerObject = 56;
const bytesPerBuffer = 200;
const bytesPerMapEntry = 40;

function contentsOf(node: object): readonly unknown[] {
  // A view keeps all of its buffer alive.
  if (ArrayBuffer.isView(node)) return node.byteLength > 64 ? [node.buffer] : [];
  if (node instanceof Map) return [...node.keys(), ...node.values()];
  if (node instanceof Set) return [...node];
  return Array.isArray(node) ? node : Object.values(node);
}

/** What a node takes, without the nodes inside it. */
function bytesOf(node: object, contents: readonly unknown[]): number {
  if (node instanceof ArrayBuffer) return node.byteLength;
  if (ArrayBuffer.isView(node)) return bytesPerBuffer;
  let bytes = bytesPerObject + contents.length * (isPlainContainer(node) ? bytesPerValue : bytesPerMapEntry);
  // Only an array that is not frozen keeps its fractions in place; elsewhere each is an object of its own.
  const boxesNumbers = !Array.isArray(node) || Object.isFrozen(node);
  for (const value of contents) {
    if (typeof value === 'string') bytes += 2 * bytesPerValue + value.length;
    else if (typeof value === 'number' && boxesNumbers && !Number.isInteger(value)) bytes += 2 * bytesPerValue;
    else if (typeof value === 'object' && value && !isNode(value)) bytes += bytesOf(value, Object.values(value));
  }
  return bytes;
}

/** The memory that some states hold together, whatever holds it. What they share is counted once. */
export class MemoryMeter {
  bytes = 0;
  readonly #graph = new RetainedGraph<number>({
    contentsOf,
    added: (node, contents) => {
      const bytes = bytesOf(node, contents);
      this.bytes += bytes;
      return bytes;
    },
    dropped: (bytes) => {
      this.bytes -= bytes;
    },
  });

  add(state: object): void {
    this.#graph.retain(state);
  }

  remove(state: object): void {
    this.#graph.release(state);
  }
}
