import { body } from '../../components/body.ts';
import { shape } from '../../components/shape/shape.ts';
import { type Vehicle, vehicle } from '../../components/vehicle.ts';
import type { Component } from '../../engine/component.ts';
import type { Context } from '../../engine/context.ts';
import { boundsAround, centerOf, halfExtentsOf } from '../../engine/geometry/bounds.ts';
import { clamp } from '../../engine/math/index.ts';
import { outlinePoints } from '../../queries/solids/kinds/index.ts';

/** The box round a small car, for a vehicle with no shape of its own. */
const smallCar = [-0.85, -0.4, -2, 0.85, 0.4, 2];

/** Gives a vehicle a body, and a wheel under each corner of its shape, unless it has them. */
export function settleVehicle(context: Context<Component>, id: number): void {
  if (!context.has(id, body)) context.set(id, { body: {} });
  if ((context.view(id, vehicle) as Partial<Vehicle>).wheels) return;
  const own = context.view(id, shape);
  const outline = own ? outlinePoints(own, 4) : [];
  const box = outline.length ? boundsAround(outline) : smallCar;
  const [center, half] = [centerOf(box), halfExtentsOf(box)];
  const radius = clamp(0.18 * Math.max(half[0], half[2]), 1e-3, 100);
  const wheels = [-0.7, 0.7].flatMap((along) =>
    [-1, 1].map((side) => {
      const hub = [center[0] + side * half[0], box[1], center[2] + along * half[2]];
      return { position: hub.map((part) => clamp(part, -1e3, 1e3)), radius };
    }),
  );
  context.set(id, { vehicle: { wheels } });
}
