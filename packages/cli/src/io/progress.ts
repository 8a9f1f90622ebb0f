import { createRequire } from 'node:module';

export interface ProgressBar {
  /** Shows `done` of `total`, with `note` after the estimated remaining time. */
  updateProgress(done: number, total: number, note?: string): void;
  stopProgress(): void;
}

/** Creates a progress bar on standard error. Without a terminal, writes a line every 30 seconds. */
export function createProgressBar(label: string): ProgressBar {
  // Loaded lazily, since most runs show no bar.
  const { Format, SingleBar }: typeof import('cli-progress') = createRequire(import.meta.url)('cli-progress');
  const bar = new SingleBar({
    format: `${label} {bar} {percentage}% | {eta_formatted} left {note}`,
    stream: process.stderr,
    barsize: 24,
    etaBuffer: 200,
    // The estimate is not a number until a rate has been measured.
    formatTime: (seconds, options) =>
      Number.isFinite(seconds) ? Format.TimeFormat(roundDuration(seconds), options, 1) : '?',
    noTTYOutput: true,
    notTTYSchedule: 30_000,
  });
  return {
    updateProgress(done, total, note = '') {
      if (!bar.isActive) bar.start(total, done, { note });
      bar.setTotal(total);
      bar.update(done, { note });
    },
    stopProgress: () => bar.stop(),
  };
}

/** Rounds to 5 minutes above an hour, and to 5 seconds above 10. The library rounds only the last field, which can give "1m60s". */
export function roundDuration(seconds: number): number {
  const step = seconds > 3600 ? 300 : seconds > 10 ? 5 : 1;
  return step * Math.round(seconds / step);
}
