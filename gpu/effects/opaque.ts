/** A picture of all that is opaque: linear radiance, and metres along the view axis. */
export interface Opaque {
  readonly sceneRadiance: GPUTextureView;
  readonly sceneDepth: GPUTextureView;
}
