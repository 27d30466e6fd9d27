import type { Profile } from '#libs/contracts';
import type { Decider } from '#libs/kernel';

export interface ProfileEvent {
  type: 'ProfileSaved';
  profile: string;
  model: string | null;
}

export const profileRules: Decider<Profile | null, Profile, ProfileEvent> = {
  initial: null,
  decide: ({ id, model }, profile) =>
    profile?.model === model ? [] : [{ type: 'ProfileSaved', profile: id, model }],
  evolve: (_profile, { profile, model }) => ({ id: profile, model }),
};
