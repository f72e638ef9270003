import { count } from '../../../base/text/words.js';
import type { Matrix, MatrixPlugin } from '../file.js';
import { faultsOf, scenarioScore, scoreOf } from '../score.js';

const LABEL = 'plugport';
const CHARACTER_WIDTH = 5.7;
const PADDING = 6;
const [GREEN, AMBER, RED, GREY] = ['#1a7f37', '#9a6700', '#cf222e', '#6e7781'];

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
  const [{ tested, passed, failed }, { errors, broken, unproven }] = [scoreOf(plugins, 'plugport'), faultsOf(plugins)];
  const scenarios = scenarioScore(plugins);
  const clients = count(tested, 'client');
  if (failed > 0) return [`fails in ${failed} of ${clients}`, RED];
  if (broken > 0) return ['a server fails', RED];
  if (scenarios.failed > 0) return ['a scenario fails', RED];
  if (errors > 0) return ['has errors', RED];
  if (unproven > 0) return [passed > 0 ? `passes in ${passed} of ${clients}` : 'a server never ran', AMBER];
  if (tested > 0 && scenarios.untested + scenarios.leftOut > 0)
    return [passed > 0 ? `passes in ${passed} of ${clients}` : 'a scenario is untested', AMBER];
  return tested > 0 ? [`passes in ${clients}`, GREEN] : ['untested', GREY];
}
