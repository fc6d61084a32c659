import { existsSync } from 'node:fs';
import { RepriseError } from 'reprise';
import { findSwiftShader } from './chromium.ts';

type Dawn = typeof import('webgpu');
type Variables = Readonly<Record<string, string>>;

const unroundedTimestamps = ['enable-dawn-features=allow_unsafe_apis', 'disable-dawn-features=timestamp_quantization'];
const driverVariables = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'];
const gpuDeviceFiles = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];
const withoutLavapipe: Variables = { VK_LOADER_DRIVERS_DISABLE: '*lvp*' };

/** Dawn chooses among the devices itself, and Mesa's layer for that prints errors where there is no desktop. */
const withoutDeviceSelect: Variables = { NODEVICE_SELECT: '1' };

async function importDawn(): Promise<Dawn> {
  try {
    return await import('webgpu');
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new RepriseError(
      code === 'ERR_MODULE_NOT_FOUND'
        ? 'drawing in Node needs the "webgpu" package, which is not installed. Run: npm install webgpu'
        : `the "webgpu" package did not load: ${message}`,
      { cause },
    );
  }
}

/** The Vulkan loader reads the environment within the first `requestAdapter` call, so it is put back before any await. */
async function openWith(dawn: Dawn, variables: Variables): Promise<GPU | undefined> {
  const added = Object.keys(variables).filter((name) => !process.env[name]);
  for (const name of added) process.env[name] = variables[name];
  const gpu = dawn.create(unroundedTimestamps);
  const adapter = gpu.requestAdapter();
  for (const name of added) delete process.env[name];
  return (await adapter) ? gpu : undefined;
}

function searchOrder(): Variables[] {
  // Where there is no GPU, the loader prints errors as it looks for one.
  const mayHaveGpu = process.platform !== 'linux' || gpuDeviceFiles.some((path) => existsSync(path));
  const swiftShader = findSwiftShader();
  return [...(mayHaveGpu ? [withoutLavapipe] : []), ...(swiftShader ? [{ VK_ICD_FILENAMES: swiftShader }] : []), {}];
}

/** WebGPU on the driver that the environment names; or else on a GPU, on SwiftShader, or on any driver at all. */
export async function openDawn(): Promise<GPU> {
  const dawn = await importDawn();
  Object.assign(globalThis, dawn.globals);
  const chosen = driverVariables.find((name) => process.env[name]);
  for (const variables of chosen ? [{}] : searchOrder()) {
    const gpu = await openWith(dawn, { ...withoutDeviceSelect, ...variables });
    if (gpu) return gpu;
  }
  throw new RepriseError(
    chosen
      ? `the Vulkan driver that ${chosen} names gives no WebGPU adapter: ${process.env[chosen]}. Unset it to let Reprise find one`
      : 'found no GPU and no software driver. Install Chromium for its SwiftShader, and the Vulkan loader; on Debian: sudo apt-get install chromium libvulkan1. For a Chromium or Chrome that is not on the PATH, set CHROME_PATH',
  );
}

/** Dawn crashes the process if its instance is collected before a device made from it. */
export function keepWith(device: GPUDevice, gpu: GPU): void {
  Object.defineProperty(device, Symbol('instance'), { value: gpu });
}
