import { vec3 } from '../../engine/math/index.ts';
import type { Emitter } from '../../queries/effects/emitter.ts';
import type { Landscape } from '../../queries/effects/grounds.ts';
import { isWet } from '../../queries/water/surface.ts';
import { watersOf } from '../../queries/water/waters.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import { sphereInFrustum } from '../core/frustum.ts';
import { defineChannel } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import type { TransientBuffer } from '../core/graph/transient.ts';
import mirroredModule from '../effects/mirrored.wesl';
import screenModule, { mirrorScale } from '../effects/screen.wesl';
import { effectSettings } from '../effects/settings.ts';
import { surroundings } from '../effects/surroundings.ts';
import { hasVeil } from '../effects/veil.ts';
import { glassLayerCount } from '../glass/feature.ts';
import { provideGrounds } from '../ground/terrains.ts';
import { skyDescription, sunDirectionOf } from '../sky/description.ts';
import { smokeInView } from '../smoke/lists.ts';
import { smokeSettings } from '../smoke/settings.ts';
import { visibleWater } from '../water/feature.ts';
import adjustShader from './adjust.wesl';
import evaluateShader, { slotsInRow } from './evaluate.wesl';
import fitShader from './fit.wesl';
import { Gathering } from './gathering.ts';
import { emitterLists, hasSprites } from './lists.ts';
import mirrorShader from './mirror.wesl';
import { withOwnShaders } from './programs.ts';
import { Particle } from './records.ts';
import type { RunList } from './runs.ts';
import { cast, castShadows } from './shadows.ts';
import { mostSorted, sortingPipelines, sortSprites } from './sorting.ts';
import sourceModule from './sources.wesl';
import speckModule, { speckWords } from './specks.wesl';
import tableModule from './table.wesl';

const evaluate = computePipeline(evaluateShader);
const fit = computePipeline(fitShader);
export const adjust = computePipeline(adjustShader);
export const drawMirror = computePipeline(mirrorShader);

/** The cells that all specks together may cover, and the share of the picture's height that one may span. */
const [mostSpeckCells, widestSpeck] = [2 ** 31, 1 / 12];
/** An effect's shadow is looked for this many times its reach from it. */
const shadowReach = 2;

interface Evaluated {
  readonly particles: TransientBuffer;
  readonly hasMirror: boolean;
  readonly grounds: readonly Landscape[];
}

export const evaluated = defineChannel<Evaluated>('particles');

/** The height in the world of the water that mirrors particles: the highest in view that is under the camera. */
function mirrorHeight(frame: Frame): number | undefined {
  const { bodies = [], overhead } = frame.get(visibleWater) ?? {};
  if (overhead || bodies.length === 0) return undefined;
  const { position } = frame.view;
  const waters = watersOf(frame.reader);
  // Water that flows has left the level that it started at.
  if (bodies.some(({ flow }) => flow) && waters.findAt(position) && isWet(waters.found)) return waters.found.height;
  const heights = bodies.map(({ center }) => center[1]).filter((height) => height < position[1]);
  return heights.length > 0 ? Math.max(...heights) : undefined;
}

/** How water mirrors and refracts effects, as screen.wesl has it. */
export function screenOf(frame: Frame): { overhead: readonly number[]; hasMirror: boolean; mirrorLevel: number } {
  const mirror = mirrorHeight(frame);
  const overhead = frame.get(visibleWater)?.overhead ?? [0, 0];
  return { overhead, hasMirror: mirror !== undefined, mirrorLevel: (mirror ?? 0) - frame.view.position[1] };
}

/** The emitters that may be seen, or whose shadows or mirror images may. */
function emittersInView(frame: Frame, mirror: number | undefined, sunward: vec3.Vec3 | undefined): Emitter[] {
  const { frustum, position: eye } = frame.view;
  const { gravity, strongestWind } = frame.get(surroundings);
  // From under water, the whole sky is seen in Snell's window.
  const seesAll = frame.get(visibleWater)?.overhead !== undefined;
  const seen: Emitter[] = [];
  const place: vec3.Vec3 = [0, 0, 0];
  for (const list of frame.get(emitterLists)) {
    for (const emitter of list) {
      const reach = emitter.reachIn(gravity, strongestWind);
      for (let axis = 0; axis < 3; axis++) place[axis] = emitter.position[axis] - eye[axis];
      const isSeen =
        seesAll ||
        sphereInFrustum(frustum, place, reach) ||
        (mirror !== undefined &&
          sphereInFrustum(frustum, place.with(1, 2 * (mirror - eye[1]) - place[1]) as vec3.Vec3, reach)) ||
        (sunward &&
          emitter.castsShadow &&
          sphereInFrustum(frustum, vec3.addScaled(place, sunward, -shadowReach * reach), (1 + shadowReach) * reach));
      if (isSeen) seen.push(emitter);
    }
  }
  return seen;
}

function evaluateRuns(frame: Frame, list: RunList, areSpecks: boolean, out: TransientBuffer): void {
  const { count, slots } = list;
  const unused = frame.buffer('unused output', Particle.size);
  frame.dispatch(evaluate, [Math.min(slots, slotsInRow), Math.ceil(slots / slotsInRow)], {
    runList: { count, slots, areSpecks },
    runs: list.buffer.flush(),
    ...(areSpecks
      ? { particlesOut: unused, specksOut: out }
      : { particlesOut: out, specksOut: unused, speckGrid: null, sceneDepth: null, daylight: null }),
  });
}

