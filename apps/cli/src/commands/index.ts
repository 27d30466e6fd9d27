import { key, login, logout, member, openConsole, org, whoami } from './access.js';
import { aiSkill } from './ai-skill.js';
import { audit } from './audit.js';
import { backup, backupKey, restore } from './backup.js';
import { gitCredential, mcp } from './bridges.js';
import { inbox } from './comments.js';
import { device } from './device.js';
import { connect } from './connect.js';
import { sync } from './folders.js';
import { follow, registry } from './follow.js';
import { activity, events, projection } from './history.js';
import { hook } from './hook.js';
import { learn } from './learn.js';
import { limits } from './limits.js';
import { link } from './link.js';
import { provider } from './provider.js';
import { plugin } from './plugin.js';
import { profile, project } from './scopes.js';
import { everyone, fixed, served } from './selections.js';
import { secretKey } from './secret-key.js';
import { demo, doctor, serve, status, stop } from './server.js';
import { selection } from './selection.js';
import { settings } from './settings.js';
import { setup } from './setup.js';
import { skill } from './skill.js';
import { demand } from './demand.js';
import { report } from './report.js';
import { rate } from './rate.js';
import { runs } from './runs.js';
import { feedback, route } from './feedback.js';
import { erase, memory } from './memory.js';
import { automation, runner } from './automation.js';
import { blueprints, tui } from './blueprints.js';
import { team } from './team.js';
import { trust } from './trust.js';
import { webhook } from './webhook.js';
import type { Spec } from './spec.js';

/** Every top-level command, under its heading in `--help`. */
export const GROUPS = {
  Skills: [skill, plugin, inbox, audit, trust, follow, registry, aiSkill],
  Agents: [setup, device, connect, sync, link, selection, everyone, fixed, mcp, gitCredential],
  Learning: [rate, runs, hook, feedback, route, memory, erase, learn],
  Automations: [blueprints, automation, runner, webhook, tui],
  Organisation: [org, key, member, team, settings, provider, limits, project, profile],
  History: [activity, report, demand, served, events, projection, backup, backupKey, restore],
  Server: [serve, status, stop, doctor, secretKey, demo, openConsole, login, logout, whoami],
} satisfies Record<string, Spec[]>;
