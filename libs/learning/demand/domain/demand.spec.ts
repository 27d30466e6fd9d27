import { finish } from '#libs/shared/kernel';
import { boostOf } from './boost.js';
import { groupsOf } from './groups.js';
import { requestOf } from './request.js';

const by = (holder: string, query: string, subject = holder) => ({
  holder,
  subject,
  query,
  request: requestOf(query),
  isShared: false,
});
const phrasesOf = (...queries: string[]) =>
  finish(
    groupsOf(
      queries.map((query, at) => by(`key:${at}`, query)),
      3,
    ),
  ).map(({ phrases }) => phrases);

it('gives the same boost for a right and a wrong guess at a word that one person wrote', () => {
  const lessons = [
    by('a', 'refund duplicate invoice'),
    by('b', 'refund duplicate invoice'),
    by('c', 'refund duplicate invoice Initech merger payroll ledger escrow auditors'),
  ];
  const boost = (query: string) => boostOf(requestOf(query), lessons, 'prober', 3);
  expect(boost('refund duplicate invoice')).toBeGreaterThan(0.5);
  expect(boost('refund duplicate invoice Initech merger')).toBe(
    boost('refund duplicate invoice Globex spinoff'),
  );
  expect(boost('Initech merger')).toBe(0);
});

it('counts one person with three keys once', () => {
  const asks = ['a', 'b', 'c'].map((key) => by(key, 'geocode postal addresses', 'person:pat'));
  expect(finish(groupsOf(asks, 3))).toEqual([]);
  expect(boostOf(requestOf('geocode postal addresses'), asks, 'other', 3)).toBe(0);
});

it('tells the common words of requests that put them in other orders and forms', () => {
  expect(
    phrasesOf('renew the TLS certificate', 'TLS certificates: renewing', 'certificate renew for TLS'),
  ).toEqual([['certificate', 'renew', 'tls']]);
});

it('keeps two needs apart that share a word', () => {
  const queries = ['translate subtitles into Japanese', 'translate Terraform modules to Pulumi'];
  expect(phrasesOf(...queries, ...queries, ...queries)).toEqual([
    ['translate subtitles into japanese'],
    ['translate terraform modules to pulumi'],
  ]);
});

it('groups a script without spaces', () => {
  expect(phrasesOf('翻译视频字幕', '翻译视频字幕', '翻译视频字幕')).toEqual([['翻译视频字幕']]);
  expect(phrasesOf('请翻译视频字幕', '翻译视频字幕给客户', '帮我翻译视频字幕')).toEqual([['翻译视频字幕']]);
});
