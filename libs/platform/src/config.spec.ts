import { Config } from './config.js';

it("lets Skillhive's flag variables win over Lemon's", () => {
  const env = {
    SKILLHIVE_FEATURE_SKILLS_HUB_V2: 'On',
    LEMON_FEATURE_SKILLS_HUB_V2: 'off',
    LEMON_FEATURE_ENABLE_SKILLS: 'false',
  };
  expect(new Config(env).flagOverrides).toEqual({ skills_hub_v2: 'default-on', ENABLE_SKILLS: false });
});

it.each([
  [{ SKILLHIVE_PORT: '77oo' }, /SKILLHIVE_PORT must be a whole number from 0 to 65535/],
  [{ SKILLHIVE_FEATURE_SESSION_SEARCH: 'maybe' }, /must be one of default-on, on, opt-in, off/],
  [{ SKILLHIVE_DATABASE_URL: 'postgres://localhost/db' }, /SKILLHIVE_SECRET_KEY is required.*randomBytes/s],
  [{ SKILLHIVE_SECRET_KEY: 'short' }, /at least 16 characters/],
  [{ SKILLHIVE_REDIS_URL: 'user:hunter2@localhost' }, /^(?!.*hunter2)SKILLHIVE_REDIS_URL must be a URL/],
])('refuses %j', (env, message) => {
  expect(() => new Config(env)).toThrow(message);
});
