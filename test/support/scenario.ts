const STAMP = { actor: 'author', at: '2030-01-01T00:00:00.000Z' };

/** Given-when-then for deciders. The past is given as commands, so it is one that could really happen. */
export function scenario(decider) {
  return (...earlier) => {
    const state = earlier.reduce((state, command) => play(decider, state, command), decider.initial);
    return {
      state,
      when: (command) => ({
        thenEmits: (...events) => expect(decider.decide(command, state)).toMatchObject(events),
        thenRefuses: (code) =>
          expect(() => decider.decide(command, state)).toThrow(expect.objectContaining({ code })),
      }),
    };
  };
}

export function play(decider, state, command) {
  return decider.decide(command, state).reduce((next, event) => decider.evolve(next, event, STAMP), state);
}
