const USAGE = {
  input_tokens: 10,
  output_tokens: 3,
  cache_read_input_tokens: 500,
  cache_creation_input_tokens: 20,
};

/** Writes lines as Claude Code does, each a second after the last. */
export class Transcript {
  readonly lines: object[] = [{ type: 'permission-mode', permissionMode: 'default' }];

  constructor(public time = Date.now() - 86_400_000) {}

  user(content: unknown, promptId?: string, more = {}): this {
    return this.add({ type: 'user', promptId, message: { role: 'user', content }, ...more });
  }

  reply(block: string | object, id = `msg_${this.lines.length}`, more = {}): this {
    const content = [typeof block === 'string' ? { type: 'text', text: block } : block];
    return this.add({
      type: 'assistant',
      message: { id, model: 'claude-sonnet-4', content, usage: USAGE },
      ...more,
    });
  }

  tool(name: string, input: object, failed = false, content: unknown = 'Output.'): this {
    const id = `toolu_${this.lines.length}`;
    this.reply({ type: 'tool_use', id, name, input });
    return this.user([{ type: 'tool_result', tool_use_id: id, content, is_error: failed }]);
  }

  toString(): string {
    return this.lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  }

  private add(line: object): this {
    const timestamp = new Date((this.time += 1000)).toISOString();
    this.lines.push({ uuid: `u${this.time}`, sessionId: 'session-1', cwd: '/srv/app', timestamp, ...line });
    return this;
  }
}
