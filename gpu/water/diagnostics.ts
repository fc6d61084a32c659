import type { Shot } from '../common/shot.ts';
import type { WaterDiagnostics } from '../types.ts';
import type { DrawnBody } from './bounds.ts';
import { type Tiling, tileSide } from './tiles.ts';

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

/** Of a frame that draws `drawn` out of `bodyCount` bodies. */
export function diagnosticsOf(
  shot: Shot,
  bodyCount: number,
  drawn: readonly DrawnBody[],
  tilings: readonly Tiling[],
  cameraUnderwater: boolean,
): WaterDiagnostics {
  const { settings, snapshot } = shot;
  const tilesDrawn = tilings.reduce((sum, { tiles }) => sum + tiles.length, 0);
  if (drawn.length === 0) return { ...noWater, bodyCount };
  return {
    bodyCount,
    bodiesDrawn: drawn.length,
    tilesDrawn,
    trianglesDrawn: tilesDrawn * 2 * tileSide(shot) ** 2,
    sceneCaptured: true,
    screenSpaceReflections: settings.waterScreenSpaceReflections,
    cameraUnderwater,
    underwaterFogDrawn: cameraUnderwater && settings.waterUnderwaterView,
    skyCaptureFaceSize: settings.waterSkyCaptureResolution,
    timeSeconds: snapshot.time,
    flowBodies: drawn.filter(({ flow }) => flow).length,
  };
}
