import type { Section } from './section';

export const latency: Section = { key: 'latency', title: 'Measured latency', gist: () => '', build: () => undefined };
