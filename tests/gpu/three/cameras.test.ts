import { OrthographicCamera, PerspectiveCamera, Vector3, WebGPUCoordinateSystem } from 'three/webgpu';
import { describe, expect, test } from 'vitest';
import { hostView } from '../../../gpu/hosts/neutral/host-view.ts';

const viewport = { x: 10, y: 20, width: 600, height: 400 };
const cameras = {
  perspective: () => new PerspectiveCamera(50, 1.5, 0.1, 500),
  'perspective with a film offset': () => Object.assign(new PerspectiveCamera(50, 1.5, 0.1, 500), { filmOffset: 6 }),
  orthographic: () => new OrthographicCamera(-6, 6, 4, -4, 0, 50),
  'orthographic, off centre and zoomed': () =>
    Object.assign(new OrthographicCamera(-3, 9, 2, -6, -20, 50), { zoom: 2 }),
};

describe.each(Object.keys(cameras))('a camera that is %s', (name) => {
  test.each([
    { reversed: false, cropped: false },
    { reversed: false, cropped: true },
    { reversed: true, cropped: false },
    { reversed: true, cropped: true },
  ])('shows a point where three.js does: reversed $reversed, view offset $cropped', ({ reversed, cropped }) => {
    // As `WebGPURenderer` leaves a camera.
    const camera = Object.assign(cameras[name](), {
      coordinateSystem: WebGPUCoordinateSystem,
      _reversedDepth: reversed,
    });
    if (cropped) camera.setViewOffset(1800, 1200, 1100, 100, 600, 400);
    camera.updateProjectionMatrix();
    camera.position.set(3, 4, 12);
    camera.lookAt(0, 1, 0);
    camera.updateMatrixWorld();
    const matrices = {
      viewMatrix: camera.matrixWorldInverse.elements,
      projectionMatrix: camera.projectionMatrix.elements,
    };
    const { view, placement } = hostView(matrices, viewport, 8192);
    expect(placement.reversed).toBe(reversed);

    const point = new Vector3(1, 2, -1);
    const theirs = point.clone().project(camera);
    const ours = point.sub(new Vector3(...view.position)).applyMatrix4({ elements: view.clipFromWorld });
    const pixelOf = ({ x, y }, [width, height]) => [((1 + x) * width) / 2, ((1 - y) * height) / 2];
    const expected = pixelOf(theirs, [viewport.width, viewport.height]);
    for (const [axis, pixel] of pixelOf(ours, view.size).entries())
      expect(placement.offset[axis] + pixel * placement.scale[axis]).toBeCloseTo(
        [viewport.x, viewport.y][axis] + expected[axis],
        3,
      );
  });
});
