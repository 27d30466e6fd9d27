import { fillArguments } from './prompt-text.js';

const fill = (body, declared, given) => fillArguments(body, declared, new Map(Object.entries(given)), 100);

it.each([
  [
    'Deploy $app to $env-zone: $ARGUMENTS',
    ['app', 'env'],
    { app: 'web', env: 'eu' },
    'Deploy web to eu-zone: web eu',
  ],
  [
    '$file and $file-name and $filename',
    ['file', 'file-name'],
    { file: 'a', 'file-name': 'b' },
    'a and b and $filename',
  ],
  ['echo $HOME $app', ['app'], {}, 'echo $HOME '],
  ['$a $b', ['a', 'b'], { a: '$b $& $ARGUMENTS', b: 'x' }, '$b $& $ARGUMENTS x'],
  ['Fix $ARGUMENTS.', [], { arguments: 'the build' }, 'Fix the build.'],
  ['Fix it.\n', [], { arguments: 'the build' }, 'Fix it.\n\nARGUMENTS: the build'],
  ['$constructor', [], {}, '$constructor'],
])('fills %j', (body, declared, given, expected) => {
  expect(fill(body, declared, given)).toBe(expected);
});

it('gives up before many placeholders multiply a long value', () => {
  expect(fill('$a '.repeat(11), ['a'], { a: 'ten chars.' })).toBeUndefined();
});
