// Names and messages come from projects and brokers, and must stay text where VS Code would read more into them.

/** For lenses and pick lists, which draw `$(name)` as an icon. A group's name may well be `$(group)`. */
export const withoutIcons = (text: string): string => text.replace(/\$\([a-z\d-]+(~[a-z]+)?\)/gi, '\\$&');

/** For notifications and prompts, which make a link of `[text](command:…)` and have no way to escape one. */
export const withoutLinks = (text: string): string => text.replaceAll('](', ']\u200b(');
