// The tables in docs/reference/losses.md. part-shares.js writes them, and the corpus tests check that they are current.
const KINDS = ['command', 'agent', 'hook', 'rule'];
export const PAGE = new URL('../docs/reference/losses.md', import.meta.url);

const OUTCOMES = ['kept', 'translated', 'degraded', 'dropped'];

export const partsIn = ({ ledger }) => ledger.filter(({ kind }) => KINDS.includes(kind));

const losesAnything = ({ outcome, cosmetic }) => !cosmetic && (outcome === 'degraded' || outcome === 'dropped');
/** What makes `--strict` fail. */
const losesBehaviour = (entry) => losesAnything(entry) && !entry.note;

/** `page` with new tables between its marks. `plugins` are the reports of builds for all targets. */
export function withShares(page, plugins) {
  const fill = (text, mark, table) =>
    text.replace(new RegExp(`(?<=<!-- ${mark}:start -->\n).*(?=<!-- ${mark}:end -->)`, 's'), () => table);
  return fill(fill(page, 'plugins', pluginShares(plugins)), 'parts', partShares(plugins));
}

function pluginShares(plugins) {
  const without = (loses) => (ledger) => !ledger.some(loses);
  const losingIn = (isKind) => (ledger) => ledger.some((entry) => isKind(entry.kind) && losesBehaviour(entry));
  const columns = {
    'Lose no behaviour': without(losesBehaviour),
    'Nor a convenience': without(losesAnything),
    'Loss in a skill': losingIn((kind) => kind === 'skill'),
    'In a server': losingIn((kind) => kind === 'server' || kind === 'input'),
    'In anything else': losingIn((kind) => !['skill', 'server', 'input'].includes(kind)),
  };
  const ledgersOf = (target) => plugins.map(({ targets }) => targets[target].ledger);
  return `Of ${plugins.length} plugins:\n\n${table(plugins, columns, ledgersOf)}`;
}

function partShares(plugins) {
  const title = (word) => word[0].toUpperCase() + word.slice(1);
  const columns = {
    ...Object.fromEntries(OUTCOMES.map((wanted) => [title(wanted), ({ outcome }) => outcome === wanted])),
    'Dropped by design': ({ cosmetic }) => cosmetic,
  };
  const entriesOf = (target) => plugins.flatMap(({ targets }) => partsIn(targets[target]));
  const all = entriesOf('portable');
  const counts = KINDS.map((wanted) => `${all.filter(({ kind }) => kind === wanted).length} ${wanted}s`);
  const holders = plugins.filter(({ targets }) => partsIn(targets.portable).length > 0);
  const summary = `${holders.length} of the plugins hold ${all.length} such parts: ${counts.join(', ')}.`;
  return `${summary}\n\n${table(plugins, columns, entriesOf)}`;
}

/** For each target, the share of its items that passes each column's test. */
function table(plugins, columns, itemsOf) {
  const row = (cells) => `| ${cells.join(' | ')} |\n`;
  const titles = Object.keys(columns);
  // The portable package stores every part, and loads none.
  const clients = Object.keys(plugins[0].targets).filter((target) => target !== 'portable');
  const rows = clients.map((target) => {
    const items = itemsOf(target);
    const share = (test) => `${Math.round((100 * items.filter(test).length) / items.length)}%`;
    return row([`\`${target}\``, ...Object.values(columns).map(share)]);
  });
  return [row(['Target', ...titles]), row(['---', ...titles.map(() => '--:')]), ...rows].join('');
}
