import { printable } from '../../base/text/printable.js';
import { toStderr } from './streams.js';
import { color, isLive } from './terminal.js';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\x1b[2K';

/** Progress on stderr: a line for each finished task, and on a terminal a live line for those that run. */
export class Activity {
  readonly #running = new Map<string, number>();
  readonly #timer = isLive ? setInterval(() => this.#draw(), 100).unref() : undefined;
  #frame = 0;

  start(task: string): void {
    this.#running.set(task, Date.now());
  }

  finish(task: string, outcome: string): void {
    const seconds = (Date.now() - (this.#running.get(task) ?? Date.now())) / 1000;
    this.#running.delete(task);
    this.say(color.dim(`${printable(task)}: ${outcome} (${seconds.toFixed(1)} s)`));
  }

  /** The text must be printable already. */
  say(text: string): void {
    toStderr(`${isLive ? CLEAR_LINE : ''}${text}\n`);
  }

  end(): void {
    clearInterval(this.#timer);
    if (isLive) toStderr(`${CLEAR_LINE}\n`);
  }

  #draw(): void {
    if (this.#running.size === 0) return;
    const tasks = [...this.#running].map(
      ([task, since]) => `${printable(task)} ${Math.floor((Date.now() - since) / 1000)} s`,
    );
    const line = `${FRAMES[this.#frame++ % FRAMES.length]} ${tasks.join(' · ')}`;
    toStderr(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }
}
