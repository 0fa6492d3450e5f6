/** The bundler gives a file's text. */
declare module '*.java?raw' {
  const text: string;
  export default text;
}
