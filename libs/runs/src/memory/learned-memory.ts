import { Injectable } from '@nestjs/common';
import { redact } from '#libs/audit';
import { storable } from '#libs/kernel';
import { Clock, Database } from '#libs/platform';
import { summaryOf } from '../domain/document.js';
import { labelOf } from '../domain/labels.js';
import { MemoryStore } from './memory-store.js';
import { notesOf } from './stored-memory.js';
import type { NoteRow, Tx } from './tables.js';

export interface LearnedDocument {
  contentDigest: string;
  /** Who alone finds it: `ownerOf` a caller, or `agentOwner`. */
  owner: string;
  agentId: string;
  project: string | null;
  sessionKey: string;
  /** Its summary is kept. */
  text: string;
  /** Digests of the sources, and nothing that names one. */
  provenance: object[];
}

export type LearnAction = 'create' | 'unchanged' | 'conflict';

export const learnedIdOf = (contentDigest: string): string => `mem_learn_${contentDigest}`;

const contentOf = ({ text }: LearnedDocument) => storable(summaryOf(redact(text).text));

function actionOf(learned: LearnedDocument, stored: NoteRow | undefined): LearnAction {
  if (!stored) return 'create';
  const isSame =
    stored.owner === learned.owner &&
    stored.agent_id === learned.agentId &&
    stored.content === contentOf(learned);
  return isSame ? 'unchanged' : 'conflict';
}

/** Documents made from sources. They do not expire, and are found, deleted and erased like any other. */
@Injectable()
export class LearnedMemory {
  constructor(
    private readonly database: Database,
    private readonly store: MemoryStore,
    private readonly clock: Clock,
  ) {}

  /** What `keep` would do. */
  async review(orgId: string, learned: LearnedDocument): Promise<LearnAction> {
    const stored = await this.database.inOrg(orgId, (tx: Tx) =>
      notesOf(tx, orgId).where('id', '=', learnedIdOf(learned.contentDigest)).executeTakeFirst(),
    );
    return actionOf(learned, stored);
  }

  /** It writes only if the answer is `create`, so it is safe to repeat. */
  keep(orgId: string, learned: LearnedDocument): Promise<LearnAction> {
    const { contentDigest, owner, agentId, project, sessionKey, provenance } = learned;
    const id = learnedIdOf(contentDigest);
    return this.store.change(orgId, async (memory) => {
      const action = actionOf(learned, await memory.findNote(id));
      if (action !== 'create') return action;
      await memory.addNote({
        id,
        kind: 'learned',
        owner,
        agent_id: agentId,
        project,
        session_key: labelOf(sessionKey) || null,
        title: 'Learned from sources',
        content: contentOf(learned),
        meta: { contentDigest, provenance },
        written_at: this.clock.now(),
      });
      return action;
    });
  }
}
