export const TASK = 'System.Threading.Tasks.Task';

export const THREAD = 'System.Threading.Thread';

/** What starts work with no executor in sight. */
export const DOTNET_POOL = [TASK, THREAD, 'System.Threading.ThreadPool'];

/** The method that reading a property of a library's object calls, with the property's name. */
export const PROPERTY = 'read property';

export const inNamespace = (namespace: string, ...names: string[]): string[] =>
  names.map((name) => `${namespace}.${name}`);
