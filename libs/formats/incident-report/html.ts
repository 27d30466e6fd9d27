import { nameHidden } from '#libs/formats/hidden-characters';
import type { Outline, OutlineTable } from './outline.js';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const STYLE = `
:root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; }
body { max-width: 80rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; }
h2 { margin-top: 2rem; font-size: 1.2rem; }
h1, p, dd { overflow-wrap: anywhere; }
.caveat { padding: 0.5rem 0.75rem; border-left: 3px solid #c80; background: #c802; }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 0.25rem 1.5rem; }
dt, th { font-weight: 600; }
dd { margin: 0; }
section { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.35rem 1rem 0.35rem 0; border-bottom: 1px solid #8885; text-align: left; vertical-align: top; }
td { max-width: 32rem; overflow-wrap: break-word; }
td, dd { unicode-bidi: isolate; }
tr { break-inside: avoid; }
@media print { :root { font-size: 9px; } section { overflow-x: visible; } }
`;

/** The one way by which text enters the page. */
const element = (tag: string, text: string, attributes = '') =>
  `<${tag}${attributes}>${nameHidden(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)}</${tag}>`;

function section({ title, empty, headers, rows }: OutlineTable): string[] {
  const table = [
    '<table>',
    `<thead><tr>${headers.map((header) => element('th', header, ' scope="col"')).join('')}</tr></thead>`,
    '<tbody>',
    ...rows.map((cells) => `<tr>${cells.map((cell) => element('td', cell)).join('')}</tr>`),
    '</tbody>',
    '</table>',
  ];
  return [
    '<section tabindex="0">',
    element('h2', title),
    ...(rows.length > 0 ? table : [element('p', empty)]),
    '</section>',
  ];
}

/** One page that runs no script and loads nothing. */
export function htmlOf({ title, conclusion, caveats, facts, tables }: Outline): string {
  return [
    '<!doctype html>',
    '<html lang="en">',
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    element('title', title),
    `<style>${STYLE}</style>`,
    '<main>',
    element('h1', title),
    `<p>${element('strong', conclusion)}</p>`,
    ...caveats.map((caveat) => element('p', caveat, ' class="caveat"')),
    '<dl>',
    ...facts.map(([label, value]) => element('dt', label) + element('dd', value)),
    '</dl>',
    ...tables.flatMap(section),
    '</main>',
    '</html>',
    '',
  ].join('\n');
}
