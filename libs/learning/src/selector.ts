import { Injectable } from '@nestjs/common';
import { redact } from '#libs/audit';
import type { OmissionReason } from '#libs/contracts';
import { Extractor } from '#libs/extraction';
import { parseReference, sha256 } from '#libs/kernel';
import type { Caller } from '#libs/orgs';
import type { SelectedSource, Selection } from './domain/result.js';
import { Locator } from './locator.js';
import type { Order } from './request.js';

interface Outcome {
  source?: SelectedSource;
  omissions: OmissionReason[];
}

/** Fills `maxBytes` with the references' redacted text. It reads one at a time, which bounds a call's memory. */
@Injectable()
export class Selector {
  constructor(
    private readonly locator: Locator,
    private readonly extractor: Extractor,
  ) {}

  async select(caller: Caller, order: Order, signal: AbortSignal): Promise<Selection> {
    const selection: Selection = { sources: [], omissions: [] };
    let room = order.limits.maxBytes;
    for (const [index, reference] of order.references.entries()) {
      signal.throwIfAborted();
      const { source, omissions } = await this.read(caller, order, reference, room, signal);
      const told = order.omitted.filter((omission) => omission.index === index).map(({ reason }) => reason);
      // The uploader knows why a file is missing, and may have met the same limit as the server.
      const own = omissions.filter(
        (reason) => !(reason === 'not_found' ? told.length > 0 : told.includes(reason)),
      );
      for (const reason of [...told, ...own]) selection.omissions.push({ index, reason });
      if (source) selection.sources.push(source);
      room = omissions.includes('output_budget') ? 0 : room - (source?.provenance.selectedBytes ?? 0);
    }
    return selection;
  }

  private async read(
    caller: Caller,
    order: Order,
    written: string,
    room: number,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const reference = parseReference(written);
    if (reference.type === 'url' && room <= 0) return { omissions: ['output_budget'] };
    const located = await this.locator.locate(caller, order, reference, signal);
    if (!located.source || reference.type === 'omitted') return { omissions: located.omissions };

    const limits = { ...order.limits, maxBytes: room };
    const extracted = await this.extractor.extract(caller.orgId, located.source, limits, signal);
    const omissions = [...located.omissions, ...extracted.omissions];
    if (!extracted.text) return { omissions };
    // A second pass, since joining a folder's files may have put a name beside a value.
    const { text, count } = redact(extracted.text);
    const provenance = {
      type: reference.type,
      referenceDigest: sha256(written),
      contentDigest: sha256(text),
      selectedItems: extracted.items,
      selectedBytes: Buffer.byteLength(text),
      redactionCount: extracted.redactions + count,
    };
    return { source: { text, title: extracted.title, provenance }, omissions };
  }
}
