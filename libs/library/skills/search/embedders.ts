import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { chunks, sha256, truncate } from '#libs/shared/kernel';
import { redact } from '#libs/formats/audit';
import { LocalModel, type Urgency } from '#libs/infra/embedding';
import type { Head } from '#libs/infra/event-store';
import { Log } from '#libs/infra/platform';
import { causeOf, Models } from '#libs/tenancy/models';
import { OrgSettings, resolveModel, type ChosenModel } from '#libs/tenancy/orgs';

/** The most that common servers of embeddings take. */
const TEXTS_PER_CALL = 32;
const MAX_TEXT_CHARS = 2000;
/** Far beyond any cut that follows, since half a secret has no shape that the redactor knows. */
const REDACTED_CHARS = 32_000;

/** The model that one org's texts go to. */
export interface Embedder {
  /** Vectors can be compared only if this is the same. */
  model: string;
  /** The server's own model, and not the org's endpoint. */
  isLocal: boolean;
  /** Changes with the org's key too, as corrected settings deserve a retry at once. */
  circumstances: string;
  /** Takes out what may not go to this model. Call it before a text is cut. */
  clean(text: string): string;
  /** A unit vector for each text, all of one size; or nothing, if that failed. */
  embed(texts: string[], urgency: Urgency, signal?: AbortSignal): Promise<Float32Array[] | undefined>;
}

/** Chooses between an org's own endpoint and the server's model. */
@Injectable()
export class Embedders implements OnModuleDestroy {
  private readonly stopping = new AbortController();

  constructor(
    private readonly settings: OrgSettings,
    private readonly local: LocalModel,
    private readonly models: Models,
    private readonly log: Log,
  ) {}

  /** Undefined while the org has no endpoint and the server's model is not ready. */
  async of(head: Head): Promise<Embedder | undefined> {
    const connections = await this.settings.connections(head);
    const { model } = connections.embeddings;
    const chosen = model && resolveModel(connections, model);
    if (chosen) return this.endpointOf(head.orgId, chosen);
    return (await this.local.state()) === 'ready' ? this.localOf(head.orgId) : undefined;
  }

  get isLocalOnItsWay(): boolean {
    return ['loading', 'fetching'].includes(this.local.status.state);
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private localOf(orgId: string): Embedder {
    return {
      model: this.local.id,
      isLocal: true,
      circumstances: orgId,
      clean: (text) => text,
      embed: (texts, urgency) =>
        this.local.embed(orgId, texts, urgency).catch((error: unknown) => this.report(orgId, error)),
    };
  }

  private endpointOf(orgId: string, chosen: ChosenModel): Embedder {
    const { provider, modelId } = chosen;
    const model = `${modelId}@${sha256(provider.baseUrl).slice(0, 12)}`;
    return {
      model,
      isLocal: false,
      circumstances: `${orgId} ${model} ${sha256(provider.apiKey ?? '')}`,
      clean: (text) => redact(text.slice(0, REDACTED_CHARS)).text,
      embed: async (texts, _urgency, signal = this.stopping.signal) => {
        // Providers refuse an empty text.
        const values = texts.map((text) => truncate(text.trim(), MAX_TEXT_CHARS).toWellFormed() || '.');
        const vectors: Float32Array[] = [];
        try {
          for (const some of chunks(values, TEXTS_PER_CALL))
            vectors.push(...(await this.models.embed(chosen, some, signal)));
        } catch (error) {
          if (!signal.aborted) this.report(orgId, causeOf(error, chosen));
          return undefined;
        }
        return vectors.every(({ length }) => length === vectors[0]?.length) ? vectors : undefined;
      },
    };
  }

  private report(orgId: string, cause: unknown): undefined {
    if (!this.stopping.signal.aborted) this.log.warn('Search goes on without embeddings', cause, { orgId });
  }
}
