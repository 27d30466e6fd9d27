import type { Profile, Runner } from '#libs/contracts';
import type { Decider } from '#libs/kernel';

export interface ProfileEvent {
  type: 'ProfileSaved';
  profile: string;
  model: string | null;
  runner?: Runner | undefined;
}

export const profileRules: Decider<Profile | null, Profile, ProfileEvent> = {
  initial: null,
  decide: ({ id, model, runner }, profile) =>
    profile?.model === model && profile.runner === runner
      ? []
      : [{ type: 'ProfileSaved', profile: id, model, runner }],
  evolve: (_profile, { profile, model, runner }) => ({ id: profile, model, ...(runner && { runner }) }),
};
