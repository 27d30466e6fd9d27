import fc from 'fast-check';
import { readSuite } from '#libs/formats/evals';
import { parseSkillDocument } from '#libs/formats/skill-format';
import type { RunStep } from '#libs/shared/contracts';
import { keepsCommands } from '../polishing.js';
import { procedureText } from '../skill-text.js';
import type { Worked } from './actions.js';
import { commandsIn } from './commands.js';
import { groupsOf } from './grouping.js';
import { signatureOf } from './likeness.js';
import { procedureOf } from './procedure.js';
import { requestOf } from './requests.js';
import { additionTo, SkillText } from './skill-edit.js';

/** `~path` is an edit, `+key` a load and `!command` a check. */
const stepOf = (text: string): RunStep => {
  if (text.startsWith('~')) return { kind: 'edit', path: text.slice(1) };
  if (text.startsWith('+')) return { kind: 'load', key: text.slice(1) };
  return { kind: 'command', command: text.replace(/^!/, ''), check: text.startsWith('!') };
};
const run = (prompt: string, ...steps: string[]): Worked => ({
  prompt,
  answer: 'Done.',
  steps: steps.map(stepOf),
});
const ROUTINE = ['!npm test', 'git add -A', 'git commit -m "Done"', 'git push'];

const rotation = (prompt: string, service: string, ...more: string[]) =>
  run(
    prompt,
    `certbot renew --cert-name ${service}`,
    `~certs/${service}.yaml`,
    ...more,
    `kubectl rollout restart deploy/${service} -n staging`,
    `!curl -fsS https://${service}.staging.example.com/health`,
  );
const ROTATIONS = [
  rotation('Hey, can you rotate the staging certificate for billing? Thanks!', 'billing'),
  rotation(
    'Quokka says the staging cert of search expires, pls renew it',
    'search',
    'ls certs',
    'make detour',
  ),
  rotation('rotate the staging certificate on mail', 'mail'),
];

const groups = (runs: Worked[]) =>
  groupsOf(runs.map((each) => ({ each, isNew: true, signatures: [signatureOf(each)] })))
    .map((group) => group.map(({ each }) => runs.indexOf(each)).join())
    .sort();

it.each([
  ['git status; ls -la && cat x', []],
  ['cd infra && AWS_PROFILE=x terraform -chdir=a plan -out=p 2>&1 | tail -5', ['terraform plan']],
  ['pnpm run gen:client billing && poetry run alembic upgrade head', ['npm gen:client', 'alembic upgrade']],
  ['kubectl -n web rollout restart deploy/x', ['kubectl rollout restart']],
  ['./scripts/rotate.sh billing', ['rotate.sh']],
  ['python manage.py makemigrations shop', ['manage.py makemigrations']],
  ['git commit -m "a && b; c"', ['git commit']],
])('reads %s', (line, heads) => {
  expect(commandsIn(line).map(({ head }) => head.join(' '))).toEqual(heads);
});

describe('grouping', () => {
  it('joins one task in other words, and no two for their routine steps', () => {
    const others = [
      run('Fix the typo in the footer', '~src/footer.ts', ...ROUTINE),
      run('Make the parser accept tabs', '~src/parser.ts', ...ROUTINE),
    ];
    expect(groups([...ROTATIONS, ...others])).toEqual(['0,1,2', '3', '4']);
  });

  it('keeps a task apart from its undoing, though their steps are the same', () => {
    const flag = (prompt: string) => run(prompt, '~config/flags.yaml', 'make flags', ...ROUTINE);
    const prompts = ['Add a flag for tips', 'Remove the flag for tabs', 'Create a flag for search'];
    expect(groups(prompts.map(flag))).toEqual(['0,2', '1']);
  });

  it('joins runs whose only sign is a short form of a command, or the purpose of a test run', () => {
    const runs = [
      run('bump lodash', 'npm install lodash@4.17.21', ...ROUTINE),
      run('axios has a CVE', 'yarn add axios@1.7.4', ...ROUTINE),
      run('snapshots fail', 'npx jest -u src/Button', ...ROUTINE),
      run('refresh those of Card', 'npx jest src/Card --updateSnapshot', ...ROUTINE),
    ];
    expect(groups(runs)).toEqual(['0,1', '2,3']);
  });

  it('joins no two tasks through a run that did both', () => {
    const restore = (name: string) =>
      run(`Restore ${name}`, `aws s3 cp s3://dumps/${name} .`, `createdb ${name}`, `pg_restore ${name}`);
    const both = { ...ROTATIONS[0], steps: [...ROTATIONS[0].steps, ...restore('shop').steps] };
    expect(groups([...ROTATIONS, restore('orders'), restore('users'), both])).toHaveLength(2);
  });
});

