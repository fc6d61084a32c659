declare module '*.wesl' {
  const shader: import('./shader.ts').Shader;
  export default shader;
}
