import { loadScene } from 'reprise';
import { describe, expect, test, vi } from 'vitest';
import { box, floor, glowing, matt, meanColor, placesWhere, sharedRenderer, whiteSky } from '../pictures.ts';
import { above, calm } from './waters.ts';

const { renderer, hdr, depth } = await sharedRenderer();

function flood(flow, look, ...others) {
  const water = calm({ shape: 'rectangle', halfExtents: [6, 4], depth: 1, ...look });
  return loadScene({ entities: [{ ...water, flow: { manningRoughness: 0, ...flow } }, ...others] }, { physics: false });
}

describe('white water', () => {
  test('throws spray into the air where it runs into a wall, the same each time, and not through solids', async () => {
    const backdrop = box([0, 0, -6], [30, 30, 0.1], glowing([0, 0, 0]));
    const camera = { position: [4, 0.6, 10], target: [4, 0.6, 0], orthoHeight: 4 };
    const rush = async (foamStrength, ...others) => {
      const edges = { minX: 'open', maxX: 'closed', minZ: 'closed', maxZ: 'closed' };
      const initial = { level: -0.6, velocityX: 5 };
      const world = await flood({ foamStrength, edges, initial }, {}, whiteSky, backdrop, ...others);
      world.step(40);
      return world;
    };
    // The sensor sees the surface but no spray, so whatever is light over the backdrop is in the air.
    const airborne = async (world) => {
      const { data, width } = await depth(world, camera);
      return placesWhere(await hdr(world, camera), ([red], [x, y]) => red > 0.05 && y < 32 && data[y * width + x] > 15);
    };
    const white = await rush(1);
    expect((await airborne(white)).length).toBeGreaterThan(20);
    expect((await hdr(white, camera)).data).toEqual((await hdr(white, camera)).data);
    expect(await airborne(await rush(0))).toEqual([]);
    const screened = await rush(1, box([0, 0, 7], [30, 30, 0.1], glowing([0, 0, 0])));
    expect(meanColor(await hdr(screened, camera))).toEqual([0, 0, 0]);
    renderer.configure({ sparks: false });
    expect(await airborne(white)).toEqual([]);
  });

  test('is clouded with the colour that it absorbs least, where slow water is clear', async () => {
    const seen = async (velocityX) => {
      const look = { absorption: [0.5, 1, 3], foamColor: [0, 0, 0] };
      const world = await flood({ initial: { velocityX } }, look, whiteSky, floor(matt([0, 0, 0]), -1));
      return meanColor(await hdr(world, above));
    };
    const [red, green, blue] = await seen(4);
    expect(red).toBeGreaterThan(1.2 * green);
    expect(green).toBeGreaterThan(1.2 * blue);
    // Fresnel's 2% alone.
    expect((await seen(0.3))[0]).toBeCloseTo(0.0204, 2);
  });

  test('is streaked along the current, whichever way that runs', async () => {
    renderer.configure({ sparks: false });
    const grain = async (velocity) => {
      const world = await flood({ initial: { level: -0.8, ...velocity } }, {}, whiteSky, floor(matt([0, 0, 0]), -1));
      world.step(20);
      const { data, width } = await hdr(world, { ...above, orthoHeight: 4 });
      const change = (pixels) =>
        data.reduce((sum, value, index) => sum + Math.abs(value - (data[index + 4 * pixels] ?? value)), 0);
      return change(2 * width) / change(2);
    };
    expect(await grain({ velocityX: 4 })).toBeGreaterThan(1.2);
    expect(await grain({ velocityZ: 4 })).toBeLessThan(1 / 1.2);
  });
});

test('water and its spray are the same when a picture is too large for one buffer, and is drawn in bands', async () => {
  const edges = { minX: 'open', maxX: 'closed', minZ: 'closed', maxZ: 'closed' };
  const world = await flood({ foamStrength: 1, edges, initial: { level: -0.6, velocityX: 5 } }, {}, whiteSky);
  world.step(40);
  const camera = { position: [3, 1.5, 6], target: [5, 0, 0] };
  const whole = await hdr(world, camera);
  const { device, width } = renderer;
  const { maxTextureDimension2D, maxBufferSize } = device.limits;
  const limits = { maxTextureDimension2D, maxBufferSize, maxStorageBufferBindingSize: 8 * width * 11 };
  const smallDevice = vi.spyOn(device, 'limits', 'get').mockReturnValue(limits);
  const passes = vi.spyOn(GPUCommandEncoder.prototype, 'beginComputePass');
  const banded = await hdr(world, camera).finally(() => smallDevice.mockRestore());
  const bands = passes.mock.calls.filter(([{ label }]) => label === 'water mesh').length;
  passes.mockRestore();
  expect(bands).toBeGreaterThan(5);
  expect(banded.data).toEqual(whole.data);
});
