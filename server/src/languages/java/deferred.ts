import type { Deferred, FunctionDecl, Stmt } from '../../program/form';
import { lazily } from '../../text/once';
import { type Site, textOf } from '../../text/source';
import { endOfMatch } from '../mend';

const ASSIGNS = /[\s)]*(?:[-+*/%&|^<>]*=(?!=)|\+\+|--|\/[*/])/y;
const ASSIGNS_WHAT_FOLLOWS = /(?:\+\+|--)\s*[^\s;),\]]|instanceof/;

class DeferredBody implements Deferred {
  readonly #text: string;

  constructor(
    site: Site,
    readonly statements: () => Stmt[],
  ) {
    this.#text = textOf(site);
  }

  spells(name: string): boolean {
    return this.#text.includes(name);
  }

  mayAssign(name: string): boolean {
    const text = this.#text;
    if (!name || !this.spells(name)) return false;
    for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
      if (endOfMatch(ASSIGNS, text, at + name.length) !== undefined) return true;
    return ASSIGNS_WHAT_FOLLOWS.test(text);
  }
}

class DeferredMethod {
  constructor(readonly deferred: DeferredBody) {}

  get body(): Stmt[] {
    return this.deferred.statements();
  }

  /** Only the blank that is copied in is ever set. */
  set body(_: Stmt[] | undefined) {}
}

/** The same function, with a body that is lowered when it is first read. */
export const withDeferredBody = (fn: FunctionDecl, body: Site, lower: () => Stmt[]): FunctionDecl =>
  Object.assign(new DeferredMethod(new DeferredBody(body, lazily(lower))), fn);
