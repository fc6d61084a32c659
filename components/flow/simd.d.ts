declare module '*?simd' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
