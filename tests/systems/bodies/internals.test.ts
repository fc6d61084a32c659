import { expect, onTestFinished, test } from 'vitest';
import { impulseOffsets, Stepper } from '../../../systems/bodies/rapier/internals.ts';
import * as rapier from '../../../systems/bodies/rapier/rapier.ts';
import { expectWithin } from '../things.ts';

const usual = { seconds: 1 / 60, substeps: 4, passes: 1, stiffness: 1, warmStart: 1 };

async function rig() {
  await rapier.ready;
  const [stepper, world] = [new Stepper(), new rapier.World({ x: 0, y: -10, z: 0 })];
  onTestFinished(() => [stepper, world].forEach((part) => void part.free()));
  const ground = world.createRigidBody(rapier.RigidBodyDesc.fixed());
  const ball = (x, mass) => {
    const native = world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(x, 0.5, 0).setCanSleep(false));
    world.createCollider(rapier.ColliderDesc.ball(0.5).setMass(mass), native);
    return native;
  };
  const run = (step) => Array.from({ length: 60 }, () => stepper.step(world, { ...usual, ...step }, undefined));
  return { stepper, world, ground, ball, run };
}

test('a contact with a fixed collider sinks by g / ω², whose frequency is 60 Hz times the stiffness', async () => {
  for (const stiffness of [1, 2]) {
    const { world, ground, ball, run } = await rig();
    world.createCollider(new rapier.ColliderDesc(new rapier.HalfSpace({ x: 0, y: 1, z: 0 })), ground);
    const native = ball(0, 1);
    run({ stiffness });
    expectWithin(0.5 - native.translation().y, 10 / (2 * Math.PI * 60 * stiffness) ** 2, 0.1);
  }
});

test("each joint's impulse is found by its handle, after others have come and gone", async () => {
  const { stepper, world, ground, ball, run } = await rig();
  const zero = { x: 0, y: 0, z: 0 };
  const joints = [3, 5, 7, 11].map((mass, index) => {
    const above = { x: 2 * index, y: index % 2 ? 1.5 : 0.5, z: 0 };
    const data = index % 2 ? rapier.JointData.rope(1, above, zero) : rapier.JointData.spherical(above, zero);
    return world.createImpulseJoint(data, ground, ball(2 * index, mass), true);
  });
  world.removeImpulseJoint(joints[0], true);
  run({});
  const impulses = stepper.jointImpulses(world);
  const cells = [impulseOffsets.limits, impulseOffsets.locks + 1, impulseOffsets.limits];
  expect(impulses.size).toBe(3);
  for (const [index, mass] of [5, 7, 11].entries())
    expectWithin(Math.abs(impulses.get(joints[index + 1].handle)[cells[index]]), (mass * 10) / 240, 1e-3);
});
