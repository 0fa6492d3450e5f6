import type { SettingSpec } from '../../catalog/settings/model';
import type { Site } from '../../text/source';
import type { Setting } from '../consumer';

/** A place where a setting is given a value. */
export interface Mention {
  keySite: Site;
  /** Where the value comes from, which a placeholder or a constant may put elsewhere. */
  site?: Site;
  value: string | undefined;
}

/** A setting under its client's own name, with the value that wins or else its default. */
export interface InForce extends Setting<string> {
  /** As the version in use defines it; absent where that version has no such setting. */
  spec?: SettingSpec;
  /** Absent where nothing sets it. */
  keySite?: Site;
  /** What it is set to before, and loses. Of the layers of a Spring application's files, only the winner is seen. */
  overridden: Mention[];
}

export interface Settings {
  /** The client, as a message names it. */
  library: string;
  /** All that is set, whether the client knows it or not. */
  given: InForce[];
  get(name: string): InForce;
}

export interface SettingFacts {
  settings(): Settings;
}
