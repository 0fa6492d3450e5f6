import type { PartitionTrack } from './partition';
import { Rate } from './rate';

/** How fast records reach a group's partitions, and how fast it commits them. */
export class Throughput {
  readonly production = new Rate();
  readonly consumption = new Rate();
  #produced = 0;
  #consumed = 0;
  #stoodStill = false;

  observe(tracks: readonly PartitionTrack[], at: number, isRunning: boolean): void {
    const earlier = this.#consumed;
    let paceMs = 0;
    let isWaiting = false;
    let isWorking = false;
    for (const track of tracks) {
      this.#produced += track.arrived;
      this.#consumed += track.advance;
      if (track.paceMs > paceMs) paceMs = track.paceMs;
      isWaiting ||= track.waitingSince !== undefined;
      isWorking ||= track.waitingSince !== undefined && !track.isOverdue;
    }
    this.production.add(this.#produced, at, paceMs);

    // From commit to commit, so that a slow batch does not read as nothing and then as a burst.
    const hasAdvanced = this.#consumed > earlier;
    if (!hasAdvanced && isWorking && isRunning) return;
    // The time that it stood still says nothing of its speed now.
    if (hasAdvanced && this.#stoodStill) this.consumption.reset();
    this.#stoodStill = !hasAdvanced && isWaiting;
    this.consumption.add(this.#consumed, at, hasAdvanced ? paceMs : 0);
  }
}
