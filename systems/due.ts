import type { effectFields } from '../components/effects/common.ts';
import type { Component } from '../engine/component.ts';
import type { Context } from '../engine/context.ts';

/** The effects that have started and whose `flag` is still false. It is set, so each is given once. */
export function takeDue<Own extends Component<string, typeof effectFields>>(
  context: Context<Component>,
  component: Own,
  flag: keyof Own['fields'],
): number[] {
  const { members, numbers, stride, offsets } = context.peek(component);
  const { ids, rows } = members();
  const { time } = context;
  const { startTime, [flag]: done } = offsets;
  const due: number[] = [];
  for (let index = 0; index < ids.length; index++) {
    const at = rows[index] * stride;
    if (numbers[at + done] || numbers[at + startTime] > time) continue;
    numbers[context.write(component, ids[index]) + done] = 1;
    due.push(ids[index]);
  }
  return due;
}
