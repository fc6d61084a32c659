import { posedModels } from './animation/feature.ts';
import { bounce } from './bounce/feature.ts';
import { char, hostedChar } from './char/feature.ts';
import { composite } from './composite/feature.ts';
import { computeRasterizer } from './compute_rasterizer/feature.ts';
import { repeat, type Step, step } from './core/graph/feature.ts';
import { debugView } from './debug/feature.ts';
import { decalTextures } from './decals/feature.ts';
import { effects, explosions, fires, gunfire } from './emitters/features.ts';
import { exchange } from './exchange/feature.ts';
import { finishes } from './finishes/feature.ts';
import { flames } from './flames/feature.ts';
import { glass, glassLayerCount } from './glass/feature.ts';
import { lightShadows } from './light_shadows/feature.ts';
import { lighting } from './lighting/feature.ts';
import { lights } from './lights/feature.ts';
import { models } from './models/feature.ts';
import { noise } from './noise/feature.ts';
import { particles } from './particles/feature.ts';
import { plants } from './plants/feature.ts';
import { post, presentation } from './post/feature.ts';
import { sensors } from './sensors/feature.ts';
import { shadows } from './shadows/feature.ts';
import { skyLight } from './sky/feature.ts';
import { smoke } from './smoke/feature.ts';
import { solids } from './solids/feature.ts';
import { stylized } from './stylized/feature.ts';
import { surfaceResolve } from './surfaces/feature.ts';
import { terrainTiles } from './terrain/feature.ts';
import { underwaterOverlay } from './underwater/feature.ts';
import { drawnWater, flowingWater, roughWater, tracedWater } from './water/feature.ts';

/** Every pass of a frame, in order, for every host. A renderer runs those whose feature it has loaded. */
export const passList: readonly Step[] = [
  // What there is to draw. These work on the CPU alone.
  step(lights, 'listDecals'),
  step(explosions, 'listExplosions'),
  step(stylized, 'listBalls'),
  step(gunfire, 'listGunfire'),
  step(fires, 'listFires'),
  step(flames, 'listGroundFires'),
  step(char, 'listChar'),
  step(hostedChar, 'listChar'),
  step(effects, 'listEffects'),
  step(smoke, 'listScreens'),
  { stage: 'effects listed' },
  step(drawnWater, 'listWater'),
  step(exchange, 'skipIfEmpty'),

  // The scene, and the light that falls on it.
  step(noise, 'provideNoise'),
  step(skyLight, 'provideDaylight'),
  step(solids, 'updateScene'),
  step(models, 'uploadTextures'),
  step(decalTextures, 'uploadDecalTextures'),
  step(shadows, 'fitShadowMap'),
  step(exchange, 'provideHostShadow'),
  step(lights, 'findLights'),
  step(lightShadows, 'planLightShadows'),
  step(terrainTiles, 'chooseTiles'),
  step(posedModels, 'poseModels'),
  step(solids, 'cull'),
  step(computeRasterizer, 'castShadowsByCompute'),
  step(solids, 'castSolidShadows'),
  step(models, 'castCutShadows'),
  step(glass, 'castGlassShadows'),
  step(stylized, 'castBallShadows'),
  step(bounce, 'solveProbes'),
  step(particles, 'evaluateParticles'),
  step(smoke, 'buildClouds'),
  step(flowingWater, 'mapFlows'),
  step(roughWater, 'chooseRoughPipelines'),
  step(roughWater, 'transformCascades'),
  step(drawnWater, 'uploadWater'),

  // The opaque picture: another renderer's, or our own.
  step(exchange, 'readHost'),
  step(solids, 'rasterizeSolids'),
  step(models, 'rasterizeCutOuts'),
  step(computeRasterizer, 'rasterize'),
  step(surfaceResolve, 'resolveOpaque'),
  step(char, 'charSurfaces'),
  step(finishes, 'finishOpaque'),
  step(drawnWater, 'lightUnderWater'),
  step(exchange, 'relight'),
  step(hostedChar, 'charPicture'),
  step(lights, 'binLights'),
  step(plants, 'growPlants'),
  step(lighting, 'shadeOpaque'),
  step(bounce, 'reflect'),
  step(bounce, 'showInspection'),
  step(stylized, 'drawBalls'),
  { stage: 'opaque' },
  step(exchange, 'noteOpaqueDepth'),

  // All that can be seen through.
  step(glass, 'countGlassLayers'),
  repeat(glassLayerCount, [
    step(glass, 'peelLayer'),
    step(finishes, 'finishLayer'),
    step(drawnWater, 'lightUnderWater'),
    step(glass, 'lightLayer'),
  ]),
  step(flames, 'marchFlames'),
  step(particles, 'laySprites'),
  step(drawnWater, 'findFarWater'),
  step(tracedWater, 'traceOffscreen'),
  step(drawnWater, 'shadeWater'),
  step(drawnWater, 'findWater'),
  step(tracedWater, 'traceOffscreen'),
  step(flowingWater, 'throwSpray'),
  step(flowingWater, 'drawFalls'),
  step(roughWater, 'throwSeaSpray'),
  step(drawnWater, 'shadeWater'),
  step(smoke, 'marchClouds'),
  step(composite, 'layTransparent'),
  step(finishes, 'blurBehindRoughGlass'),
  { stage: 'effects' },
  step(underwaterOverlay, 'layOverlay'),
  step(debugView, 'drawDebugLines'),

  // Where the picture goes.
  step(exchange, 'writeHostDepth'),
  step(exchange, 'writeHost'),
  step(exchange, 'fillVeil'),
  step(sensors, 'readSensors'),
  step(post, 'bloom'),
  step(post, 'toneMap'),
  step(post, 'antialias'),
  step(presentation, 'present'),
];