/** Works out the particles that are sorted, and provides their shade. Surfaces and clouds are lit after this. */
export const evaluateParticles = definePass({
  name: 'particles',
  pipelines: [evaluate, fit, cast],
  when: (frame) => frame.get(emitterLists).length > 0,
  run(frame) {
    const { position: eye } = frame.view;
    const mirror = mirrorHeight(frame);
    const hasMirror = mirror !== undefined;
    const sunward = frame.settings(smokeSettings).smokeShadows ? sunDirectionOf(frame.get(skyDescription)) : undefined;
    const emitters = emittersInView(frame, mirror, sunward);
    const gathering = frame.state(Gathering);
    const { store, sorted, specks } = gathering;
    store.beginFrame(String(frame.settings(effectSettings).replayShaders));
    gathering.listRuns(frame, emitters, mostSorted(frame, hasMirror));
    if (gathering.leftOut > 0) {
      emitters.sort((a, b) => a.distanceFrom(eye) - b.distanceFrom(eye));
      gathering.listRuns(frame, emitters, mostSorted(frame, hasMirror));
    }
    Object.assign(frame.counts, { particles: sorted.slots + specks.slots, particlesLeftOut: gathering.leftOut });
    if (sorted.slots + specks.slots === 0) return;

    const { weather, grounds } = frame.get(surroundings);
    const { gravity, wind, drifts } = weather;
    gathering.writeEmitters(emitters, eye, weather);
    const conditions = { gravity, wind, firstGust: store.addPassing(drifts), gustCount: drifts.length / 4 };
    frame.provide(tableModule, { effectTable: store.table.flush() });
    frame.provide(sourceModule, { conditions, emitters: gathering.emitters.flush(), layers: store.layers.flush() });
    store.provideLooks(frame);
    frame.provide(screenModule, { screen: screenOf(frame) });
    const met = emitters.some(({ record }) => record.grounds) ? grounds : [];
    provideGrounds(frame, met, 'ownY');
    const particles = frame.buffer('particles', sorted.slots * Particle.size);
    frame.set(evaluated, { particles, hasMirror, grounds: met });
    if (sorted.slots === 0) return;
    evaluateRuns(frame, sorted, false, particles);
    if (gathering.hasShaders) {
      const own = withOwnShaders(frame, adjust);
      if (own !== adjust) frame.dispatch(own, [sorted.slots], { particlesOut: particles });
    }
    if (emitters.some(({ obstacles }) => obstacles)) frame.dispatch(fit, [sorted.slots], { particlesOut: particles });
    if (sunward && gathering.casterSlots > 0) castShadows(frame, gathering, particles, sunward);
  },
});

function addSpecks(frame: Frame, { specks: list, hidesLight }: Gathering, { hasMirror, grounds }: Evaluated): void {
  const { view, device } = frame;
  const cellsAt = (side: number): number[] => view.size.map((pixels) => Math.ceil(pixels / side));
  const bytesAt = (side: number): number =>
    (hasMirror ? [side, side * mirrorScale] : [side])
      .map(cellsAt)
      .reduce((sum, [columns, rows]) => sum + 4 * speckWords * columns * rows, 0);
  let side = 1;
  while (bytesAt(side) > device.limits.maxStorageBufferBindingSize) side++;
  const keepsDepths =
    hidesLight ||
    frame.get(hasVeil) ||
    !!(frame.get(smokeInView) ?? frame.get(visibleWater) ?? frame.get(glassLayerCount));
  const mostCells = Math.min(mostSpeckCells / list.slots, Math.max((widestSpeck * view.size[1]) / side, 16) ** 2);
  const speckSums = frame.zeroedBuffer('specks', bytesAt(side));
  frame.provide(speckModule, { speckGrid: { size: cellsAt(side), side, keepsDepths, mostCells }, speckSums });
  // Other features have provided grounds of their own since the sorted particles were worked out.
  provideGrounds(frame, grounds, 'ownY');
  evaluateRuns(frame, list, true, speckSums);
}

/** Provides the particles as the picture has them, and as water mirrors them. */
export const laySprites = definePass({
  name: 'particles',
  pipelines: [...sortingPipelines, drawMirror],
  when: (frame) => frame.get(evaluated) !== undefined,
  run(frame) {
    const { particles, hasMirror } = frame.get(evaluated) as Evaluated;
    const gathering = frame.state(Gathering);
    if (gathering.specks.slots > 0) addSpecks(frame, gathering, frame.get(evaluated) as Evaluated);
    if (gathering.sorted.slots > 0) sortSprites(frame, particles, gathering.sorted.slots, hasMirror);
    frame.set(hasSprites, true);
    if (!hasMirror) return;
    frame.section = 'particle mirror';
    const [columns, rows] = frame.view.size.map((pixels) => Math.ceil(pixels / mirrorScale));
    const mirrorOut = frame.texture('mirrored particles', 'rgba16float', [columns, 2 * rows]);
    frame.dispatch(withOwnShaders(frame, drawMirror), [columns, rows], { mirrorOut });
    frame.provide(mirroredModule, { mirroredParticles: mirrorOut });
  },
});
