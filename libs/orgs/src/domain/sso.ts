import type { SsoProvider } from '#libs/contracts';
import type { Decider } from '#libs/kernel';

/** An org's identity provider, secret included. It is stored encrypted, outside the log. */
export interface IdentityProvider extends Omit<SsoProvider, 'hasClientSecret'> {
  clientSecret: string | null;
}

export interface SsoState {
  /** The encrypted blob that holds the provider. */
  seal: string;
}

export type SsoEvent = ({ type: 'SsoConfigured' } & SsoState) | { type: 'SsoRemoved' };

/** The command is the state that is wanted. */
export const ssoRules: Decider<SsoState | null, SsoState | null, SsoEvent> = {
  initial: null,

  decide(wanted, state) {
    if (wanted?.seal === state?.seal) return [];
    return [wanted ? { type: 'SsoConfigured', seal: wanted.seal } : { type: 'SsoRemoved' }];
  },

  evolve: (_state, event) => (event.type === 'SsoConfigured' ? { seal: event.seal } : null),
};
