// Compares one repository's labels with its JSON report: see docs/accuracy.md.

/** An annotation and its method, or a loop and its poll, lie this few lines apart. */
const NEAR_CONSUMER = 6;
const NEAR_HAZARD = 3;
const VALUES = ['groupId', 'batchSize', 'deadlineMs'];

function placeOf(text) {
  const colon = text.lastIndexOf(':');
  return { file: text.slice(0, colon), line: Number(text.slice(colon + 1)) };
}

const distance = (a, b) => (a.file === b.file ? Math.abs(a.line - b.line) : Infinity);
const nearest = (these, those) => Math.min(...these.flatMap((a) => those.map((b) => distance(a, b))));

/** Pairs each label with one reported consumer at most: those of its own group first, then the nearest. */
function pairUp(labelled, reported) {
  const candidates = labelled
    .flatMap((label) =>
      reported.map((found) => ({
        label,
        found,
        lines: nearest([label, ...(label.or ?? []).map(placeOf)], [found]),
        otherGroup: Number(label.groupId !== found.groupId),
      })),
    )
    .filter(({ lines }) => lines <= NEAR_CONSUMER)
    .sort((a, b) => Number(a.lines > 0) - Number(b.lines > 0) || a.otherGroup - b.otherGroup || a.lines - b.lines);
  const taken = new Set();
  return candidates.filter(({ label, found }) => !taken.has(label) && !taken.has(found) && taken.add(label).add(found));
}

export function compare(labels, report) {
  const inScope = ({ file }) =>
    labels.scope?.some((folder) => file.startsWith(`${folder.replace(/\/$/, '')}/`)) ?? true;
  const reported = report.consumers.filter(inScope);
  const pairs = pairUp(labels.consumers, reported);

  const warnings = report.findings.filter((finding) => finding.severity !== 'information' && inScope(finding));
  const placesOf = (finding) => [finding, ...finding.related, ...finding.consumers.map((at) => report.consumers[at])];
  const reports = (finding, { rule, at }) =>
    rule.split('|').includes(finding.rule) && nearest(at.map(placeOf), placesOf(finding)) <= NEAR_HAZARD;
  const isAmong = (entries, finding) => entries?.some((entry) => reports(finding, entry));
  const verdictOf = (finding) =>
    isAmong(labels.falseWarnings, finding) ? 'false' : isAmong(labels.hazards, finding) ? 'true' : 'unlabelled';

  return {
    found: pairs.map(({ label, found }) => ({
      label,
      found,
      wrong: VALUES.filter((key) => label[key] !== found[key]),
    })),
    missed: labels.consumers.filter((label) => !pairs.some((pair) => pair.label === label)),
    extra: reported.filter((found) => !pairs.some((pair) => pair.found === found)),
    // One that only Pollwise's warning brought to light would flatter its recall.
    hazards: labels.hazards
      .filter(({ afterRun }) => !afterRun)
      .map((hazard) => ({ hazard, isReported: warnings.some((finding) => reports(finding, hazard)) })),
    warnings: warnings.map((finding) => ({ finding, verdict: verdictOf(finding) })),
  };
}
