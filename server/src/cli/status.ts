export const ExitStatus = { clean: 0, findings: 1, couldNotRun: 2 } as const;

/** A mistake in how the command was called. It is told by name, as each bundle has its own classes. */
export const refusal = (message: string): Error => Object.assign(new Error(message), { name: 'Refusal' });

export const isRefusal = (error: unknown): error is Error => error instanceof Error && error.name === 'Refusal';
