import type { Component } from '../../engine/component.ts';
import type { Reader } from '../../engine/context.ts';
import type { Snapshot } from '../../engine/snapshot.ts';
import type { Settings } from '../settings.ts';
import type { View } from './view.ts';

/** Everything that one picture is a function of. */
export interface Shot {
  readonly snapshot: Snapshot;
  readonly reader: Reader<Component>;
  readonly view: View;
  readonly settings: Settings;
}
