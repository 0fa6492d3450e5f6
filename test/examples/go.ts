import type { Files } from '../support/check';
import { goProject } from '../support/go';
import type { Block } from './page';

/** Go blocks make one file, in which a later `main` replaces an earlier one. */
export function goSources(blocks: Block[]): Files {
  const isMain = ({ code }: Block) => code.includes('func main(');
  const kept = blocks.filter((block) => !isMain(block) || block === blocks.findLast(isMain));
  return goProject(kept.map(({ code }) => code).join('\n\n'));
}
