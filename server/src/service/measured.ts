import type { FetchedLatency } from '../budget/metered';
import { type LatencyKey, latencyEdits } from '../config/latency-entry';
import { readProjectSettings } from '../config/project-settings';
import { entryOf } from '../fixes/latency';
import { applyEdits } from '../text/edit';
import { Source } from '../text/source';

/** The text of pollwise.yaml with these P99s in it. Undefined where it would not read back as it should. */
export function withMeasured(file: Source, figures: readonly [LatencyKey, FetchedLatency][]): string | undefined {
  let source = file;
  for (const [key, latency] of figures) {
    const edits = latencyEdits(source, key, entryOf(latency.p99Ms, latency));
    source = new Source(file.path, applyEdits(edits ?? []).get(file.path) ?? source.text);
  }
  const [before, after] = [readProjectSettings(file, []), readProjectSettings(source, [])];
  const isSaved = figures.every(
    ([[section, name], { p99Ms }]) =>
      (section === 'groups' ? after.groupLatency : after.callLatency).get(name)?.ms === p99Ms,
  );
  return isSaved && after.mistakes.length <= before.mistakes.length ? source.text : undefined;
}
