import { afterAll, describe } from 'vitest';
import { checkAdapter } from '../adapter-checks.ts';
import { device } from '../device.ts';
import * as babylon from './babylon-stage.ts';
import * as playcanvas from './playcanvas-stage.ts';

afterAll(() => device.destroy());

describe('Babylon.js, right-handed, with reversed depth, MSAA, cascades and a pipeline of its own', async () =>
  checkAdapter(
    await babylon.createStage({
      isRightHanded: true,
      isPlain: false,
      transparentKinds: ['a premultiplied PBR material'],
    }),
  ));

describe('PlayCanvas, with MSAA, cascades and an environment atlas', async () =>
  checkAdapter(await playcanvas.createStage({ isPlain: false, transparentKinds: ['a premultiplied material'] })));
