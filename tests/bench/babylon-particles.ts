// Babylon.js's GPU particles beside ours. It runs on Dawn, with a texture for a canvas.
import '@babylonjs/core/Engines/WebGPU/Extensions/index.js';
import '@babylonjs/core/Particles/computeShaderParticleSystem.js';
import '@babylonjs/core/Particles/particleSystemComponent.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { GPUParticleSystem } from '@babylonjs/core/Particles/gpuParticleSystem.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createRenderer } from 'reprise/gpu';
import { textureCanvas } from '../gpu/canvas.ts';
import { behindBallast } from './ballast.ts';
import type { Bench } from './bench.ts';
import { covers, effectsShare } from './coverage.ts';
import { bareStage, darkSky, type Swarm, swarmAt, swarmBox, swarmCamera, swarmLife, swarms } from './particles.ts';
import { percentile, type Row, summary } from './rows.ts';
import { sample } from './stopwatch.ts';

/** Gives a call that times frames by the GPU's clock, from a mark before all that `draw` submits to one after it. */
async function frameTimer(bench: Bench, device: GPUDevice): Promise<(draw: () => void) => Promise<number[]>> {
  const record = await behindBallast(device);
  const querySet = device.createQuerySet({ label: 'marks', type: 'timestamp', count: 2 });
  const usages = [
    GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
    GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  ];
  const [resolved, readable] = usages.map((usage) => device.createBuffer({ label: 'marks', size: 16, usage }));
  const mark = (index: number): void => {
    const encoder = device.createCommandEncoder();
    encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex: index } }).end();
    if (index === 1) encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
    if (index === 1) encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16);
    device.queue.submit([encoder.finish()]);
  };
  return (draw) =>
    sample(bench, async () => {
      record(() => {
        mark(0);
        draw();
        mark(1);
      });
      await readable.mapAsync(GPUMapMode.READ);
      const [start, end] = new BigUint64Array(readable.getMappedRange());
      readable.unmap();
      return Number(end - start) / 1e6;
    });
}

async function openBabylon({ width, height }: Bench, device: GPUDevice) {
  // Dawn's set of features lacks `forEach`.
  Object.defineProperty(device, 'features', { value: new Set(device.features) });
  const adapter = {
    features: device.features,
    limits: device.limits,
    info: device.adapterInfo,
    requestDevice: async () => device,
  };
  Object.assign(navigator.gpu, { requestAdapter: async () => adapter });
  const { canvas, shown } = textureCanvas(width, height);
  const nothing = (): undefined => undefined;
  Object.assign(canvas, { addEventListener: nothing, removeEventListener: nothing, setAttribute: nothing });
  Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
  const engine = new WebGPUEngine(canvas as HTMLCanvasElement, { antialias: false, doNotHandleTouchAction: true });
  await engine.initAsync();
  const scene = Object.assign(new Scene(engine), {
    clearColor: new Color4(...darkSky, 1),
    useConstantAnimationDeltaTime: true,
  });
  const camera = new FreeCamera('', Vector3.FromArray(swarmCamera.position), scene);
  camera.fov = (swarmCamera.fov * Math.PI) / 180;
  camera.setTarget(Vector3.Zero());
  const draw = (): void => {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  };
  return { scene, draw, shown };
}

/** The same particles, but that those which we light and sort are only blended: its GPU particles can do neither. */
function createSystem(scene: Scene, { count, size, isLit }: Swarm, frames: number): GPUParticleSystem {
  const system = new GPUParticleSystem('', { capacity: count }, scene);
  const side = 32;
  const texels = Array.from({ length: side * side }, (_, at) => {
    const out = Math.min(
      Math.hypot((at % side) + 0.5 - side / 2, Math.floor(at / side) + 0.5 - side / 2) / (side / 2),
      1,
    );
    return [255, 255, 255, 255 * (1 - out * out) ** 2];
  });
  system.particleTexture = RawTexture.CreateRGBATexture(Uint8Array.from(texels.flat()), side, side, scene);
  const half = Vector3.FromArray(swarmBox).scale(0.5);
  system.createBoxEmitter(new Vector3(-0.5, 0.5, -0.5), new Vector3(0.5, 1.5, 0.5), half.negate(), half);
  const color = isLit ? new Color4(0.7, 0.6, 0.5, 1) : new Color4(0.5, 0.25, 0.1, 1);
  return Object.assign(system, {
    emitter: Vector3.Zero(),
    emitRate: count / swarmLife,
    minSize: size,
    maxSize: size,
    minLifeTime: swarmLife,
    maxLifeTime: swarmLife,
    gravity: new Vector3(0, -0.5, 0),
    color1: color,
    color2: color,
    colorDead: new Color4(color.r, color.g, color.b, 0),
    blendMode: isLit ? GPUParticleSystem.BLENDMODE_STANDARD : GPUParticleSystem.BLENDMODE_ADD,
    // It is full once it has warmed up.
    updateSpeed: swarmLife * Math.min(8 / frames, 1 / 4),
  });
}

export async function benchBabylonParticles(bench: Bench): Promise<Row[]> {
  const device = await bench.openDevice();
  if (!device.features.has('timestamp-query'))
    throw new Error('comparing with Babylon.js needs a device with timestamps');
  const time = await frameTimer(bench, device);
  const { width, height } = bench;
  const renderer = await createRenderer({ device, width, height, prepare: ['effects'] });
  const { scene, draw, shown } = await openBabylon(bench, device);
  const [bare, rows]: [ReturnType<typeof bareStage>, Row[]] = [bareStage(), []];
  const ourBase = percentile(await time(() => renderer.render(bare, swarmCamera)), 0.5);
  const theirBase = percentile(await time(draw), 0.5);
  const { data: background } = await shown();
  for (const swarm of swarms) {
    const loaded = swarmAt(swarm, 10);
    const ours = (await time(() => renderer.render(loaded, swarmCamera))).map((frame) => frame - ourBase);
    rows.push(
      summary(`ours, ${swarm.name}`, ours, 'ms added', covers(await effectsShare(renderer, loaded, swarmCamera))),
    );
    const theirs = async (size: number, onlyMoves = false) => {
      const system = createSystem(scene, { ...swarm, size }, bench.frames);
      if (onlyMoves) system.render = system.render.bind(system, false, true);
      system.start();
      await scene.whenReadyAsync();
      const frames = (await time(draw)).map((frame) => frame - theirBase);
      const picture = await shown();
      system.dispose();
      return { frames, picture };
    };
    const { frames, picture } = await theirs(swarm.size);
    const [sizeless, moving] = [await theirs(0), await theirs(0, true)].map((one) =>
      percentile(one.frames, 0.5).toFixed(2),
    );
    const changed = picture.data.filter((level, at) => at % 4 === 0 && level !== background[at]).length;
    const ratio = percentile(frames, 0.5) / percentile(ours, 0.5);
    const note = `${covers(changed / (width * height))}; ${ratio.toFixed(1)} times ours; ${sizeless} ms if they have no size, and ${moving} ms only to move them`;
    rows.push(
      summary(
        `Babylon.js, ${swarm.isLit ? '250,000 blended, unlit and unsorted' : swarm.name}`,
        frames,
        'ms added',
        note,
      ),
    );
    await bench.save(`Babylon.js ${swarm.name}`, picture);
  }
  renderer.dispose();
  scene.getEngine().dispose();
  return rows;
}
