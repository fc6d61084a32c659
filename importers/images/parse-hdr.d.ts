declare module 'parse-hdr' {
  export default function parseHdr(bytes: Uint8Array): { shape: [number, number]; data: Float32Array };
}
