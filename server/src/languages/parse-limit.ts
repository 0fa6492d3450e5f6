/** Recovering from errors can take a parser quadratic time, which no count of its steps shows. */
export const MAX_PARSE_SECONDS = 5;

/** A parser reports its progress thousands of times a second, and most files are done before the first look. */
const REPORTS_A_LOOK = 256;

/** A parser's progress callback, true once it has had its time. It counts CPU time, so a busy machine changes nothing. */
export function parseLimit(): () => boolean {
  let reports = 0;
  let start: number | undefined;
  return () => {
    if (++reports % REPORTS_A_LOOK !== 0) return false;
    const now = process.cpuUsage().user;
    start ??= now;
    return now - start > MAX_PARSE_SECONDS * 1e6;
  };
}
