/** The type of a Python package's values. Some packages have the name of one of npm's. */
export const py = (name: string): string => `python ${name}`;

export const packages = (...names: string[]): string[] => names.map(py);
