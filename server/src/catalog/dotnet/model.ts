export const TASK = 'System.Threading.Tasks.Task';

/** The method that reading a property of a library's object calls, with the property's name. */
export const PROPERTY = 'read property';

export const inNamespace = (namespace: string, ...names: string[]): string[] =>
  names.map((name) => `${namespace}.${name}`);
