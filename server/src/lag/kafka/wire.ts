// Kafka's encoding of fields. KafkaJS has its own, which makes an object for each offset and a promise for each list.
import type { Api, Channel } from '../connection/channel';
import { Failure } from '../failure';

const HIGH_WORD = 2 ** 32;

/** `flexible` versions have variable-width lengths, and tagged fields after each structure. */
export class Writer {
  #buffer = Buffer.allocUnsafe(1024);
  #at = 0;

  constructor(private readonly flexible: boolean) {}

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.#at);
  }

  int8(value: number): this {
    this.#at = this.#room(1).writeInt8(value, this.#at);
    return this;
  }

  int16(value: number): this {
    this.#at = this.#room(2).writeInt16BE(value, this.#at);
    return this;
  }

  int32(value: number): this {
    this.#at = this.#room(4).writeInt32BE(value, this.#at);
    return this;
  }

  int64(value: number): this {
    return this.int32(Math.floor(value / HIGH_WORD)).int32(value | 0);
  }

  string(text: string): this {
    const length = Buffer.byteLength(text);
    if (this.flexible) this.#varint(length + 1);
    else this.int16(length);
    this.#at += this.#room(length).write(text, this.#at);
    return this;
  }

  strings(texts: readonly string[]): this {
    this.length(texts.length);
    for (const text of texts) this.string(text);
    return this;
  }

  structs<T>(items: readonly T[], write: (item: T) => unknown): this {
    this.length(items.length);
    for (const item of items) {
      write(item);
      this.tags();
    }
    return this;
  }

  /** A list's length; -1 is a null list. */
  length(count: number): this {
    return this.flexible ? this.#varint(count + 1) : this.int32(count);
  }

  tags(): this {
    return this.flexible ? this.int8(0) : this;
  }

  #varint(value: number): this {
    return value < 0x80 ? this.int8(value) : this.int8((value & 0x7f) - 0x80).#varint(value >>> 7);
  }

  #room(size: number): Buffer {
    if (this.#at + size > this.#buffer.length) this.#buffer = Buffer.concat([this.bytes], 2 * (this.#at + size));
    return this.#buffer;
  }
}

/** Throws a `RangeError` on reading past the end. */
export class Reader {
  readonly #view: DataView;
  #at = 0;

  constructor(
    private readonly buffer: Buffer,
    private readonly flexible = false,
  ) {
    this.#view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  }

  skip(size: number): this {
    this.#advance(size);
    return this;
  }

  int16(): number {
    return this.#view.getInt16(this.#advance(2));
  }

  int32(): number {
    return this.#view.getInt32(this.#advance(4));
  }

  /** Exact up to 2^53. */
  int64(): number {
    const at = this.#advance(8);
    const high = this.#view.getInt32(at);
    const low = this.#view.getInt32(at + 4);
    // Without the multiplication, V8 keeps a usual offset as a small integer, which takes no memory of its own.
    return high === 0 && low >= 0 ? low : high * HIGH_WORD + (low >>> 0);
  }

  /** Null reads as empty, here and in `bytes` and lists. */
  string(): string {
    return this.buffer.toString('utf8', this.#advance(this.#stringLength()), this.#at);
  }

  skipString(): this {
    return this.skip(this.#stringLength());
  }

  bytes(): Buffer {
    return this.buffer.subarray(this.#advance(this.length()), this.#at);
  }

  length(): number {
    return Math.max(0, this.flexible ? this.#varint() - 1 : this.int32());
  }

  list<T>(read: () => T): T[] {
    const items: T[] = [];
    for (let left = this.length(); left > 0; left--) items.push(read());
    return items;
  }

  structs<T>(read: () => T): T[] {
    return this.list(() => {
      const item = read();
      this.tags();
      return item;
    });
  }

  tags(): this {
    for (let left = this.flexible ? this.#varint() : 0; left > 0; left--) {
      this.#varint();
      this.skip(this.#varint());
    }
    return this;
  }

  #stringLength(): number {
    return this.flexible ? this.length() : Math.max(0, this.int16());
  }

  #varint(): number {
    const byte = this.#view.getUint8(this.#at++);
    return byte < 0x80 ? byte : (byte & 0x7f) + 0x80 * this.#varint();
  }

  #advance(size: number): number {
    if ((this.#at += size) > this.buffer.length) throw new RangeError('The reply is cut short.');
    return this.#at - size;
  }
}

export interface Exchange<T> {
  api: Api;
  version: number;
  flexible?: boolean;
  write: (request: Writer) => unknown;
  /** Every reply that Pollwise asks for begins with a throttle time, which is passed over. */
  read: (reply: Reader) => T;
}

export async function exchange<T>(channel: Channel, { api, version, flexible, write, read }: Exchange<T>): Promise<T> {
  if (!channel.supports(api, version)) {
    const message = `The broker does not take version ${version} of the ${api} request.`;
    throw new Failure({ step: 'broker', message, remedy: 'Pollwise needs Kafka 2.1 or later.' });
  }
  // The first tags, both ways, are the header's.
  const request = new Writer(flexible ?? false).tags();
  write(request);
  const reply = await channel.send(api, version, request.tags().bytes);
  try {
    return read(new Reader(reply, flexible).tags().skip(4));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const message = `The broker's reply to ${api} is malformed.`;
    throw new Failure({ step: 'broker', message, remedy: 'Check any proxy between Pollwise and the broker.' });
  }
}
