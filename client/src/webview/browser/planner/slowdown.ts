import type { Section } from './section';

export const slowdown: Section = {
  key: 'slowdown',
  title: 'What a slowdown does',
  gist: () => '',
  build: () => undefined,
};
