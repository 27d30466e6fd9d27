import type { DisabledCause, Webhook } from '#libs/contracts';
import { Tag } from '../../ui/tones.js';

const CAUSES: Record<DisabledCause, string> = {
  asked: 'disabled',
  gone: 'disabled: the receiver is gone',
  failing: 'disabled: it failed for days',
};

export function WebhookState({ webhook: { disabledCause } }: { webhook: Webhook }) {
  if (!disabledCause) return <Tag tone="good">enabled</Tag>;
  return <Tag tone={disabledCause === 'asked' ? 'neutral' : 'bad'}>{CAUSES[disabledCause]}</Tag>;
}
