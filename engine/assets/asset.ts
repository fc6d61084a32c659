/** Immutable plain data, known by the hash of its content. */
export interface Asset {
  readonly type: string;
  readonly hash: string;
}

/** Numbers in rows along +Z and columns along +X. */
export interface Grid {
  readonly rows: number;
  readonly columns: number;
  readonly values: Float64Array;
}

/** A grid written into a component rather than read from a file. */
export interface GridAsset extends Asset, Grid {
  readonly type: 'grid';
}

/** A kind of file that `world.load` can read. */
export interface AssetType<Loaded extends Asset = Asset> {
  readonly type: Loaded['type'];
  /** Lower case, with the dot. */
  readonly extensions: readonly string[];
  /** `readBeside` fetches a file that this one names by relative URI; its bytes join the hash. */
  decode(bytes: Uint8Array, readBeside: (uri: string) => Promise<Uint8Array>): Promise<Omit<Loaded, 'type' | 'hash'>>;
}
