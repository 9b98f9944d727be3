export interface DiffFile {
  path: string;
  previousPath?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  added: number;
  removed: number;
  /** True when the diff's text does not show this file's content. */
  binary: boolean;
  /** As git writes it, such as `100755`. A deleted file has the mode it had. */
  mode: string;
  /** Set where the mode changed. */
  previousMode?: string;
  /** Set where the patch shows the file's text and not its bytes. Two, the old one first, where they differ. */
  encodings?: string[];
  linkTarget?: string;
  /** This file's part of the diff's text. */
  patch: string;
}

export interface Diff {
  text: string;
  files: DiffFile[];
}
