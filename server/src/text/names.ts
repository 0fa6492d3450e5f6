export const simpleName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

export const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

export const isCapitalised = (name: string): boolean => /^\p{Lu}/u.test(name);

/** Names are judged in camel case, also in languages whose methods begin with a capital. */
export const uncapitalised = (name: string): string => name.charAt(0).toLowerCase() + name.slice(1);
