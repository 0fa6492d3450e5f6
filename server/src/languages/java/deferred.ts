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
    return this.#endsOf(name).length > 0;
  }

  mayAssign(name: string): boolean {
    const ends = this.#endsOf(name);
    if (ends.length === 0) return false;
    return ends.some((end) => endOfMatch(ASSIGNS, this.#text, end)) || ASSIGNS_WHAT_FOLLOWS.test(this.#text);
  }

  /** Where it stands as a whole word. The empty name, of a closure, may stand anywhere. */
  #endsOf(name: string): number[] {
    const text = this.#text;
    if (name === '') return [0];
    const ends: number[] = [];
    for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
      if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + name.length))) ends.push(at + name.length);
    return ends;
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
