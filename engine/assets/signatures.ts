/** How files of the common formats begin, by their usual ending. */
const signatures = {
  '.glb': /^glTF/,
  '.gltf': /^\s*\{/,
  '.png': /^\uFFFDPNG/,
  '.jpg': /^\uFFFD{3}/,
  '.webp': /^RIFF.{1,4}WEBP/s,
  '.ktx2': /^\uFFFDKTX 20/,
  '.hdr': /^#\?/,
  '.exr': /^v\/1/,
};

/** The ending that a file with these bytes would have, for one whose URL does not say; empty if it is unknown. */
export function endingFromContent(bytes: Uint8Array): string {
  const start = new TextDecoder().decode(bytes.subarray(0, 64));
  return Object.entries(signatures).find(([, signature]) => signature.test(start))?.[0] ?? '';
}
