import type { Section } from './section';

export const catchUp: Section = { key: 'catch-up', title: 'Catching up', gist: () => '', build: () => undefined };
