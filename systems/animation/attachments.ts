import { attachment } from '../../components/animation/attachment.ts';
import { nodeIndex, requireNode } from '../../components/animation/node-name.ts';
import { modelOf, shape } from '../../components/shape/shape.ts';
import { transform } from '../../components/transform.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { RepriseError } from '../../engine/error.ts';
import { quat, vec3 } from '../../engine/math/index.ts';
import { defineSystem } from '../../engine/system.ts';
import { ModelPose } from '../../queries/animation/pose.ts';
import { posingOf } from '../../queries/animation/posing.ts';

/** Refuses a component that names a node which the model of the entity's parent does not have. */
export function requireParentNode(context: Context<Component>, id: number, component: string, node: string): void {
  const model = modelOf(context.view(context.parentOf(id) ?? 0, shape));
  if (!model) throw new RepriseError(`an ${component} needs a parent whose shape is a mesh`, { path: [component] });
  requireNode(model, node, [component, 'node']);
}

/** Moves the entities that are attached to a model to where their nodes are now. */
export function moveAttached(context: Context<Component>, owner: number): void {
  const attached = context.childrenOf(owner).filter((child) => context.has(child, attachment));
  const posing = attached.length > 0 ? posingOf(context, owner) : undefined;
  if (!posing) return;
  const pose = new ModelPose(posing, context.time);
  for (const child of attached) {
    const given = context.view(child, attachment);
    const node = given ? nodeIndex(posing.model, given.node) : -1;
    if (!given || node < 0) continue;
    const carrier = pose.poseOf(node);
    const position = vec3.add(carrier.position, quat.rotate(carrier.rotation, given.position));
    context.set(child, { [transform.name]: { position, rotation: quat.multiply(carrier.rotation, given.rotation) } });
  }
}

export function settleAttachment(context: Context<Component>, id: number): void {
  requireParentNode(context, id, attachment.name, context.view(id, attachment)?.node as string);
  moveAttached(context, context.parentOf(id) as number);
}

/** A change to a pose moves what is attached at once. This follows the rest: time, a new parent, a new model. */
export const attachments = defineSystem({
  name: 'attachments',
  run(context: Context<Component>) {
    for (const owner of new Set(context.query(attachment).flatMap((id) => context.parentOf(id) ?? [])))
      moveAttached(context, owner);
  },
});
