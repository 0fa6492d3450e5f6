/** The analysis's only way to files. Paths are absolute, with forward slashes. */
export interface Host {
  /** Every file under `root` that `wanted` accepts by its base name, less those that ignore files leave out. `onClosed` hears of each folder that cannot be opened. */
  list(root: string, wanted: (name: string) => boolean, onClosed?: (folder: string, reason: string) => void): string[];
  /** Whether `list(root, ...)` would give this file now, were its name wanted. */
  lists(root: string, path: string): boolean;
  /** The file's text. Throws an Error whose message says, for the user, why it cannot be had. */
  read(path: string): string;
  /** Whether the file begins with UTF-8's byte-order mark, which `read` leaves out. */
  hasMark?(path: string): boolean;
}
