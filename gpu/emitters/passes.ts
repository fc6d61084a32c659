import { chargeScale, scorchRadius, scorchStrength } from '../../components/explosion/scaling.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { quat, smoothstep, vec3 } from '../../engine/math/index.ts';
import { poolOf } from '../../queries/clouds/screens.ts';
import { builtInKinds } from '../../queries/effects/built-in.ts';
import { type CauseKind, effectKind } from '../../queries/effects/causes.ts';
import type { Emitter } from '../../queries/effects/emitter.ts';
import { Evaluator, waterLevelUnder } from '../../queries/effects/evaluator.ts';
import { obstaclesOf } from '../../queries/effects/obstacles.ts';
import { EmitterTracker } from '../../queries/effects/tracker.ts';
import { watersOf } from '../../queries/water/waters.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { activeExplosions } from '../effects/active.ts';
import { groundLevel } from '../effects/bursts.ts';
import { burntFrom } from '../effects/scorch.ts';
import { effectSettings } from '../effects/settings.ts';
import { surroundings } from '../effects/surroundings.ts';
import { type Decal, decalList } from '../lights/lists.ts';
import { emitterLists } from '../particles/lists.ts';
import { cloudList } from '../smoke/lists.ts';
import { listFew } from './few.ts';

const charColor: vec3.Vec3 = [0.014, 0.012, 0.011];

const createListing = (reader: Reader<Component>) => ({
  evaluator: new Evaluator(),
  trackers: new Map(
    [effectKind, ...Object.values(builtInKinds)].map((kind) => [kind, new EmitterTracker(reader, kind)]),
  ),
});

/** Lists the emitters of one component, and their lights, decals and volumes. */
function listEmitters(frame: Frame, kind: CauseKind): void {
  const settings = frame.settings(effectSettings);
  if (!settings.enabled) return;
  const { evaluator, trackers } = frame.reader.cached(createListing);
  const all = (trackers.get(kind) as EmitterTracker).current(settings);
  if (all.length === 0) return;
  const obstacles = obstaclesOf(frame.reader);
  const { weather, grounds, gravity, strongestWind } = frame.get(surroundings);
  const waters = watersOf(frame.reader);
  const showing: Emitter[] = [];
  evaluator.setWorld(weather, grounds);
  for (const emitter of all) {
    if (!emitter.advance(weather)) continue;
    emitter.findObstacles(obstacles, gravity, strongestWind);
    if (emitter.collides) {
      emitter.meet(grounds);
      emitter.record.waterLevel = waterLevelUnder(waters, emitter);
    }
    if (emitter.age <= emitter.fewEnd) listFew(frame, evaluator, emitter);
    const pool = frame.shown.smoke && poolOf(frame.reader, emitter);
    if (pool) frame.add(cloudList, pool);
    showing.push(emitter);
  }
  if (frame.shown.smoke && showing.length > 0) frame.add(emitterLists, showing);
}

function listScorchMarks(frame: Frame): void {
  for (const effect of activeExplosions(frame)) {
    const { fields, age, position } = effect;
    const opacity = 0.96 * scorchStrength(fields, age) * smoothstep(0, 0.05, age / chargeScale(fields));
    if (opacity === 0) continue;
    const radius = scorchRadius(fields);
    const mark: Decal = {
      kind: 'scorch',
      position: [position[0], groundLevel(frame, effect), position[2]],
      rotation: quat.between([0, 1, 0], vec3.normalize(fields.groundNormal)),
      halfExtents: [radius, 0.7 * radius, radius],
      color: charColor,
      opacity,
      seed: fields.seed,
    };
    frame.add(decalList, burntFrom(frame, position, mark, fields.scorched));
  }
}

export const listExplosions = definePass({
  name: 'explosions',
  run(frame) {
    if (frame.settings(effectSettings).scorchMarks) listScorchMarks(frame);
    listEmitters(frame, builtInKinds.explosion);
  },
});

export const listGunfire = definePass({
  name: 'gunfire',
  run(frame) {
    listEmitters(frame, builtInKinds.launch);
    if (frame.settings(effectSettings).tracers) listEmitters(frame, builtInKinds.projectile);
    listEmitters(frame, builtInKinds.hit);
  },
});

export const listFires = definePass({ name: 'fires', run: (frame) => listEmitters(frame, builtInKinds.fire) });

export const listEffects = definePass({ name: 'effects', run: (frame) => listEmitters(frame, effectKind) });
