import fc from 'fast-check';
import { redact } from './redact.js';

// Built from parts, so that no scanner takes this file for a leak.
const key = (prefix: string, length: number) => prefix + 'A1'.repeat(length).slice(0, length);
const ORG_ID = '3f2b8c1e-7a44-4d0b-9c55-0e6a1b2c3d4e';
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

it.each([
  ['password=hunter2', 'password=[REDACTED]'],
  ['DB_PASSWD: hunter2, port: 5', 'DB_PASSWD: [REDACTED], port: 5'],
  ['{"apiKey": "two words"}', '{"apiKey": "[REDACTED]"}'],
  ['{\\"secret\\":\\"abc\\"}', '{\\"secret\\":\\"[REDACTED]\\"}'],
  ["wallet key = 'abc", "wallet key = '[REDACTED]"],
  ['?access_token=abc&page=2', '?access_token=[REDACTED]&page=2'],
  ['api%5Fkey%3Dabc', 'api%5Fkey%3D[REDACTED]'],
  ['password: 123456', 'password: [REDACTED]'],
  ['Authorization: Basic dXNlcg==', 'Authorization: Basic [REDACTED]'],
  ['Cookie: a=1; b=2', 'Cookie: [REDACTED]'],
  ['use Bearer abc123def', 'use Bearer [REDACTED]'],
  ['postgres://app:p@ss@db.test/app', 'postgres://app:[REDACTED]@db.test/app'],
  ['curl -u app:hunter2 x', 'curl -u app:[REDACTED] x'],
  [`${key('eyJ', 12)}.${key('eyJ', 12)}.abc`, '[REDACTED]'],
  [`a\n${pem('BEGIN')}\nabc\n${pem('END')}\nb`, 'a\n[REDACTED]\nb'],
  [`a ${pem('BEGIN')}\nabc`, 'a [REDACTED]'],
  [`my key is shk_${'5e'.repeat(32)}.`, 'my key is shk_[REDACTED].'],
  [`https://hive.test/d/shl_${'5e'.repeat(32)}/a`, 'https://hive.test/d/shl_[REDACTED]/a'],
  [`shs_${ORG_ID}_${'5e'.repeat(32)}`, `shs_${ORG_ID}_[REDACTED]`],
  [`sign with ${key('whsec_', 43)}=`, 'sign with whsec_[REDACTED]'],
  [`token=${key('ghp_', 20)}`, 'token=[REDACTED]'],
  ...[
    key('sk-', 8),
    key('gho_', 8),
    key('github_pat_', 8),
    key('xoxb-', 8),
    key('AKIA', 16),
    key('AIza', 35),
  ].map((secret) => [`(${secret})`, '([REDACTED])']),
])('redacts %j', (text, expected) => {
  expect(redact(text)).toEqual({ text: expected, count: 1 });
});

it.each([
  'rotate the token',
  'max_tokens: 600',
  'api_key=$API_KEY',
  'token: ${{ secrets.TOKEN }}',
  'password: <your password>',
  'Authorization: Bearer $TOKEN',
  'uses bearer authentication',
  'if (token === other)',
  'a task-management tool',
  'https://example.com:8080/a@b',
])('leaves %j alone', (text) => {
  expect(redact(text)).toEqual({ text, count: 0 });
});

it('changes and counts nothing on a second pass', () => {
  const pieces = [
    ...[
      'token',
      'cookie',
      'Bearer ',
      'abc123',
      'x://u:',
      '-u a:',
      '%3D',
      '[REDACTED]',
      '$A',
      '\\"',
      ...'=:"\'@&;,<> \n',
    ],
    ...[key('sk-', 8), key('AKIA', 16), pem('BEGIN'), pem('END')],
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: 'max' }), (parts) => {
      const { text } = redact(parts.join(''));
      expect(redact(text)).toEqual({ text, count: 0 });
    }),
    { seed: 20261225, numRuns: 5000 },
  );
});

it.each([
  ['Login is ops-bot / zq_4Kd8wR1nYb6Tc3Ve', 'zq_4Kd8wR1nYb6Tc3Ve'],
  ['sign in as admin with Gr4pe$oda1', 'Gr4pe$oda1'],
  ['the pw for that box would be Plum-fake-7Zk', 'Plum-fake-7Zk'],
])('redacts a password that is given in passing: %s', (text, secret) => {
  expect(redact(text).text).toBe(text.replace(secret, '[REDACTED]'));
});
