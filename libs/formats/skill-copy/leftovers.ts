const RUN_LEFTOVER =
  /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.venv|node_modules|Thumbs\.db|desktop\.ini)$|\.pyc$/i;

/** Whether one step of a path is something that git, an archiver or an editor left behind. */
export function isJunk(name: string): boolean {
  return /^(\.git|\.DS_Store|__MACOSX)$|^\._|(~|\.(swp|swo|tmp|temp|bak))$/i.test(name);
}

/** What running or browsing a skill leaves behind. A repository, or a script's results, are somebody's work. */
export const isLeftover = (name: string): boolean =>
  RUN_LEFTOVER.test(name) || (isJunk(name) && !/^\.git$|\.(tmp|temp)$/i.test(name));

export const holdsLeftover = (path: string): boolean => path.split('/').some(isLeftover);
