// The package's main file brings in all seven of its generators.
declare module 'seedrandom/lib/alea.js' {
  import seedrandom from 'seedrandom';

  export default seedrandom.alea;
}

declare module 'seedrandom/lib/tychei.js' {
  export default function tychei(seed: number): () => number;
}
