import { installerAddress, labelOfUnit, unitOf } from '#libs/formats/audit';
import { changeTrust, type Trusted } from '#libs/shared/client';
import { quote } from '#libs/shared/kernel';
import type { Action } from '../commands/action.js';
import { UsageError } from '../failure.js';
import type { Session } from '../session.js';

const RELEASES = 'Versions that waited only for that are released in a moment.';

function show({ terminal }: Session, { trustedDomains, trustedInstallers }: Trusted): void {
  const rows = [
    ...trustedDomains.map((entry) => ({ kind: 'domain', entry })),
    ...trustedInstallers.map((entry) => ({ kind: 'installer', entry })),
  ];
  terminal.result({ trustedDomains, trustedInstallers }, (_, style) =>
    rows.length === 0
      ? ['The org trusts no domain or installer. Add one with "skillhive trust domain <domain>".']
      : style.table(rows, [
          { title: 'kind', cell: ({ kind }) => kind },
          { title: 'trusted', cell: ({ entry }) => entry },
        ]),
  );
}

function domainOf(address: string): string | undefined {
  const unit = unitOf(address);
  return unit && labelOfUnit(unit);
}

export const trustList: Action<'trust list'> = async (session) =>
  show(session, (await (await session.org()).getSettings()).policy);

export const trustDomain: Action<'trust domain'> = async (session, { domains }) => {
  const added = domains.map((address) => {
    const domain = domainOf(address);
    if (domain) return domain;
    throw new UsageError(
      `${quote(address)} names no domain. Give one such as example.com or github.com/acme.`,
    );
  });
  const change = ({ trustedDomains }: Trusted) => ({ trustedDomains: [...trustedDomains, ...added] });
  show(session, await changeTrust(await session.org(), change));
  session.terminal.note(RELEASES);
};

export const trustInstaller: Action<'trust installer'> = async (session, { addresses }) => {
  const change = ({ trustedInstallers }: Trusted) => ({
    trustedInstallers: [...trustedInstallers, ...addresses.map(installerAddress)],
  });
  show(session, await changeTrust(await session.org(), change));
  session.terminal.note(RELEASES);
};

export const trustRemove: Action<'trust remove'> = async (session, { entries }) => {
  const change = ({ trustedDomains, trustedInstallers }: Trusted) => {
    const all = [...trustedDomains, ...trustedInstallers];
    const ended = entries.map((entry) => {
      const found = [entry, installerAddress(entry), domainOf(entry)].find(
        (each) => each && all.includes(each),
      );
      if (found) return found;
      throw new UsageError(`The org does not trust ${quote(entry)}. See "skillhive trust list".`);
    });
    const without = (list: string[]) => list.filter((entry) => !ended.includes(entry));
    return { trustedDomains: without(trustedDomains), trustedInstallers: without(trustedInstallers) };
  };
  show(session, await changeTrust(await session.org(), change));
};
