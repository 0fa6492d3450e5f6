import type { Site } from '../../text/source';

/** What the assistant tells its adapters. Every string is plain text. */

export interface Place {
  text: string;
  site?: Site;
}

export interface Explanation {
  /** The key or value asked about. */
  site: Site;
  /** The client's name for it, if it has one. */
  name: string;
  meaning: string | undefined;
  /** Sentences: its default, or that the version in use lacks it. */
  facts: string[];
  inForce: { value: string; origin: Place; overridesThis: boolean; readers: Place[] }[];
  /** What it wins over, each as a value and its place. */
  overrides: Place[];
  /** It was asked for ahead of a report, so what is in force is not known. */
  isEarly?: true;
}

export interface Suggestion {
  kind: 'key' | 'constant' | 'value';
  label: string;
  /** What takes the place of `Suggestions.site`. */
  text: string;
  detail: string;
  meaning: string | undefined;
}

export interface Suggestions {
  site: Site;
  /** The most useful first. */
  items: Suggestion[];
}

export interface Hint {
  /** It follows this value. */
  site: Site;
  label: string;
}
