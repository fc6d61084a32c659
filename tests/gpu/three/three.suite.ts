import { createSnapshot, createWorld, RepriseError } from 'reprise';
import { createThreeEffects } from 'reprise/three';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { SunLightNode } from 'three/addons/lights/SunLightNode.js';
import { mrt, normalView, output, pass, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { createQuay } from '../../../demos/examples/three.ts';
import { checkShapes } from '../hosts/adapter-checks.ts';
import { device } from '../hosts/device.ts';
import { at, centroid, changedPlaces, difference, errorOf, pixel, places, placesWhere, still } from '../pictures.ts';
import { reflectance } from '../water/waters.ts';
import { headlessThree, readRadiance } from './headless.ts';

const [width, height] = [60, 40];
const parameters = { antialias: true, reversedDepthBuffer: true };
const { renderer, shown } = await headlessThree(device, width, height, parameters);
renderer.shadowMap.enabled = true;

SunLight.registerNode(SunLightNode);

const scene = new THREE.Scene();
const sun = new THREE.DirectionalLight(new THREE.Color(1.5, 1, 0.5), 2);
const floor = new THREE.Mesh(new THREE.PlaneGeometry(60, 60).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial());
const glass = new THREE.Mesh(
  new THREE.PlaneGeometry(6, 6),
  new THREE.MeshBasicMaterial({ color: 0x0000ff, transparent: true, opacity: 0.5, side: THREE.DoubleSide }),
);
sun.position.set(3, 4, 2);
sun.shadow.mapSize.set(64, 64);
sun.castShadow = glass.castShadow = floor.receiveShadow = true;
const skyLight = [new THREE.HemisphereLight(0x8090ff, 0x403020, 1), new THREE.AmbientLight(0x406040, 0.5)];
scene.add(sun, floor, glass, ...skyLight);
const camera = new THREE.PerspectiveCamera(50, width / height, 0.1, 500);
const options = { lights: 2, sparks: false, shadows: false, waterSkyCaptureResolution: 32 };
const effects = await createThreeEffects(renderer, scene, options);
const initial = effects.settings;

beforeEach(() => {
  renderer.toneMapping = THREE.ReinhardToneMapping;
  renderer.setDrawingBufferSize(width, height, 1);
  scene.background = new THREE.Color(0.2, 0.3, 0.5);
  floor.material.color.setScalar(0.5);
  floor.visible = true;
  glass.visible = false;
  camera.position.set(0, 4, 12);
  camera.lookAt(0, 2, 0);
  effects.configure(initial);
});
afterAll(() => renderer.dispose());

const ball = (position) => at(position, { explosion: { style: 'stylized', startTime: -0.15, seed: 1 } });
const campfire = (position) => at(position, { fire: { startTime: -0.5, seed: 1 } });

/** With no entities, three.js draws alone. */
function drawWith(entities, from = camera) {
  renderer.updateFrame(0);
  if (entities) effects.render(Array.isArray(entities) ? still(entities) : entities, from);
  else renderer.render(scene, from);
}

function canvasWith(entities, from = camera) {
  drawWith(entities, from);
  return shown();
}

const target = new THREE.RenderTarget(width, height, {
  type: THREE.HalfFloatType,
  samples: 4,
  depthTexture: new THREE.DepthTexture(width, height, THREE.FloatType),
});

/** Linear radiance, in a target of the host's own. */
function radianceWith(entities) {
  renderer.setRenderTarget(target);
  drawWith(entities);
  renderer.setRenderTarget(null);
  return readRadiance(device, renderer.backend.get(target.texture).texture);
}

function onScreen(point, from = camera, size = [width, height]) {
  const { x, y } = new THREE.Vector3(...point).project(from);
  return [((1 + x) * size[0]) / 2, ((1 - y) * size[1]) / 2];
}

describe('the frame', () => {
  test("with no effects is three.js's own, with its glass and the shadow of that", async () => {
    const bare = await canvasWith();
    glass.visible = true;
    glass.position.set(0, 3, 0);
    const own = await canvasWith();
    expect(changedPlaces(await canvasWith([]), own, 1)).toEqual([]);
    const shadow = onScreen([-1.5, 0, -1]);
    expect(pixel(own, ...shadow)[0]).toBeLessThan(0.8 * pixel(bare, ...shadow)[0]);
  });

  test('is tone-mapped once', async () => {
    const entities = [ball([0, 2, 0])];
    const [radiance, canvas] = [await radianceWith(entities), await canvasWith(entities)];
    expect(Math.max(...radiance.data)).toBeGreaterThan(2);
    const reinhard = (value) => value / (1 + value);
    const encoded = (value) => 255 * (value < 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);
    const developed = (map) => ({ ...radiance, data: radiance.data.map((value) => encoded(map(value))) });
    expect(changedPlaces(canvas, developed(reinhard), 1)).toEqual([]);
    const twice = developed((value) => reinhard(reinhard(value)));
    expect(changedPlaces(canvas, twice, 1)).toHaveLength(places(canvas).length);
  });

  test('follows a resize, a pixel ratio and another camera', async () => {
    effects.configure({ flashLight: false });
    renderer.setDrawingBufferSize(24, 32, 2);
    const overhead = new THREE.OrthographicCamera(-6, 6, 8, -8, 1, 50);
    overhead.position.set(0, 20, 0);
    overhead.lookAt(0, 0, 0);
    const bare = await canvasWith([], overhead);
    const middle = centroid(changedPlaces(await canvasWith([ball([3, 2, -4])], overhead), bare, 2));
    expect(Math.hypot(middle[0] - 36, middle[1] - 16)).toBeLessThan(1.5);
    expect(difference(await canvasWith([ball([3, -5, -4])], overhead), bare)).toBe(0);
  });

  test('has glass over a fireball that is behind it, and under one in front', async () => {
    const entities = [ball([0, 2, 0])];
    const fireball = pixel(await radianceWith(entities));
    glass.visible = true;
    glass.position.set(0, 2, 4);
    const tinted = fireball.map((value, channel) => (value + [0, 0, 1][channel]) / 2);
    expect(errorOf(pixel(await radianceWith(entities)), tinted)).toBeLessThan(0.005);
    glass.position.z = -4;
    expect(pixel(await radianceWith(entities))).toEqual(fireball);
  });
});

describe('a transparent material', () => {
  const blue = { color: 0x0000ff, transparent: true, opacity: 0.5 };
  const fragmentNode = vec4(0, 0, 1, 0.5);
  const absorption = [0.5, 0.2, 0.3];
  const water = { shape: 'ocean', waves: [], rippleStrength: 0, absorption, scattering: [0, 0, 0] };

  test.each([
    ['blended', new THREE.MeshBasicMaterial(blue)],
    ['premultiplied', new THREE.MeshBasicMaterial({ ...blue, premultipliedAlpha: true })],
    ['additive', new THREE.MeshBasicMaterial({ ...blue, blending: THREE.AdditiveBlending })],
    ['a fragment node', Object.assign(new THREE.NodeMaterial(), { transparent: true, fragmentNode })],
  ])("that is %s shows under water by Beer's law", async (_, material) => {
    const pane = new THREE.Mesh(glass.geometry, material).translateY(-2).rotateX(-Math.PI / 2);
    scene.background = new THREE.Color(0.5, 0.5, 0.5);
    floor.visible = false;
    camera.position.set(0, 10, 0);
    camera.lookAt(0, 0, 0);
    const without = pixel(await radianceWith([{ water }]));
    scene.add(pane);
    const seen = pixel(await radianceWith([{ water }]).finally(() => pane.removeFromParent()));
    const added = 0.5 * (1 - reflectance(0.1)) * Math.exp(-2 * absorption[2]);
    expect(errorOf(seen, [without[0], without[1], without[2] + added])).toBeLessThan(0.02);
    expect(without[0]).toBeGreaterThan(0.009);
  });

  test('that has transmission tints what is behind it, and not the water in front', async () => {
    const tint = [1, 0.5, 0.25];
    const cloudy = [{ water: { ...water, absorption: [0.2, 0.2, 0.2], scattering: [0.2, 0.2, 0.2] } }];
    floor.position.y = -4;
    camera.position.set(0, 10, 0);
    camera.lookAt(0, 0, 0);
    const through = (material) => {
      const pane = new THREE.Mesh(glass.geometry, material).translateY(-2).rotateX(-Math.PI / 2);
      scene.add(pane);
      return radianceWith(cloudy).finally(() => pane.removeFromParent());
    };
    const whole = pixel(await radianceWith(cloudy));
    const inFront = pixel(await through(new THREE.MeshBasicMaterial({ color: 0, transparent: true })));
    const clear = { color: new THREE.Color(...tint), transmission: 1, ior: 1, roughness: 0, specularIntensity: 0 };
    const seen = pixel(await through(new THREE.MeshPhysicalMaterial(clear)));
    floor.position.y = 0;
    expect(whole[0] / inFront[0]).toBeGreaterThan(1.2);
    const expected = tint.map((share, part) => inFront[part] + share * (whole[part] - inFront[part]));
    expect(errorOf(seen, expected)).toBeLessThan(0.02);
  });
});

test("a chain's pass gets the effects, beside its other outputs", async () => {
  const entities = [ball([0, 2, 0]), campfire([3, 0, 3])];
  glass.visible = true;
  glass.position.set(3, 2, 0);
  const direct = await canvasWith(entities);
  const scenePass = effects.addTo(pass(scene, camera)).setMRT(mrt({ output, normal: normalView }));
  const chain = new THREE.RenderPipeline(
    renderer,
    scenePass.getTextureNode().add(scenePass.getTextureNode('normal').mul(0)),
  );
  const chained = (drawn) => {
    renderer.updateFrame(0);
    effects.update(still(drawn));
    chain.render();
    return shown();
  };
  expect(changedPlaces(await chained(entities), direct, 1)).toEqual([]);
  expect(changedPlaces(await chained([]), direct, 1).length).toBeGreaterThan(100);
  expect(() => effects.addTo(pass(new THREE.Scene(), camera))).toThrow(/of the effects' own scene/);
});

describe('light', () => {
  test.each([
    ['DirectionalLight', sun],
    ['SunLight', Object.assign(new SunLight(sun.color, sun.intensity), { castShadow: true })],
  ])("of a %s is kept from water by the scene's meshes", async (_, light) => {
    const roof = Object.assign(new THREE.Mesh(new THREE.BoxGeometry(2, 0.1, 2), floor.material), { castShadow: true });
    roof.position.set(3, 5, 2);
    light.position.set(6, 8, 4);
    light.shadow.mapSize.set(64, 64);
    light.shadow.camera.far = 25;
    sun.removeFromParent();
    scene.add(light, roof);
    const lake = at([0, 1, 0], { water: { shape: 'ocean', waves: [], scattering: [2, 2, 2], absorption: [9, 9, 9] } });
    const shaded = await radianceWith([lake]);
    roof.removeFromParent();
    const lit = await radianceWith([lake]);
    scene.remove(light).add(sun);
    sun.position.set(3, 4, 2);
    const shareAt = (point) => pixel(shaded, ...onScreen(point))[0] / pixel(lit, ...onScreen(point))[0];
    expect(shareAt([0, 1, 0])).toBeLessThan(0.9);
    expect([shareAt([-3, 1, 0]), shareAt([0, 1, 4])]).toEqual([1, 1]);
  });

  test("is the scene's: paint is as bright as a mesh of its colour that three.js lights", async () => {
    const mesh = pixel(await radianceWith([]), ...onScreen([0, 0, 0]));
    floor.material.color.setScalar(0);
    const paint = { decal: { color: [0.5, 0.5, 0.5], halfExtents: [4, 1, 4] } };
    expect(errorOf(pixel(await radianceWith([paint]), ...onScreen([0, 0, 0])), mesh)).toBeLessThan(0.01);
    sun.intensity /= 2;
    const dimmed = pixel(await radianceWith([paint]), ...onScreen([0, 0, 0]));
    sun.intensity *= 2;
    expect(errorOf(dimmed, mesh)).toBeGreaterThan(0.2);
  });

  test('of fires reaches meshes from the pool and beyond it alike, and nothing is compiled for it', async () => {
    await radianceWith([ball([0, 2, 0])]);
    const compiling = vi.spyOn(device, 'createShaderModule');
    const redAt = async (entities) => pixel(await radianceWith(entities), ...onScreen([0, 0, 0]))[0];
    const unlit = await redAt([]);
    // The second fire's smoke would shade the floor.
    effects.configure({ smokeShadows: false });
    const fires = [campfire([-4, 4, 3]), campfire([4, 4, 3]), campfire([0, 5, -4])];
    const alone = [];
    for (const fire of fires) alone.push((await redAt([fire])) - unlit);
    const together = (await redAt(fires)) - unlit;
    expect(Math.min(...alone)).toBeGreaterThan(0.15 * together);
    expect(errorOf([together], [alone[0] + alone[1] + alone[2]])).toBeLessThan(0.05);
    expect(scene.getObjectsByProperty('isPointLight', true).map(({ intensity }) => intensity)).toEqual([1, 1]);
    expect(await redAt([])).toBe(unlit);
    expect(compiling).not.toHaveBeenCalled();
    compiling.mockRestore();
  });

  test("of the scene's background is mirrored by water, turned as three.js turns it", async () => {
    // Red rises with longitude and green with height.
    const texel = (_, at) => [(at >> 2) % 32, at >> 7, 16, 32][at % 4] * 8 - Number(at % 4 === 3);
    const sky = new THREE.DataTexture(Uint8Array.from({ length: 4 * 32 * 16 }, texel), 32, 16);
    const filters = { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter };
    scene.background = Object.assign(sky, filters, {
      mapping: THREE.EquirectangularReflectionMapping,
      needsUpdate: true,
    });
    scene.backgroundRotation.y = 1;
    floor.visible = false;
    camera.lookAt(0, 4 + 6 * Math.sqrt(3), 6);
    const upward = pixel(await radianceWith([]), 30, 19);
    await effects.finish();
    camera.lookAt(0, 4 - 6 * Math.sqrt(3), 6);
    const water = { shape: 'ocean', waves: [], rippleStrength: 0, absorption: [9, 9, 9], scattering: [0, 0, 0] };
    const mirrored = pixel(await radianceWith([{ water }]), 30, 20);
    const reflected = (color) => color.map((value) => value * reflectance(30));
    expect(errorOf(mirrored, reflected(upward))).toBeLessThan(0.04);
    expect(errorOf(mirrored, reflected(pixel(await radianceWith([]), 30, 20)))).toBeGreaterThan(0.4);
  });
});

describe('an attached object', () => {
  test("stands on its body between ticks, under any parent, and the body's shape is not drawn", async () => {
    const world = await createWorld({ gravity: [0, 0, 0] });
    const body = { velocity: [6, 0, 0], angularVelocity: [0, 3, 0] };
    const id = world.spawn({ transform: { position: [0, 2, 0] }, shape: { kind: 'sphere' }, body });
    const [holder, object] = [new THREE.Group(), new THREE.Object3D()];
    holder.position.set(1, 2, 3);
    holder.rotation.set(0.3, 0.2, 0.1);
    holder.scale.setScalar(2);
    object.scale.setScalar(3);
    scene.add(holder.add(object));
    effects.attach(object, id);
    world.step(10);
    effects.render(world.snapshot(0.5), camera);
    expect(changedPlaces(await shown(), await canvasWith(), 1)).toEqual([]);
    const seconds = 9.5 / 60;
    expect(object.getWorldPosition(new THREE.Vector3()).distanceTo({ x: 6 * seconds, y: 2, z: 0 })).toBeLessThan(1e-4);
    const turned = new THREE.Quaternion().setFromAxisAngle(THREE.Object3D.DEFAULT_UP, 3 * seconds);
    expect(object.getWorldQuaternion(new THREE.Quaternion()).angleTo(turned)).toBeLessThan(2e-3);
    expect(object.scale.x).toBe(3);
    effects.detach(object);
    world.dispose();
  });

  test('is hidden while its entity is missing, and stays hidden if the host hid it', () => {
    const object = new THREE.Object3D();
    effects.attach(object, 'crate');
    const visibleWith = (...entities) => {
      effects.render(createSnapshot({ time: 0, entities }), camera);
      return object.visible;
    };
    expect([visibleWith(), visibleWith({ name: 'crate' }), visibleWith()]).toEqual([false, true, false]);
    effects.detach(object);
    expect(visibleWith()).toBe(true);
    effects.attach(object, 'crate');
    object.visible = false;
    expect([visibleWith(), visibleWith({ name: 'crate' })]).toEqual([false, false]);
    effects.detach(object);
  });
});

describe('an attached shape', () => {
  const added = new THREE.Group();
  beforeEach(() => {
    floor.visible = false;
    scene.add(added);
    effects.configure({ flashLight: false });
    return () => added.clear().removeFromParent();
  });
  checkShapes({
    effects,
    onScreen,
    radiance: radianceWith,
    look(from, to) {
      camera.position.fromArray(from);
      camera.lookAt(...to);
    },
    addBox(center, size, gray) {
      const material = new THREE.MeshLambertMaterial({ color: new THREE.Color(gray, gray, gray) });
      const mesh = new THREE.Mesh(new THREE.BoxGeometry().toNonIndexed(), material);
      mesh.position.fromArray(center);
      mesh.scale.fromArray(size);
      added.add(mesh);
      return mesh;
    },
  });
});

describe('it says why it cannot run', () => {
  test('on WebGL, with a logarithmic depth buffer, or with no WebGPURenderer', async () => {
    const canvas = { style: {} };
    const refusal = (given) => expect(createThreeEffects(given, scene)).rejects;
    await refusal(new THREE.WebGPURenderer({ canvas, forceWebGL: true })).toThrow(/running on WebGL 2.*need WebGPU/);
    const logarithmic = await headlessThree(device, 1, 1, { logarithmicDepthBuffer: true });
    await refusal(logarithmic.renderer).toThrow(/use `reversedDepthBuffer: true`/);
    await refusal(new (class WebGLRenderer {})()).toThrow(/renderer is "WebGLRenderer"; it must be a WebGPURenderer/);
  });

  test('on bad arguments, and leaves the renderer as it was', async () => {
    await expect(createThreeEffects(renderer, camera)).rejects.toThrow(/scene is "PerspectiveCamera"/);
    await expect(createThreeEffects(renderer, scene, { lights: -1 })).rejects.toThrow(/lights is -1/);
    expect(() => effects.attach(floor, undefined)).toThrow(/entity is missing/);
    expect(() => effects.render(still([]), new THREE.ArrayCamera())).toThrow(/ArrayCamera/);
    expect(() => effects.render({}, camera)).toThrow(RepriseError);
    expect([renderer.getRenderTarget(), renderer.getRenderObjectFunction()]).toEqual([null, null]);
    renderer.setRenderTarget(new THREE.RenderTarget());
    expect(() => effects.render(still([]), camera)).toThrow(/needs a depth texture/);
    renderer.setRenderTarget(null);
  });
});

test('the example blows its crates about, and rewinds to the picture that it began with', async () => {
  scene.clear();
  const { world, frame } = await createQuay(renderer, scene, effects);
  const after = (elapsed) => {
    renderer.updateFrame(elapsed);
    frame(elapsed);
    return shown();
  };
  const fiery = (picture) => placesWhere(picture, ([red, , blue]) => red > 200 && red > blue + 60).length;
  const first = await after(0);
  const crate = scene.getObjectsByProperty('isMesh', true)[9];
  world.step(59);
  await after(1 / 60);
  expect(fiery(await after(0.2))).toBeGreaterThan(fiery(first) + 20);
  expect(crate.position.x).toBeGreaterThan(2.1);
  world.step(540);
  expect((await after(0)).data).toEqual(first.data);
  expect(crate.position.x).toBe(2);
  world.dispose();
});

test('disposing takes its lights out of the scene', () => {
  effects.dispose();
  expect(scene.getObjectsByProperty('isPointLight', true)).toEqual([]);
  expect(() => effects.render(still([]), camera)).toThrow(/has been disposed/);
});
