import { RepriseError } from '../../../engine/error.ts';

/** Refuses a release of an engine that is older than the tested one, or of another major version. */
export function checkRelease(adapter: string, engine: string, found: string, tested: string): void {
  const [[major, minor], [testedMajor, testedMinor]] = [found, tested].map((version) => version.split('.').map(Number));
  if (major === testedMajor && minor >= testedMinor) return;
  throw new RepriseError(
    `${adapter} needs ${engine} ${tested} or a later ${testedMajor}.x, and this is ${found}. Run \`npm install ${engine}@${tested}\`, or use \`createEffectsRenderer\` from reprise/gpu, which works with any WebGPU renderer`,
  );
}
