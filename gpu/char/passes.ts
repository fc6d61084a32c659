import { fire, fireSmokeLifetime } from '../../components/fire.ts';
import { charOf, type Flammable, flammable } from '../../components/flammable.ts';
import { material } from '../../components/material.ts';
import { pointToWorld, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import { smoothstep } from '../../engine/math/index.ts';
import { outlineOf, partsOf } from '../../queries/burning/outline.ts';
import { solidsOf } from '../../queries/solids/solids.ts';
import { entitiesWhere } from '../../queries/tracked.ts';
import { axesOf } from '../core/axes.ts';
import { computePipeline } from '../core/device/pipelines.ts';
import type { Frame } from '../core/graph/frame.ts';
import { definePass } from '../core/graph/pass.ts';
import { relative } from '../core/view.ts';
import surfaceModule from '../surfaces/surface.wesl';
import { burntGrounds, provideBurns } from './burnt-grounds.ts';
import charShader, { type Charred } from './char.wesl';
import { spreadOf } from './spread.ts';

const paintChar = computePipeline(charShader);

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

function recordsOfThing({ reader, snapshot, view }: Frame, id: number): Charred[] {
  const settings = reader.view(id, flammable) as Flammable;
  const parts = partsOf(reader, solidsOf(reader), id);
  const shared = {
    origin: relative(view, pointToWorld(worldPose(reader, id), settings.origin)),
    spread: spreadOf(settings, () => outlineOf(reader, solidsOf(reader), id)),
    char: charOf(settings),
    ground: 0,
    ...glowOf(reader, id, snapshot.time + snapshot.timeOffset),
  };
  return parts.map(({ id, pose }) => ({
    ...shared,
    id,
    checks: ['plain', 'planks'].includes(reader.view(id, material)?.surface ?? 'plain'),
    axes: axesOf(pose.rotation).flat(),
    position: relative(view, pose.position),
  }));
}

/** Replaces the opaque surfaces with their charred selves. Grass does not grow on those. */
export const charSurfaces = definePass({
  name: 'char',
  pipelines: [paintChar],
  when: (frame) => charredThings(frame.reader).length + frame.get(burntGrounds).length > 0,
  run(frame) {
    const grounds = frame.get(burntGrounds).map(({ bed: { id, pose } }, index) => ({
      id,
      axes: axesOf(pose.rotation).flat(),
      position: relative(frame.view, pose.position),
      ...{ origin: [0, 0, 0], spread: 0, char: 0, glow: 0, clock: 0, checks: false, ground: index + 1 },
    }));
    const things = charredThings(frame.reader).flatMap((id) => recordsOfThing(frame, id));
    const charred = [...grounds, ...things].sort((a, b) => Number(a.id) - Number(b.id));
    if (charred.length === 0) return;
    provideBurns(frame);
    const [firstOut, secondOut] = ['first', 'second'].map((part) =>
      frame.texture(`charred surface, ${part}`, 'rgba32uint'),
    );
    frame.dispatch(paintChar, frame.view.size, { charred, firstOut, secondOut });
    frame.provide(surfaceModule, { surfaceFirst: firstOut, surfaceSecond: secondOut });
  },
});
