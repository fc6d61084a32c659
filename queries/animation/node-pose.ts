import { requireNode } from '../../components/animation/node-name.ts';
import { composePoses, type Pose, worldPose } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import { type EntityRef, type Reader, requireEntity } from '../../engine/context.ts';
import { refuseValue } from '../../engine/error.ts';
import { refuseExtraArguments } from '../../engine/misuse.ts';
import { ModelPose } from './pose.ts';
import { posingOf } from './posing.ts';

/** Where a node of an entity's model is in the world, with its clips and its articulations. */
export function nodePose<C extends Component>(source: Reader<C>, entity: EntityRef, nodeName: string): Pose {
  refuseExtraArguments('nodePose', 3, arguments);
  const reader = source as unknown as Reader<Component>;
  const id = requireEntity(reader, entity);
  const posing = posingOf(reader, id);
  if (!posing) throw refuseValue(['id'], entity, 'the id or the name of an entity whose shape is a mesh');
  const node = requireNode(posing.model, nodeName, ['nodeName']);
  return composePoses(worldPose(reader, id), new ModelPose(posing, reader.time).poseOf(node));
}
