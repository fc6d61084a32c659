import type {
  BundleGroup,
  Camera,
  Light,
  Material,
  Mesh,
  MeshPhysicalNodeMaterial,
  Object3D,
  Scene,
  WebGPURenderer,
} from 'three/webgpu';
import { isTransmissive } from './transmission.ts';
import type { Veil } from './veil.ts';

/** What a camera can see of a scene. */
interface Contents {
  readonly lights: Light[];
  /** Objects with a material that three.js draws after the opaque ones. */
  readonly transparent: Set<Object3D>;
  /** Recorded once and replayed whole, so all that is in them is drawn before the effects. */
  readonly bundles: Object3D[];
}

function isTransparent(material: Material | undefined): boolean {
  const { transparent, backdropNode } = (material ?? {}) as MeshPhysicalNodeMaterial;
  return Boolean(transparent || backdropNode || (material && isTransmissive(material)));
}

export function contentsOf(scene: Scene, camera: Camera): Contents {
  const contents: Contents = { lights: [], transparent: new Set(), bundles: [] };
  const visit = (object: Object3D, inBundle: boolean): void => {
    if (!object.visible) return;
    const { isBundleGroup = false } = object as BundleGroup;
    if (isBundleGroup) contents.bundles.push(object);
    if (object.layers.test(camera.layers)) {
      const { material } = object as Mesh;
      if ((object as Light).isLight) contents.lights.push(object as Light);
      if (!inBundle && (Array.isArray(material) ? material.some(isTransparent) : isTransparent(material)))
        contents.transparent.add(object);
    }
    for (const child of object.children) visit(child, inBundle || isBundleGroup);
  };
  visit(scene, false);
  return contents;
}

/**
 * Draws the opaque part of a scene, calls `between`, and draws the transparent part behind its veil. The renderer's own
 * `opaque` and `transparent` switches would also reach the shadow maps and mirrors that are drawn on the way.
 */
export function renderAround(
  renderer: WebGPURenderer,
  scene: Scene,
  camera: Camera,
  { transparent, bundles }: Contents,
  veil: Veil,
  between: () => void,
): void {
  const { autoClearColor, autoClearDepth, autoClearStencil } = renderer;
  const clearing = { autoClearColor, autoClearDepth, autoClearStencil };
  const given = renderer.getRenderObjectFunction();
  const draw = (given ?? renderer.renderObject).bind(renderer);
  const target = renderer.getRenderTarget();
  const plain = renderer.contextNode;
  // A mirror may be drawn from within a transparent object, and what it shows is not behind this camera's veil.
  const drawNested = (item: Parameters<typeof draw>): void => {
    const outer = renderer.contextNode;
    if (veil.isContext(outer)) renderer.contextNode = plain;
    draw(...item);
    renderer.contextNode = outer;
  };
  const renderPart = (isLate: boolean): void => {
    renderer.setRenderObjectFunction((...item) => {
      const [object, , , , material] = item;
      // This render has begun, and one that is nested in it must clear as usual.
      Object.assign(renderer, clearing);
      if (renderer.getRenderTarget() !== target) drawNested(item);
      else if ((transparent.has(object) && isTransparent(material)) !== isLate) return;
      else if (isLate) veil.draw(material, plain, () => draw(...item));
      else draw(...item);
    });
    renderer.render(scene, camera);
  };
  try {
    renderPart(false);
    between();
    if (transparent.size === 0) return;
    for (const bundle of bundles) bundle.visible = false;
    Object.assign(renderer, { autoClearColor: false, autoClearDepth: false, autoClearStencil: false });
    renderPart(true);
  } finally {
    renderer.setRenderObjectFunction(given);
    Object.assign(renderer, clearing);
    for (const bundle of bundles) bundle.visible = true;
  }
}
