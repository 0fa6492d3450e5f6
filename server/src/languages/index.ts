import type { Language } from '../program/language';
import { csharp } from './csharp';
import { go } from './go';
import { java } from './java';
import { kotlin } from './kotlin';
import { python } from './python';
import type { Grammars } from './syntax';
import { typeScript } from './typescript';

/** `grammars` is asked only when a file has to be parsed. */
export const languagesWith = (grammars: () => Grammars): Language[] => [
  java(grammars),
  kotlin(grammars),
  go(grammars),
  typeScript(grammars),
  python(grammars),
  csharp(grammars),
];
