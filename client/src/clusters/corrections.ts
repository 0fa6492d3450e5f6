// What the user can do about a connection's faults.
import type { Fault, Step } from '../../../server/src/lag/failure';
import { type Change, type Draft, sendsPassword } from './draft';
import { askAddresses, askMap, askMappings, askPasswords, askSasl, askTls } from './questions';

export const STEP_CLAUSES: Record<Step, string> = {
  settings: 'its settings cannot be used',
  'name-lookup': 'the name look-up failed',
  refused: 'the connection was refused',
  timeout: 'no answer came in time',
  tls: 'TLS failed',
  mechanism: 'the mechanism is wrong',
  credentials: 'the credentials were not accepted',
  'advertised-listener': 'an advertised listener cannot be reached',
  acl: 'a permission is missing',
  exporter: 'the lag exporter is missing',
  text: 'the text cannot be read',
  broker: 'a broker failed',
};

/** A broker may come back, and a permission be granted. These stay as they are until the draft changes. */
export const isLasting = (step: Step): boolean => ['settings', 'credentials', 'mechanism', 'tls'].includes(step);

/** The likeliest correction for the first fault, by its button. */
export function correction(draft: Draft, { step, lockedBy }: Fault, faults: Fault[]): Record<string, Change> {
  switch (step) {
    case 'advertised-listener': {
      const advertised = [...new Set(faults.flatMap(({ address }) => address ?? []))];
      return { 'Add Mapping…': advertised.length > 0 ? (old) => askMappings(old, advertised) : askMap };
    }
    case 'credentials': {
      if (lockedBy) return { 'Enter Password…': (old) => askPasswords(old, [lockedBy]) };
      if (sendsPassword(draft.settings)) return { 'Enter Password…': (old) => askPasswords(old, ['password']) };
      return { 'Change Authentication…': askSasl };
    }
    case 'mechanism':
    case 'acl':
      return { 'Change Authentication…': askSasl };
    case 'tls':
      return { 'Change Encryption…': askTls };
    case 'name-lookup':
    case 'refused':
    case 'timeout':
    case 'exporter':
    case 'text':
    case 'broker':
      return { 'Change Addresses…': askAddresses };
    case 'settings':
      return {};
  }
}
