import { defineChannel } from '../core/graph/channel.ts';

/** The water of the last frame. With none in view, all but `bodyCount` are 0 or false. */
export interface WaterDiagnostics {
  readonly bodyCount: number;
  readonly bodiesDrawn: number;
  /** Of the surface's mesh. Still water, and water too far off to show waves, needs none. */
  readonly tilesDrawn: number;
  readonly trianglesDrawn: number;
  /** The scene was read, to be refracted. */
  readonly sceneCaptured: boolean;
  readonly screenSpaceReflections: boolean;
  readonly cameraUnderwater: boolean;
  readonly underwaterFogDrawn: boolean;
  readonly skyCaptureFaceSize: number;
  readonly timeSeconds: number;
  /** Those of `bodiesDrawn` that flow. */
  readonly flowBodies: number;
}

export const noWater: WaterDiagnostics = {
  bodyCount: 0,
  bodiesDrawn: 0,
  tilesDrawn: 0,
  trianglesDrawn: 0,
  sceneCaptured: false,
  screenSpaceReflections: false,
  cameraUnderwater: false,
  underwaterFogDrawn: false,
  skyCaptureFaceSize: 0,
  timeSeconds: 0,
  flowBodies: 0,
};

export const waterDiagnostics = defineChannel('water diagnostics', () => noWater);
