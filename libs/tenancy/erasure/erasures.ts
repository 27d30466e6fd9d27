import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ErasureReceipt, Key, Receipt } from '#libs/shared/contracts';
import { EventStore } from '#libs/infra/event-store';
import { foldCase, keyHolder, personOfOwner, quote, Refusal } from '#libs/shared/kernel';
import { DeviceCommands, KeyCommands, Keys, Members, type Caller } from '#libs/tenancy/orgs';
import { ErasureSteps, type Erased, type ErasureSubject, type Mentioned } from './erasure-steps.js';
import { erasureAggregate } from './aggregates.js';

/** Erases what the org holds of an agent or a person. If it is cut short, a repeat does the rest. */
@Injectable()
export class Erasures {
  constructor(
    private readonly steps: ErasureSteps,
    private readonly keys: Keys,
    private readonly keyCommands: KeyCommands,
    private readonly devices: DeviceCommands,
    private readonly members: Members,
    private readonly events: EventStore,
  ) {}

  async erase(caller: Caller, asked: ErasureSubject): Promise<ErasureReceipt> {
    const subject = await this.resolve(caller, asked);
    let erasing: Promise<Omit<ErasureReceipt, keyof Receipt>> | undefined;
    // Inside the command, so that a replayed Idempotency-Key spares what has arrived since.
    return this.events.execute(caller, 'erasure', async (changes) => {
      const erased = await (erasing ??= this.eraseAll({ ...caller, idempotency: undefined }, subject));
      const { runs, notes, drafts } = erased;
      const isTheirs = (key?: Key) =>
        'agentId' in subject ? key?.agentId === subject.agentId : key?.holder === keyHolder(subject.person);
      const actorOf = await this.keys.actorsAt(caller.head);
      await this.keyCommands.eraseNamesIn(changes, caller.head, isTheirs);
      await this.devices.eraseNamesIn(
        changes,
        caller.head,
        (id) => id === erased.memberId || isTheirs(actorOf(id)),
      );
      await changes.decide(erasureAggregate, randomUUID(), {
        subject: 'person' in subject ? 'person' : 'agent',
        runs,
        notes,
        drafts,
      });
      return erased;
    });
  }

  /** The id of any of a person's keys names them. */
  private async resolve({ head }: Caller, subject: ErasureSubject): Promise<ErasureSubject> {
    const key = 'person' in subject ? (await this.keys.known(head)).get(subject.person)?.key : undefined;
    if (!key) return subject;
    const person = personOfOwner(key.holder);
    if (person) return { person };
    throw new Refusal(
      'conflict',
      `That key's text belongs to the agent ${quote(key.agentId ?? '')}, and to its other keys too. Erase the agent.`,
    );
  }

  /** An address names the member who has proved it. A member's address is theirs unless another has proved it. */
  private async mentionOf({ head }: Caller, person: string): Promise<Mentioned> {
    const members = await this.members.at(head);
    const provers = (address: string) =>
      members.all().filter(({ email, emailVerified }) => emailVerified && foldCase(email ?? '') === address);
    if (person.includes('@')) {
      const address = foldCase(person);
      const [member, other] = provers(address);
      if (member && other)
        throw new Refusal(
          'conflict',
          `Several members have proved that address, such as ${member.id} and ${other.id}. Give an id.`,
        );
      return { memberId: member?.id, address };
    }
    const member = members.find(person);
    const address = member?.email ? foldCase(member.email) : undefined;
    const isTheirs = !!address && (member?.emailVerified === true || provers(address).length === 0);
    return { memberId: member?.id, address: isTheirs ? address : undefined };
  }

  private async eraseAll(
    caller: Caller,
    subject: ErasureSubject,
  ): Promise<Omit<ErasureReceipt, keyof Receipt>> {
    const mentioned = 'person' in subject ? await this.mentionOf(caller, subject.person) : undefined;
    const { memberId } = mentioned ?? {};
    const isOtherName = memberId && 'person' in subject && subject.person !== memberId;
    const subjects = isOtherName ? [subject, { person: memberId }] : [subject];
    const steps = this.steps.all;
    const results: Erased[] = [];
    for (const each of subjects) {
      for (const step of steps) await step.flushRuns?.(caller, each);
      for (const step of steps) if (step.eraseRuns) results.push(await step.eraseRuns(caller, each));
    }
    if (mentioned?.memberId ?? mentioned?.address)
      for (const step of steps) await step.eraseMentions?.(caller, mentioned);
    for (const each of subjects)
      for (const step of steps) if (step.erase) results.push(await step.erase(caller, each));
    const total = (of: 'runs' | 'notes' | 'drafts') => results.reduce((sum, one) => sum + (one[of] ?? 0), 0);
    return {
      runs: total('runs'),
      notes: total('notes'),
      drafts: total('drafts'),
      publishedSkills: [...new Set(results.flatMap(({ publishedSkills = [] }) => publishedSkills))].sort(),
      ...(memberId && { memberId }),
    };
  }
}
