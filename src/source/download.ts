import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { SOURCE_LIMITS } from '../base/limits.js';
import { isLoopback } from '../base/text/links.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { withoutCredentials } from './address.js';

/** Saves what a URL serves as `file`. Every hop must be HTTPS, or stay on this machine. */
export async function download(address: string, file: string): Promise<string> {
  const shown = withoutCredentials(address);
  const failed = (cause: string, hint?: string) =>
    new PlugportError('source-unreachable', `Cannot download ${shown}: ${cause}.`, { hint });
  const tooBig = () =>
    new PlugportError('limit-exceeded', `${shown} is larger than ${SOURCE_LIMITS.downloadBytes / 2 ** 30} GB.`, {
      hint: 'Download and unpack it yourself, and name the folder.',
    });
  const signal = AbortSignal.timeout(SOURCE_LIMITS.timeLimitMs);
  try {
    let url = new URL(address);
    for (let hop = 0; hop <= SOURCE_LIMITS.redirects; hop++) {
      if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url) && isLoopback(new URL(address)))) {
        throw failed(
          hop === 0 ? 'it is not HTTPS' : `it redirects to ${url.protocol}//${url.host}, which is not HTTPS`,
          'Use an https:// URL.',
        );
      }
      const response = await fetch(url, { redirect: 'manual', signal });
      const next = response.status >= 300 && response.status < 400 && response.headers.get('location');
      const isTooBig = Number(response.headers.get('content-length')) > SOURCE_LIMITS.downloadBytes;
      if (!response.ok || isTooBig) await response.body?.cancel();
      if (next) {
        url = new URL(next, url);
        continue;
      }
      if (!response.ok || !response.body)
        throw failed(`the server answered ${response.status} ${response.statusText}`.trim());
      if (isTooBig) throw tooBig();
      await pipeline(response.body, limitedTo(SOURCE_LIMITS.downloadBytes, tooBig), createWriteStream(file));
      return file;
    }
    throw failed(`it redirects more than ${SOURCE_LIMITS.redirects} times`);
  } catch (error) {
    if (error instanceof PlugportError || (error as NodeJS.ErrnoException).syscall) throw error;
    const { message, cause } = error as Error & { cause?: Error };
    throw failed(withoutCredentials(cause?.message || message));
  }
}

function limitedTo(limit: number, refusal: () => Error) {
  return async function* (chunks: AsyncIterable<Uint8Array>) {
    let total = 0;
    for await (const chunk of chunks) {
      total += chunk.length;
      if (total > limit) throw refusal();
      yield chunk;
    }
  };
}
