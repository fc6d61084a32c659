import { fire, fireSmokeLifetime } from '../../components/fire.ts';
import { charOf, type Flammable, flammable } from '../../components/flammable.ts';
import { material } from '../../components/material.ts';
import { pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { smoothstep, type vec3 } from '../../engine/math/index.ts';
import { outlineOf, outlineOfSolid, partsOf } from '../../queries/burning/outline.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { axesOf } from '../core/axes.ts';
import { defineList } from '../core/graph/channel.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { relative, sphereOnScreen } from '../core/view.ts';
import { burntGrounds } from './burnt-grounds.ts';
import type { Charred } from './scars.wesl';
import { spreadOf } from './spread.ts';

export const charList = defineList<Charred & { readonly id: number; readonly position: vec3.Vec3 }>('charred solids');

const charredThings = entitiesWhere([flammable], (reader, id) => !!reader.view(id, flammable)?.burnt);

/** Embers outlast the flames, for as long as the smoke does; unless water has put them out. */
function glowOf(reader: Reader<Component>, id: number, time: number): Pick<Charred, 'glow' | 'clock'> {
  for (const child of reader.childrenOf(id).toReversed()) {
    const flames = reader.view(child, fire);
    if (!flames) continue;
    const clock = time - flames.startTime;
    const { dousedAge, duration } = flames;
    const cooled = dousedAge === undefined ? smoothstep(0, fireSmokeLifetime, clock - duration) : clock - dousedAge;
    return { glow: Math.max(1 - cooled, 0), clock };
  }
  return { glow: 0, clock: 0 };
}

function listThing(frame: Frame, id: number): void {
  const { reader, snapshot, view } = frame;
  const settings = reader.view(id, flammable) as Flammable;
  const parts = partsOf(reader, solidsOf(reader), id);
  const shared = {
    origin: relative(view, pointToWorld(worldPose(reader, id), settings.origin)),
    spread: spreadOf(settings, () => outlineOf(reader, solidsOf(reader), id)),
    char: charOf(settings),
    ground: 0,
    ...glowOf(reader, id, snapshot.time + snapshot.timeOffset),
  };
  for (const part of parts) {
    const { position, rotation, halfExtents } = outlineOfSolid(part);
    if (!part.shape.visible || !sphereOnScreen(view, relative(view, position), Math.hypot(...halfExtents))) continue;
    const checks = ['plain', 'planks'].includes(reader.view(part.id, material)?.surface ?? 'plain');
    frame.add(charList, {
      ...shared,
      id: part.id,
      checks,
      halfExtents,
      axes: axesOf(rotation).flat(),
      position: relative(view, position),
    });
  }
}

export const listChar = definePass({
  name: 'char',
  run(frame) {
    for (const [index, { bed }] of frame.get(burntGrounds).entries()) {
      frame.add(charList, {
        id: bed.id,
        axes: axesOf(bed.pose.rotation).flat(),
        position: relative(frame.view, bed.pose.position),
        ground: index + 1,
        ...{ halfExtents: [0, 0, 0], origin: [0, 0, 0], spread: 0, char: 0, glow: 0, clock: 0, checks: false },
      });
    }
    for (const id of charredThings(frame.reader)) listThing(frame, id);
  },
});
