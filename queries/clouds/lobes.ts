import { createKernel } from '../effects/kernel/lobes.wesl';

export const { billowPoint, lobeAt, lobesInUse } = /* @__PURE__ */ createKernel({});
