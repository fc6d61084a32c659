import type { GLTF } from '@gltf-transform/core';
import type { Clip, NodeTracks, Track } from '../../components/rig/rig.ts';
import { showValue } from '../../engine/error.ts';
import type { Accessors } from './accessors.ts';
import { type Inspector, pick } from './inspector.ts';
import { type NodeTree, nameOf } from './nodes.ts';

const paths = {
  translation: { property: 'position', type: 'VEC3', size: 3 },
  rotation: { property: 'rotation', type: 'VEC4', size: 4 },
  scale: { property: 'scale', type: 'VEC3', size: 3 },
  weights: { property: 'weights', type: 'SCALAR', size: 1 },
} as const;
const interpolations = ['LINEAR', 'STEP', 'CUBICSPLINE'];

function readTrack(
  { input, output, interpolation = 'LINEAR' }: GLTF.IAnimationSampler,
  { property, type }: (typeof paths)[keyof typeof paths],
  width: number,
  accessors: Accessors,
): Track {
  if (!interpolations.includes(interpolation)) throw new Error(`it has the interpolation ${showValue(interpolation)}`);
  const times = accessors.floats(input, 'SCALAR', 'its time');
  if (times.length === 0 || times.some((time, key) => time < times[key - 1])) throw new Error('its times do not rise');
  const values = accessors.floats(output, type, `its ${property}`);
  const perKey = interpolation === 'CUBICSPLINE' ? 3 * width : width;
  if (values.length !== times.length * perKey)
    throw new Error(`it has ${times.length} times, and ${values.length / perKey} values of ${property}`);
  for (let at = perKey > width ? width : 0; property === 'rotation' && at < values.length; at += perKey)
    if (!(values[at] || values[at + 1] || values[at + 2] || values[at + 3]))
      throw new Error('it has a rotation of all zeros');
  return { interpolation, times, values };
}

function readClip(json: GLTF.IGLTF, animation: GLTF.IAnimation, tree: NodeTree, accessors: Accessors): Clip {
  const tracks: (NodeTracks | undefined)[] = tree.nodes.map(() => undefined);
  let duration = 0;
  for (const { sampler, target } of animation.channels ?? []) {
    // One with no node is aimed by an extension.
    if (target?.node === undefined) continue;
    pick(json.nodes, target.node, 'node');
    if (!Object.hasOwn(paths, target.path))
      throw new Error(`it animates ${showValue(target.path)}, which a node does not have`);
    const [node, path] = [tree.find(target.node), paths[target.path as keyof typeof paths]];
    const width = node === undefined ? 0 : path.property === 'weights' ? tree.nodes[node].weights.length : path.size;
    if (node === undefined || width === 0) continue;
    const track = readTrack(pick(animation.samplers, sampler, 'sampler'), path, width, accessors);
    tracks[node] = { ...tracks[node], [path.property]: track };
    duration = Math.max(duration, track.times[track.times.length - 1]);
  }
  return { name: nameOf(animation), duration, tracks };
}

export function readClips(json: GLTF.IGLTF, tree: NodeTree, accessors: Accessors, inspector: Inspector): Clip[] {
  return (json.animations ?? []).map((animation, index) => {
    const read = (): Clip => {
      try {
        inspector.unpack(8 * tree.nodes.length);
        return readClip(json, animation, tree, accessors);
      } catch (error) {
        throw new Error(`animations[${index}]: ${(error as Error).message}`);
      }
    };
    return inspector.attempt('it moves nothing', read) ?? { name: nameOf(animation), duration: 0, tracks: [] };
  });
}
