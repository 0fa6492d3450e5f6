import { posix } from 'node:path';
import type { Member } from './members';

/** Evidence that two consumers are members of one group: they run at once, on one cluster. */

const hostOf = (address: string): string => address.replace(/:\d+$/, '').toLowerCase();

const isLoopback = (host: string): boolean => /^(localhost|127\.|0\.0\.0\.0|\[::1\]|host\.docker\.internal)/.test(host);

const spelled = (address: string): string =>
  isLoopback(hostOf(address)) ? address.replace(/^.*:/, 'localhost:') : address;

export const isSameApplication = (a: Member, b: Member): boolean =>
  a.consumer.run.application.modules[0] === b.consumer.run.application.modules[0];

/** Whether one Compose file builds both applications. */
function areComposed(a: Member, b: Member): boolean {
  const { workspace } = a.consumer.run.program;
  return workspace.matching(/compose[^/]*\.ya?ml$/).some((path) => {
    const text = workspace.source(path)?.text.replace(/#.*/g, '') ?? '';
    const built = [...text.matchAll(/\b(?:build|context|dockerfile):[ \t]*["']?([\w./-]+)/g)].map(([, place = '']) =>
      posix.join(path, '..', place.replace(/Dockerfile[\w.-]*$/, ''), '/'),
    );
    return [a, b].every(({ consumer }) => built.includes(`${consumer.run.application.modules[0]?.folder ?? ''}/`));
  });
}

/** `anyProgram` takes all the programs of one application to run at once, as those with different jobs do. */
export function runTogether(a: Member, b: Member, anyProgram = false): boolean {
  const [mine, theirs] = [a.consumer.membership(), b.consumer.membership()];
  if (mine.onDemand || theirs.onDemand || a.consumer.dormant || b.consumer.dormant) return false;
  if (mine.condition && theirs.condition && mine.condition !== theirs.condition) return false;
  // Two handlers of one client are alternatives, and a class that makes another's client may never poll its own.
  const isMadeByOne = [a, b].some(({ consumer }) => consumer.site.source === mine.madeAt?.source);
  if (isMadeByOne && mine.madeAt === theirs.madeAt && a.consumer.site !== b.consumer.site) return false;
  // A deployment may give either of them another group.
  const [group, other] = [a.consumer.group, b.consumer.group];
  if (group.assumed !== other.assumed) return false;

  const [servers, others] = [a.servers().map(spelled), b.servers().map(spelled)];
  const shared = servers.filter((address) => others.includes(address));
  if (servers.length > 0 && others.length > 0 && shared.length === 0) return false;
  if (!isSameApplication(a, b)) {
    const isNamed = shared.map(hostOf).some((host) => /\.[a-z]/.test(host) && !isLoopback(host));
    // Samples side by side are copies of one another.
    const [file, otherFile] = [a, b].map(({ consumer }) => posix.basename(consumer.site.source.path));
    return file !== otherFile && !group.assumed && (isNamed || (shared.length > 0 && areComposed(a, b)));
  }
  const hasNoAddress = !a.consumer.addresses && !b.consumer.addresses;
  if (shared.length === 0 && mine.serversFrom !== theirs.serversFrom && !hasNoAddress) return false;
  const [programs, more] = anyProgram ? [[], []] : [mine.programs(), theirs.programs()];
  return programs.length === 0 || more.length === 0 || programs.some((program) => more.includes(program));
}
