import { count } from '../text/words.js';
import type { Matrix, MatrixPlugin } from './file.js';
import { passes, scoreOf } from './score.js';

const LABEL = 'plugport';
const CHARACTER_WIDTH = 5.7;
const PADDING = 6;

/** It holds only counts, and none of the plugin's text. */
export function renderBadge({ plugins }: Matrix): string {
  const [message, colour] = standing(plugins);
  const [left, right] = [widthOf(LABEL), widthOf(message)];
  const text = (words: string, x: number) =>
    `<text x="${x + PADDING}" y="14" textLength="${widthOf(words) - 2 * PADDING}">${words}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img" aria-label="${LABEL}: ${message}">
  <title>${LABEL}: ${message}</title>
  <clipPath id="corners"><rect width="${left + right}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#corners)"><rect width="${left}" height="20" fill="#555"/><rect x="${left}" width="${right}" height="20" fill="${colour}"/></g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">${text(LABEL, 0)}${text(message, left)}</g>
</svg>
`;
}

const widthOf = (text: string) => Math.round(text.length * CHARACTER_WIDTH) + 2 * PADDING;

function standing(plugins: readonly MatrixPlugin[]): [message: string, colour: string] {
  const { tested, failed } = scoreOf(plugins, 'plugport');
  if (failed > 0) return [`fails in ${failed} of ${count(tested, 'client')}`, '#cf222e'];
  if (!passes(plugins)) return ['a server fails', '#cf222e'];
  return tested > 0 ? [`passes in ${count(tested, 'client')}`, '#1a7f37'] : ['untested', '#6e7781'];
}
