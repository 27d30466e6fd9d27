import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { PluginContents, StoredFile } from '#libs/shared/contracts';
import { getOrInsert, isObject, parseJson } from '#libs/shared/kernel';
import type { Caller } from '#libs/tenancy/orgs';
import { PLUGIN_MANIFEST, SKILL_FILE, textOf, type BundleFile } from '#libs/formats/skill-format';
import { refersToPlugin } from '../domain/plugin-need.js';
import { purged } from '../domain/refusals.js';
import { Contents, type Versioned } from './contents.js';
import { contentsOf } from './plugin-view.js';
import { ServedSkills, type ServedView } from './served-skills.js';
import type { Skill } from './skill-snapshot.js';

const ANSWERS_KEPT = 100_000;
/** Instructions are short. What lies past this in one skill is data. */
const MOST_BYTES_READ = 1 << 20;

/** A skill's place in one version of a plugin. */
interface Place {
  plugin: Skill;
  contents: PluginContents;
  path: string;
}

/** Whether a version of a skill needs the plugin in which it has this place. */
type Question = Versioned & Place & { id: string };

const pathsIn = (files: StoredFile[]) => files.map(({ path }) => path);

const mayHoldInstructions = ({ path, size }: StoredFile) => path === SKILL_FILE || size <= MOST_BYTES_READ;

/** SKILL.md, and then the smallest files first. */
function* textsOf(files: BundleFile[]): Generator<{ path: string; text: string }> {
  const rank = ({ path, bytes }: BundleFile) => (path === SKILL_FILE ? -1 : bytes.length);
  let room = MOST_BYTES_READ;
  for (const file of files.toSorted((left, right) => rank(left) - rank(right))) {
    if (room <= 0) return;
    yield { path: file.path, text: textOf(file)?.slice(0, room) ?? '' };
    room -= file.bytes.length;
  }
}

function placesIn({ allPlugins, pluginsOf }: ServedView): Map<string, Place[]> {
  const places = new Map<string, Place[]>();
  for (const resolved of allPlugins) {
    for (const revision of new Set([resolved.revision, resolved.entry.held ?? resolved.revision])) {
      const contents = contentsOf(revision);
      if (!contents) continue;
      for (const { key, path } of contents.skills) {
        if (!pluginsOf.get(key)?.includes(resolved.key)) continue;
        getOrInsert(places, key, () => []).push({ plugin: { ...resolved, revision }, contents, path });
      }
    }
  }
  return places;
}

/** Tells the channels that carry only skills which of them do not work without their plugin. */
@Injectable()
export class PluginNeeds {
  private readonly places = new WeakMap<ServedView, Map<string, Place[]>>();
  private readonly answers = new LRUCache<string, Promise<boolean>>({ max: ANSWERS_KEPT });

  constructor(
    private readonly served: ServedSkills,
    private readonly contents: Contents,
  ) {}

  /** The plugin's name, by the key of each of these skills that needs one. */
  async of(caller: Caller, skills: readonly Skill[]): Promise<Map<string, string>> {
    const needs = new Map<string, string>();
    const members = skills.filter(({ entry }) => entry.memberships);
    if (members.length === 0) return needs;
    const view = await this.served.reachable(caller);
    const places = getOrInsert(this.places, view, () => placesIn(view));
    const questions = members.flatMap((skill) =>
      (places.get(skill.key) ?? []).map((place) => {
        const id = [caller.orgId, skill.revision.digest, place.plugin.revision.digest, place.path].join(' ');
        return { ...place, id, key: skill.key, revision: skill.revision };
      }),
    );
    const answers = await this.answersTo(caller.orgId, questions);
    for (const [at, { key, contents }] of questions.entries())
      if (answers[at] && !needs.has(key)) needs.set(key, contents.name);
    return needs;
  }

  async ofOne(caller: Caller, skill: Skill): Promise<string | undefined> {
    return (await this.of(caller, [skill])).get(skill.key);
  }

  /** Those that nobody has asked yet are answered from one bulk read. */
  private answersTo(orgId: string, questions: Question[]): Promise<boolean[]> {
    const open: Question[] = [];
    let reading: Promise<Map<string, boolean>> | undefined;
    const ask = async (question: Question) => {
      open.push(question);
      try {
        const answer = (await (reading ??= nextTurn().then(() => this.read(orgId, open)))).get(question.id);
        if (answer === undefined) throw purged(question.key, question.revision.version);
        return answer;
      } catch (error) {
        this.answers.delete(question.id);
        throw error;
      }
    };
    return Promise.all(questions.map((each) => getOrInsert(this.answers, each.id, () => ask(each))));
  }

  private async read(orgId: string, questions: Question[]): Promise<Map<string, boolean>> {
    const plugins = new Map(questions.map(({ plugin }) => [plugin.revision.digest, plugin]));
    const parts = new Map<string, { files: string[]; manifest: unknown }>();
    const isManifest = ({ path }: StoredFile) => path === PLUGIN_MANIFEST;
    for await (const [plugin, [file], all] of this.contents.filesOfEach(
      orgId,
      [...plugins.values()],
      isManifest,
    ))
      parts.set(plugin.revision.digest, {
        files: pathsIn(all),
        manifest: file && parseJson(textOf(file) ?? ''),
      });

    const answers = new Map<string, boolean>();
    for await (const [question, files, all] of this.contents.filesOfEach(
      orgId,
      questions,
      mayHoldInstructions,
    )) {
      if (all.length === 0) continue;
      const { id, plugin, contents, path } = question;
      const { files: shared = [], manifest } = parts.get(plugin.revision.digest) ?? {};
      const options = [manifest, contents.entry].flatMap((settings) =>
        isObject(settings) && isObject(settings.userConfig) ? Object.keys(settings.userConfig) : [],
      );
      const skill = { path, files: pathsIn(all), texts: textsOf(files) };
      answers.set(id, refersToPlugin(skill, { contents, files: shared, options }));
    }
    return answers;
  }
}
