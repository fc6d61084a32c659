/** Immutable plain data, known by the hash of its content. */
export interface Asset {
  readonly type: string;
  readonly hash: string;
  /** What of its file is left unread, or is read otherwise than as it stands. */
  readonly warnings?: readonly string[];
}

/** What an asset was decoded from, which is what a replay holds of it. */
export interface AssetFiles {
  readonly src: string;
  readonly type: string;
  readonly bytes: Uint8Array;
  /** The files that it names, by URI. */
  readonly beside: Readonly<Record<string, Uint8Array>>;
  /** By default 1. */
  readonly edition?: number;
}

/** An asset that was made in code. It carries its file, so a field takes it in place of a path, with no `world.load`. */
export type MadeAsset<Loaded extends Asset = Asset> = Loaded & { readonly files: AssetFiles };

export function isMade(value: unknown): value is MadeAsset {
  return typeof (value as Partial<MadeAsset> | null)?.files?.src === 'string';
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
  /** Its name, for messages. */
  readonly src?: string;
  /** The `edition` of the file's type that it is to be read by. */
  readonly edition: number;
  /** Whether a scene or a replay named it. A refusal that is newer than some release must then give way. */
  readonly isStored: boolean;
  /** Whether it came out of a replay or a saved checkpoint, and so may be anyone's. */
  readonly isFromReplay?: boolean;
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
