import type { Camera } from 'reprise';
import * as THREE from 'three/webgpu';
import { texturesOf } from '../../gpu/hosts/three/backend.ts';
import { headlessThree, readRadiance } from '../gpu/three/headless.ts';
import { behindBallast } from './ballast.ts';
import type { Bench } from './bench.ts';
import { changedShare, covers } from './coverage.ts';
import { type Row, summary, timedAsync } from './rows.ts';
import { medianOf, sample } from './stopwatch.ts';

export const sunDirection = new THREE.Vector3(0.6, 0.65, 0.45).normalize();

/**
 * A three.js scene under a sun, and the timing of what is added to it. Its timer runs from the start of its first pass
 * to the end of its last, and ours come between those.
 */
export async function openThree(bench: Bench, { position, target }: Camera, contents: THREE.Object3D[]) {
  const { width, height } = bench;
  const device = await bench.openDevice();
  const record = await behindBallast(device);
  const { renderer, shown } = await headlessThree(device, width, height);
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const timer = new THREE.GPUTimer(renderer);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0.35, 0.5, 0.75);
  const sun = new THREE.DirectionalLight(0xffffff, 4);
  sun.position.copy(sunDirection);
  scene.add(sun, new THREE.HemisphereLight(scene.background, 0x404030, Math.PI), ...contents);
  const camera = new THREE.PerspectiveCamera(50, width / height, 0.1, 20_000);
  camera.position.fromArray(position);
  camera.lookAt(new THREE.Vector3().fromArray(target));
  const plain = (): void => renderer.render(scene, camera);

  const time = (draw: () => void) =>
    sample(bench, async () => {
      // Reflections are drawn again only in a new frame.
      renderer.updateFrame(1 / 60);
      // The frame queues behind the ballast, so that the GPU never waits for the CPU between its passes.
      const cpu = record(() => {
        timer.begin();
        draw();
      });
      const timing = timer.end();
      renderer.updateFrame(0);
      const [, waited] = await timedAsync(() => device.queue.onSubmittedWorkDone());
      return { gpu: (await timing)?.delta ?? waited, cpu };
    });

  const linear = new THREE.RenderTarget(width, height, {
    type: THREE.HalfFloatType,
    depthTexture: new THREE.DepthTexture(width, height),
  });
  function radiance(draw: () => void) {
    renderer.updateFrame(1 / 60);
    renderer.setRenderTarget(linear);
    draw();
    renderer.setRenderTarget(null);
    return readRadiance(device, texturesOf(renderer, linear).color);
  }

  const bare = await time(plain);
  const [baseGpu, baseCpu] = [medianOf(bare, ({ gpu }) => gpu), medianOf(bare, ({ cpu }) => cpu)];
  const empty = await radiance(plain);
  const shareOf = async (draw: () => void): Promise<number> => changedShare(await radiance(draw), empty);

  async function added(name: string, draw: () => void, share?: number): Promise<Row> {
    const frames = await time(draw);
    await bench.save(`three.js, ${name}`, await shown());
    const note = [
      covers(share ?? (await shareOf(draw))),
      `bare frame ${baseGpu.toFixed(2)} ms`,
      `CPU ${medianOf(frames, ({ cpu }) => cpu).toFixed(2)} ms, bare ${baseCpu.toFixed(2)} ms`,
    ];
    const times = frames.map(({ gpu }) => gpu - baseGpu);
    return summary(`three.js, ${name}`, times, 'ms added', note.join('; '));
  }

  async function dispose(): Promise<void> {
    await renderer.dispose();
    device.destroy();
  }
  return { renderer, scene, camera, plain, shareOf, added, dispose };
}
