import type { Section } from './section';

export const region: Section = { key: 'region', title: 'The safe region', gist: () => '', build: () => undefined };
