import type { Spec } from './spec.js';

export const trust = {
  usage: 'trust',
  summary: "Trust a domain or a vendor's installer, for all skills",
  examples: ['trust', 'trust domain example.com github.com/acme'],
  load: () => import('../actions/trust.js'),
  commands: [
    { usage: 'list', summary: 'List what the org trusts', isDefault: true, examples: ['trust list'] },
    {
      usage: 'domain <domains...>',
      summary: 'Let any skill name these domains',
      details:
        'An address stands for its registrable domain, or for its account on a host that anyone can publish ' +
        'on. Versions that waited only for these are released.',
      examples: ['trust domain example.com github.com/acme s3://acme-assets'],
    },
    {
      usage: 'installer <addresses...>',
      summary: 'Let any skill download and run the scripts at exactly these addresses',
      examples: ['trust installer https://example.com/install.sh'],
    },
    {
      usage: 'remove <entries...>',
      summary: 'End the trust in domains or installers',
      details: 'A domain that an approved skill has named stays known.',
      examples: ['trust remove example.com'],
    },
  ],
} as const satisfies Spec;
