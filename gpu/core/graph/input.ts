import type { Component } from '../../../engine/component.ts';
import type { Reader } from '../../../engine/context.ts';
import type { Field, Fields, Values } from '../../../engine/fields/field.ts';
import type { Snapshot } from '../../../engine/snapshot.ts';
import type { View } from '../view.ts';

/** What a picture shows, beside opaque solids. */
export interface Shown {
  /** Glass is blended in a picture, stops the ray in a sensor view, or is left out. */
  readonly glass: 'blended' | 'solid' | 'hidden';
  readonly smoke: boolean;
  readonly water: boolean;
}

export const everythingShown: Shown = { glass: 'blended', smoke: true, water: true };

/** A snapshot and the renderer's settings, which decide the features that are needed. */
export interface SceneInput {
  /** It reads the snapshot. A renderer keeps one reader, so what that has `cached` lasts from frame to frame. */
  readonly reader: Reader<Component>;
  /** The values of one feature's settings. */
  settings<Own extends Fields>(fields: Own): Readonly<Values<Own>>;
}

/** Everything that one picture is a function of. */
export interface FrameInput extends SceneInput {
  readonly snapshot: Snapshot;
  readonly view: View;
  readonly shown: Shown;
}

/** Marks a setting that trades quality for time. A value outside its range is clamped, and not refused. */
export function qualitySetting(spec: Field<number>): Field<number> {
  return Object.assign({ isClamped: true }, spec);
}
