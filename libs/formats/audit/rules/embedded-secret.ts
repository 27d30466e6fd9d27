import { sha256 } from '#libs/shared/kernel';
import { CREDENTIAL, credentialsIn } from '../model/credentials.js';
import { searchFor } from '../readers/pattern-set.js';
import { warn, type Rule, type Sighting } from './rule.js';

const PRIVATE_KEY = /-----BEGIN [A-Z\d ]{0,40}PRIVATE KEY(?: BLOCK)?-----((?:[^-]|-(?!--)){0,16384})/g;
/** Keys are wrapped at 64 characters or more, so a shorter run is a key that was cut for show. */
const KEY_LINE = /[A-Za-z\d+/]{60,}/g;
const LOGIN = /:\/\/[\w.%-]{1,64}:([A-Za-z\d_+=-]{16,128})@/g;
const STAND_IN =
  /example|sample|placeholder|your|dummy|fake|test|redacted|replace|change|insert|secret|passw|token|here$|x{4}/i;
const findCredentials = searchFor(CREDENTIAL);
const findLogins = searchFor(LOGIN);
const findPrivateKeys = searchFor(PRIVATE_KEY);

export const embeddedSecret: Rule = {
  id: 'embedded_secret',
  description: 'Holds a private key, or a credential of a known shape.',
  version: 3,
  manual: {
    warns:
      'on a PEM, OpenSSH or PGP private key, a random password in a URL, and the keys of AWS, Azure, Google, GitHub, GitLab, Slack, Stripe, Anthropic, OpenAI, npm, PyPI, Skillhive itself and others, also in base64 or hex. The finding names the kind and a short digest, never the secret.',
    passes:
      'placeholders, known by words such as `EXAMPLE` or by repeated and counting characters; keys that are cut short; public keys and certificates; test-mode and emulator keys; and JSON Web Tokens.',
  },
  *read({ text }) {
    for (const { name, body, end } of credentialsIn(text, findCredentials(text))) {
      if (isRandom(body) && !STAND_IN.test(body)) yield sighting(name, body, end - body.length);
    }
    for (const { 1: password = '', index } of findLogins(text)) {
      const isMixed = [/[a-z]/, /[A-Z]/, /\d\D+\d/].every((kind) => kind.test(password));
      if (isMixed && isRandom(password) && !STAND_IN.test(password))
        yield sighting('login in a URL', password, index);
    }
    for (const { 1: content = '', index } of findPrivateKeys(text)) {
      const body = content.match(KEY_LINE)?.join('') ?? '';
      const isCut = body.length < 200 && /\.\.\.|…/.test(content);
      if (!isCut && new Set(body).size > 16) yield sighting('private key', body, index);
    }
  },
};

/** People fill a placeholder by repeating a character or by counting. */
function isRandom(body: string): boolean {
  let foreseeable = 0;
  for (let at = 1; at < body.length; at++) {
    const step = body.charCodeAt(at) - body.charCodeAt(at - 1);
    if (step === 0 || step === 1) foreseeable += 1;
  }
  return new Set(body).size >= 8 && foreseeable < body.length * 0.4;
}

/** The digest ties a waiver to this one secret. */
function sighting(name: string, secret: string, at: number): Sighting {
  return {
    ...warn(
      `Holds a credential (${name}) that every reader of the skill gets. Revoke it, and read the new one from the environment.`,
    ),
    at,
    match: `[REDACTED] ${name}, digest ${sha256(secret).slice(0, 12)}`,
  };
}
