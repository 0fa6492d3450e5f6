// What a reader has to say beside its result: what it must ask, and what it could not read.

export interface Question {
  key: 'series' | 'labels' | 'column' | 'counts' | 'separator' | 'mark' | 'unit';
  prompt: string;
  options: [value: string, label: string][];
  /** Absent while it is open. */
  answer?: string;
  /** The answer is the user's, rather than the obvious one. */
  isChosen: boolean;
}

export type Answers = Partial<Record<Question['key'], string>>;

export interface Unread {
  count: number;
  /** The first of them, counted from 1. */
  line: number;
  text: string;
}

/** Ends a reading. Its message is for the user, and is empty where a question is open. */
export class Stop extends Error {}

export const shortened = (text: string, most = 60): string => (text.length > most ? `${text.slice(0, most)}…` : text);

export class Dialogue {
  readonly questions: Question[] = [];
  unread: Unread | undefined;

  constructor(private readonly answers: Answers) {}

  /** The user's answer, or else the `obvious` one. With neither, the reading stops here. */
  ask(key: Question['key'], prompt: string, options: Question['options'], obvious?: string): string {
    const isChosen = options.some(([value]) => value === this.answers[key]);
    const answer = isChosen ? this.answers[key] : obvious;
    if (options.length > 1 || obvious === undefined) this.questions.push({ key, prompt, options, answer, isChosen });
    if (answer === undefined) throw new Stop();
    return answer;
  }

  skip(line: number, text: string, count = 1): void {
    this.unread ??= { count: 0, line, text: shortened(text.trim()) };
    this.unread.count += count;
  }
}
