import { HOLD_REASON_TEXT, type InstallReceipt } from '#libs/shared/contracts';
import { describeLeftOut } from '#libs/formats/files';

export const describeReceipt = (receipt: InstallReceipt): string =>
  [describeVersion(receipt), receipt.rollout?.message].filter(Boolean).join(' ') +
  describeLeftOut(receipt.leftOut);

function describeVersion({ version, state, change, heldFor = [], rollout }: InstallReceipt): string {
  if (rollout?.status === 'running' && change !== 'unchanged' && state === 'active')
    return `Version ${version} is being rolled out.`;
  if (state === 'pending')
    return [
      `Version ${version} is held for review.`,
      ...heldFor.map((reason) => HOLD_REASON_TEXT[reason]),
    ].join(' ');
  if (change === 'unchanged') return 'Nothing differs, so no version was added.';
  return state === 'active'
    ? `Version ${version} is now served.`
    : `Version ${version} is saved. The skill is ${state}.`;
}
