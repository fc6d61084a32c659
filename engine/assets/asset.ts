/** Immutable plain data, known by the hash of its content. */
export interface Asset {
  readonly type: string;
  readonly hash: string;
  /** What of its file is left unread, or is read otherwise than as it stands. */
  readonly warnings?: readonly string[];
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

/** The circumstances in which a file is decoded. */
export interface Reading {
  /** The `edition` of the file's type that it is to be read by. */
  readonly edition: number;
  /** Whether a scene or a replay named it. A refusal that is newer than some release must then give way. */
  readonly isStored: boolean;
  /** Says what was changed in place of such a refusal. */
  noteAdjustment(message: string): void;
}

/** A kind of file that `world.load` can read. */
export interface AssetType<Loaded extends Asset = Asset> {
  readonly type: Loaded['type'];
  /** Its name in replays and in hashes, if that is not `type`. */
  readonly storedAs?: string;
  /** Counts from 1 the ways that it has read the same bytes. A replay keeps the edition of each of its files. */
  readonly edition?: number;
  /** Lower case, with the dot. */
  readonly extensions: readonly string[];
  /** `readBeside` fetches a file that this one names by relative URI; its bytes join the hash. */
  decode(
    bytes: Uint8Array,
    readBeside: (uri: string) => Promise<Uint8Array>,
    reading: Reading,
  ): Promise<Omit<Loaded, 'type' | 'hash'>>;
}
