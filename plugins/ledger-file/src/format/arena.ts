/**
 * Bytes that are added at the end, in one buffer. Whatever outlives a few turns of the event loop is kept in one of
 * these, since as many small objects it would reach the old generation and stay there long after its use.
 */
export class Arena {
  bytes: Buffer;
  length = 0;

  /** Memory that is not yet written to costs nothing. */
  constructor(capacity = 0) {
    this.bytes = Buffer.allocUnsafeSlow(capacity);
  }

  /** Makes room for `count` bytes after `length`. `bytes` may be another buffer afterwards. */
  reserve(count: number): Buffer {
    if (this.length + count > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(this.length + count, 2 * this.bytes.length));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    return this.bytes;
  }

  add(bytes: Buffer): void {
    this.reserve(bytes.length).set(bytes, this.length);
    this.length += bytes.length;
  }

  view(): Buffer {
    return this.bytes.subarray(0, this.length);
  }
}
