import type { Site } from '../../text/source';
import type { ConfigFile, Entry } from '../document';

/** A config file that a container finds on its disk. */
export interface MountedFile {
  /** Inside the container. */
  path: string;
  /** Where it is mounted. */
  site: Site;
  /** Its sites lie in the file that holds it. Undefined where it cannot be read, as in a Secret. */
  read(): ConfigFile | undefined;
}

/** How long a container has from the request to stop it until it is killed. */
export interface GracePeriod {
  name: 'terminationGracePeriodSeconds' | 'stop_grace_period';
  /** Undefined where it is set to something unknown, or left to a chart's templates. */
  ms: number | undefined;
  /** The value; absent for the default. */
  site?: Site;
  /** What could override it. */
  assumed?: string;
}

/** One container, as an environment's files describe it. */
export interface Deployment {
  /** Of the workload, or the Compose service. */
  name: string;
  platform: 'kubernetes' | 'compose' | 'helm' | 'env';
  /** Where it is named. */
  site: Site;
  /** Absent for a `.env` file. */
  grace?: GracePeriod;
  /** A preStop hook, whose time comes out of the grace period before SIGTERM is sent. `ms` is known for a sleep. */
  preStop?: { ms: number | undefined; site: Site };
  variables: ReadonlyMap<string, Entry>;
  /** The words of its command and arguments, each as an entry's value. */
  command: readonly Entry[];
  mounted: readonly MountedFile[];
  /** What shows a source of variables or config that cannot be read. */
  unread?: Site;
}
