// The table in docs/parts.md. part-shares.js writes it, and the corpus tests check that it is current.
const KINDS = ['command', 'agent', 'hook', 'rule'];
export const PAGE = new URL('../docs/parts.md', import.meta.url);
export const TABLE = /(?<=<!-- shares:start -->\n).*(?=<!-- shares:end -->)/s;

const OUTCOMES = ['kept', 'translated', 'degraded', 'dropped'];

export const partsIn = ({ ledger }) => ledger.filter(({ kind }) => KINDS.includes(kind));

/** `plugins` are the reports of builds for all targets. */
export function sharesTable(plugins) {
  const row = (cells) => `| ${cells.join(' | ')} |\n`;
  const entriesOf = (target) => plugins.flatMap(({ targets }) => partsIn(targets[target]));
  // The portable package stores every part, and loads none.
  const clients = Object.keys(plugins[0].targets).filter((target) => target !== 'portable');
  const rows = clients.map((target) => {
    const entries = entriesOf(target);
    const share = (test) => `${Math.round((100 * entries.filter(test).length) / entries.length)}%`;
    const shares = OUTCOMES.map((wanted) => share(({ outcome }) => outcome === wanted));
    return row([`\`${target}\``, ...shares, share(({ cosmetic }) => cosmetic)]);
  });
  const header = ['Target', 'Kept', 'Translated', 'Degraded', 'Dropped', 'Dropped by design'];

  const all = entriesOf('portable');
  const counts = KINDS.map((wanted) => `${all.filter(({ kind }) => kind === wanted).length} ${wanted}s`);
  const holders = plugins.filter(({ targets }) => partsIn(targets.portable).length > 0);
  const summary = `${holders.length} of ${plugins.length} plugins hold ${all.length} parts: ${counts.join(', ')}.\n\n`;
  return [summary, row(header), row(header.map((_, column) => (column === 0 ? '---' : '--:'))), ...rows].join('');
}
