import { useState, type ReactNode } from 'react';

const KEY = 'andon-theme';

export function applyTheme(theme = localStorage.getItem(KEY) ?? 'system'): string {
  document.documentElement.dataset.theme = theme;
  return theme;
}

export function ThemeChoice(): ReactNode {
  const [theme, setTheme] = useState(applyTheme);
  const choose = (chosen: string): void => {
    localStorage.setItem(KEY, chosen);
    setTheme(applyTheme(chosen));
  };
  return (
    <select aria-label="Theme" value={theme} onChange={({ target }) => choose(target.value)}>
      <option value="system">Auto</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}
