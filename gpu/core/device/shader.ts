// What importing a `.wesl` file gives. The build generates these values and their types from the shader's own text.

/** One member of a struct. Its scalars come `run` at a time, one run in every `pitch`, up to `capacity` in all. */
export interface StructMember {
  readonly name: string;
  /** In bytes. */
  readonly offset: number;
  readonly scalar: 'f32' | 'u32' | 'i32';
  readonly run: number;
  readonly pitch: number;
  readonly capacity: number;
}

/** How a WGSL struct is laid out in memory. */
export interface StructLayout<Values = never> {
  readonly name: string;
  /** In bytes. */
  readonly size: number;
  readonly members: readonly StructMember[];
  /** This is never present. It carries the type of the values that fill the struct. */
  readonly takes?: (values: Values) => void;
}

/** A buffer, a texture or a sampler that a shader declares. */
export interface ShaderResource {
  readonly name: string;
  /** The file that declares it, then its name. This tells it from a resource of the same name in another file. */
  readonly key: string;
  readonly kind: 'buffer' | 'texture' | 'sampler';
  /** Whether the shader may write to it. */
  readonly isWritten?: boolean;
  /** Whether it reads as zeros in a frame in which no pass provides it. */
  readonly isOptional?: boolean;
  /** The fewest bytes that a buffer may have. */
  readonly size?: number;
  /** The struct that a buffer holds, or holds a list of. */
  readonly struct?: StructLayout;
  readonly isList?: boolean;
  readonly dimension?: GPUTextureViewDimension;
  readonly sampleType?: 'f32' | 'u32' | 'i32' | 'depth';
}

export interface EntryPoint {
  /** The number of each resource that it uses, by name. */
  readonly bindings: Readonly<Record<string, number>>;
  /** The names of the overrides that it uses. */
  readonly overrides: readonly string[];
  readonly workgroup: readonly number[];
}

/** What each entry point of a shader must be given, and the overrides that it may be given. */
export type EntryTypes = Record<string, { readonly bindings: object; readonly overrides: object }>;

export type Overrides = Readonly<Record<string, number | boolean>>;

/** A file with entry points, linked with everything that it imports. */
export interface Shader<Entries extends EntryTypes = EntryTypes> {
  readonly label: string;
  readonly code: string;
  readonly resources: Readonly<Record<string, ShaderResource>>;
  readonly entries: { readonly [Name in keyof Entries]: EntryPoint };
  /** This is never present. It carries the types of the entry points. */
  readonly types?: Entries;
}

/** A file with no entry points. One pass provides the resources that it declares, and later shaders import them. */
export interface ShaderModule<Bindings> {
  readonly label: string;
  readonly resources: Readonly<Record<string, ShaderResource>>;
  /** This is never present. It carries the type of what must be provided. */
  readonly takes?: (bindings: Bindings) => void;
}
