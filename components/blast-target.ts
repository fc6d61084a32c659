import { defineComponent } from '../engine/component.ts';

export const blastTarget = defineComponent({
  name: 'blastTarget',
  description: 'A fixed solid with this gets `blast` events, as every body does',
  fields: {},
});