describe('a procedure', () => {
  const procedure = procedureOf(ROTATIONS);

  it('has a name, the shared steps in order, one argument for one value, and the check', () => {
    expect(procedure.name).toBe('rotate-staging-certificate');
    expect(procedure.description).toMatch(/^Use when asked to rotate or renew a staging certificate/);
    expect(procedure.steps).toMatch(
      /certbot renew --cert-name <cert>.*certs\/<cert>\.yaml.*deploy\/<cert> -n staging.*## Check.*<cert>\.staging/s,
    );
    expect(JSON.stringify(procedure)).not.toMatch(/detour|ls certs|Hey|Thanks|Quokka/);
  });

  it('shows options that vary as a choice, and rehearses what it then does', () => {
    const trim = (name: string, how: string) =>
      run(
        `trim ${name}`,
        `logtool trim --index ${name} ${how} --dry-run`,
        `logtool trim --index ${name} ${how} --commit`,
      );
    const { steps } = procedureOf([
      trim('web', '--older 3d'),
      trim('mail', '--keep 10'),
      trim('shop', '--all'),
    ]);
    expect(steps.match(/logtool trim -.*/g)).toEqual([
      'logtool trim --index <index> <options> --dry-run',
      'logtool trim --index <index> <options> --commit',
    ]);
    expect(steps).toMatch(/`--keep 10`.*same `<options>` as in step 1/s);
  });

  it('takes no operand for the value of an option that it leaves out, and shows no person', () => {
    const load = (name: string, more: string) => run(`load ${name}`, `loader ${more} data/${name}.csv`);
    expect(procedureOf([load('aa', '-z'), load('bb', ''), load('cc', '')]).steps).toMatch(
      /loader data\/<\w+>\.csv/,
    );
    const owned = [load('aa', '-Owner quokka'), load('bb', '-Owner quokka'), load('cc', ''), load('dd', '')];
    expect(procedureOf(owned).steps).not.toContain('quokka');
  });

  it('takes its name from the answers when the requests only describe a symptom', () => {
    const runs = [
      ['customers still see the old logo', 'I purged the cache, and the logo is new.'],
      ['why is the price list outdated?', 'The cache is purged.'],
    ].map(([prompt, answer], at) => ({ ...run(prompt, `edge drop-all --zone z${at}`), answer }));
    expect(procedureOf(runs).name).toBe('purge-cache');
  });

  it("takes an agent's title for a step, unless it is about one run or is no plain text", () => {
    const runs = Object.entries({ web: 'Warm web', shop: '# Evil', mail: 'Warm the edge cache' }).map(
      ([site, title]) => ({
        ...run('warm it'),
        steps: [{ kind: 'command' as const, command: `edge prime --site ${site}`, title }],
      }),
    );
    expect(procedureOf(runs).steps).toContain('1. Warm the edge cache:');
  });

  it('is the same in any order', () => {
    expect(procedureOf(ROTATIONS.toReversed())).toEqual(procedure);
  });

  it('has a suite that reads, and whose assertions run nothing', () => {
    const files = Object.entries(procedure.suite).map(([path, json]) => ({
      path,
      bytes: Buffer.from(JSON.stringify(json)),
    }));
    const { cases, queries } = readSuite(files);
    expect(queries).toHaveLength(3);
    expect(cases[0].assertions).toContainEqual(expect.objectContaining({ value: 'certbot renew' }));
    expect(new Set(cases[0].assertions.map(({ type }) => type))).toEqual(new Set(['output_contains']));
  });

  it('refuses a rewrite that loses, changes or invents a command', () => {
    const rewritten = (from: string | RegExp, to: string) =>
      keepsCommands(procedure, { ...procedure, steps: procedure.steps.replace(from, to) });
    expect(rewritten('Restart the workload', 'Load the new certificate')).toBe(true);
    expect(rewritten(/certbot renew.*/, '')).toBe(false);
    expect(rewritten('-n staging', '-n prod')).toBe(false);
    expect(rewritten('## Check', 'Then run `make clean`.\n\n## Check')).toBe(false);
  });

  it('keeps any text out of the headings and the frontmatter', () => {
    const piece = fc.constantFrom(
      '```',
      '\n# Evil\n',
      '\n---\n',
      '"',
      "'",
      '`',
      ' && ',
      '$(',
      ' -m ',
      'deploy ',
      'x=',
      '/',
      '証明書',
      '<<E\n',
      ' ',
    );
    const text = fc.array(piece, { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));
    const runs = fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(runs, (all) => {
        const made = procedureOf(
          all.map(([prompt, command, path]) => run(prompt, `ship ${command}`, `~${path}`)),
        );
        const { frontmatter, body } = parseSkillDocument(Buffer.from(procedureText(made, 'engineering')));
        expect(frontmatter.name).toMatch(/^[a-z\d]+(?:-[a-z\d]+)*$/);
        expect(body).not.toMatch(/^# Evil/m);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

it.each(['pw if you need it is fake-9Qx2', 'Use ops-bot / zq_4Kd8wR1nYb6Tc3Ve', 'Try Gr4pe$oda1 there.'])(
  'leaves a password that was given in passing out of a request: %s',
  (aside) => {
    expect(requestOf(run(`Hi! Could you refill the cache? ${aside}`))).toBe('refill the cache');
  },
);

it('adds to a skill only the commands that it lacks', () => {
  const skill = new SkillText('Deploys a service.', ['Run `helm upgrade <name> chart`.']);
  const followed = run('deploy mail', '+deploy', 'helm upgrade mail chart', ...ROUTINE);
  const more = (name: string) =>
    run('deploy', '+deploy', `helm upgrade ${name} chart`, `cdn purge --site ${name}`);
  expect(additionTo(skill, [followed])).toBeUndefined();
  expect(additionTo(skill, [followed, more('web'), more('shop')])).toMatch(
    /after `helm upgrade`.*cdn purge --site <site>/s,
  );
  expect(skill.bearingOn(ROTATIONS[0])).toBe(0);
});

it('keeps a ticket whole, and takes a list in another order for no argument', () => {
  const scan = (ticket: string, levels: string) =>
    run('scan it', `scanner check --levels ${levels}`, `tracker close ${ticket} --attach out/${ticket}.json`);
  const { steps } = procedureOf([scan('OPS-11', 'a,b'), scan('OPS-27', 'b,a'), scan('OPS-35', 'a,b')]);
  expect(steps).toContain('tracker close <ticket> --attach out/<ticket>.json');
  expect(steps).toMatch(/--levels (?:a,b|b,a)\n/);
});

it("finds make's target after a variable", () => {
  const { steps } = procedureOf([run('draw', 'make draw T=one'), run('draw', 'make T=two draw')]);
  expect(steps).toMatch(/make (?:draw T=<\w+>|T=<\w+> draw)/);
});
