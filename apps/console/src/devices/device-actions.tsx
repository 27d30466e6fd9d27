import type { DeviceRef } from '#libs/shared/contracts';
import { useOrg } from '../api/org.js';
import { ConfirmButton } from '../ui/form-dialog.js';

export function RevokeButton({ device: { id, name } }: { device: DeviceRef }) {
  const { devices } = useOrg();
  return (
    <ConfirmButton
      title={`Revoke ${name}?`}
      verb="Revoke"
      danger
      done="The device is revoked."
      submit={() => devices.revoke(id)}
    >
      Its access ends at once, and it removes the org's skills at its next contact. To use it again, its
      person sets it up anew.
    </ConfirmButton>
  );
}

export function WriteOffButton({ device: { id, name } }: { device: DeviceRef }) {
  const { devices } = useOrg();
  return (
    <ConfirmButton
      title={`Write off ${name}?`}
      verb="Write off"
      danger
      reason="required"
      done="The device is written off."
      button={{ 'aria-label': `Write off ${name}` }}
      submit={(reason) => devices.writeOff(id, { reason })}
    >
      Do this for a machine that is lost or wiped. It is revoked, and no recall waits for it any longer,
      though its copies may still exist. Incident reports go on listing it. This cannot be undone.
    </ConfirmButton>
  );
}
