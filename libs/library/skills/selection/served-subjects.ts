import { Injectable } from '@nestjs/common';
import { isMemberId, type Key, type ServedQuery } from '#libs/shared/contracts';
import type { Head } from '#libs/infra/event-store';
import { hasExpired, keyHolder, Refusal } from '#libs/shared/kernel';
import {
  asTeam,
  isBound,
  Keys,
  Members,
  noSuchKey,
  noSuchMember,
  noSuchTeam,
  PastAccess,
  subjectOf,
  Teams,
  viewOf,
  withTeamsOf,
  type Caller,
  type View,
} from '#libs/tenancy/orgs';

/** A place in an org's log, and the time that was asked about. */
export interface Moment {
  position: number;
  at: string;
}

/** A person, key or team, as a request of theirs would have found them. */
export interface Subject {
  actor: string | null;
  key: Key | null;
  view: View;
  hadAccess: boolean;
  isComplete: boolean;
  /** Whom rollouts and holdouts assigned. Undefined for a team as a whole. */
  assignedAs: string | undefined;
}

/** For an agent or a person whose key is not given. It names neither, so the labels decide. */
const ANY_KEY = { id: '', agentId: null };

function assignedAs(key: Key | null, { agent, person }: ServedQuery): string | undefined {
  const known = key ?? ANY_KEY;
  const member = isMemberId(known.id) ? known.id : undefined;
  const agentId = agent ?? keyHolder(known.id);
  const subject = subjectOf({ key: known, agentId, person: member, namedPerson: person });
  return subject === keyHolder(ANY_KEY.id) ? undefined : subject;
}

function viewFor(key: Key | null, { project, profile }: ServedQuery): View {
  const asked = { project: project ?? null, profile: profile ?? null };
  if (!key || !isBound(key)) return withTeamsOf(key, viewOf(asked));
  if ((project && project !== key.project) || (profile && profile !== key.profile))
    throw new Refusal(
      'invalid_request',
      'That key is bound to another scope. Leave project and profile out.',
    );
  return withTeamsOf(key, viewOf(key));
}

/** Finds whom a question about the past concerns. */
@Injectable()
export class ServedSubjects {
  constructor(
    private readonly past: PastAccess,
    private readonly keys: Keys,
    private readonly members: Members,
    private readonly teams: Teams,
  ) {}

  async find(caller: Caller, query: ServedQuery, { position, at }: Moment): Promise<Subject> {
    const { head } = caller;
    if ([query.member, query.key, query.team].filter(Boolean).length > 1)
      throw new Refusal('invalid_request', 'Give only one of member, key and team.');
    if (query.team) return this.team(head, query.team, query, position);
    if (!query.member && !query.key && (query.agent ?? query.person)) {
      const access = { hadAccess: true, isComplete: true };
      return {
        actor: null,
        key: null,
        view: viewFor(null, query),
        ...access,
        assignedAs: assignedAs(null, query),
      };
    }
    if (query.member && !(await this.members.at(head)).find(query.member)) throw noSuchMember();
    if (query.key && !(await this.keys.known(head)).has(query.key)) throw noSuchKey();

    const actor = query.member ?? query.key ?? caller.actor;
    const { key, isComplete } = await this.past.asOf(head, actor, position);
    const hadAccess = !!key?.permissions.includes('skill.use') && !hasExpired(key, at);
    const subject = (query.member ?? query.key) ? assignedAs(key, query) : subjectOf(caller);
    return { actor, key, view: viewFor(key, query), hadAccess, isComplete, assignedAs: subject };
  }

  private async team(head: Head, id: string, query: ServedQuery, position: number): Promise<Subject> {
    const hadAccess = (await this.teams.asOf(head.orgId, position)).has(id);
    if (!hadAccess && !(await this.teams.at(head)).has(id)) throw noSuchTeam(id);
    return {
      actor: null,
      key: null,
      view: asTeam(viewFor(null, query), id),
      hadAccess,
      isComplete: true,
      assignedAs: assignedAs(null, query),
    };
  }
}
