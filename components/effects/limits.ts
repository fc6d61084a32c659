/** What one effect may hold. Each is checked when it is read, and again with the parameters of each spawn. */
export const effectLimits = Object.freeze({
  /** Bytes of text in its file. */
  bytes: 1_000_000,
  layers: 64,
  /** A layer of the effect itself is at depth 1, and its children at depth 2. */
  depth: 4,
  parameters: 32,
  /** Keys in one curve. */
  keys: 32,
  /** Particles at one time. Each triangle of a mesh counts as one. */
  particles: 4_000_000,
  /** The sum of each particle's `cost`, in which a particle that flies freely counts as 1. */
  cost: 64_000_000,
  /** Lights, decals and volumes at one time. The CPU works these out. */
  lightsDecalsAndVolumes: 256,
  /** The loops of one layer that have live particles at one time. */
  loops: 1024,
  /** Pixels along a side of a texture. */
  textureSide: 4096,
  triangles: 20_000,
});
