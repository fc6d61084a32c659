import type { vec3 } from '../../engine/math/index.ts';
import { type DebugLineKind, debugLines } from '../../queries/debug/lines.ts';
import { computePipeline, renderPipeline } from '../core/device/pipelines.ts';
import { definePass } from '../core/graph/pass.ts';
import { drawCall } from '../core/graph/recorder.ts';
import { relative } from '../core/view.ts';
import shader from './lines.wesl';
import { debugSettings } from './settings.ts';

const over: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
const paint = renderPipeline(
  shader,
  { vertex: 'place', fragment: 'paint' },
  { colorFormat: 'rgba8unorm', blend: { color: over, alpha: over } },
);
const lay = computePipeline(shader, 'lay');

const styles: Record<DebugLineKind, { color: vec3.Vec3; halfWidth: number }> = {
  fixed: { color: [0.35, 0.35, 0.35], halfWidth: 0.5 },
  kinematic: { color: [0.05, 0.3, 1], halfWidth: 0.7 },
  awake: { color: [0.1, 1, 0.1], halfWidth: 0.7 },
  asleep: { color: [0.02, 0.3, 0.3], halfWidth: 0.7 },
  sensor: { color: [1, 0.8, 0], halfWidth: 0.7 },
  joint: { color: [1, 0.05, 1], halfWidth: 1 },
  wheel: { color: [0, 0.9, 1], halfWidth: 0.7 },
  contact: { color: [1, 0.02, 0], halfWidth: 1.3 },
};

export const drawDebugLines = definePass({
  name: 'debug view',
  pipelines: [paint, lay],
  when: (frame) => frame.settings(debugSettings).debugBodies,
  run(frame) {
    const { view, reader } = frame;
    const lines = debugLines(reader, { around: view.position }).map(({ kind, from, to }) => ({
      ...styles[kind],
      start: relative(view, from),
      end: relative(view, to),
    }));
    if (lines.length === 0) return;
    const drawnLines = frame.texture('debug lines', 'rgba8unorm');
    const result = frame.texture('picture with debug lines', 'rgba16float');
    frame.render({ color: drawnLines }, [drawCall(paint, { lines }, (pass) => pass.draw(6, lines.length))]);
    frame.dispatch(lay, view.size, { drawnLines, result });
    frame.radiance = result;
  },
});
